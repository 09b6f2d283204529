"""Rewrites the instructor's code so that it keeps its meaning among a student's names and objects.

A trusted name is looked up in the guard's table, not in the notebook, and a value that is compared
goes through `Guard.honest`. Tests are compiled in the grader, out of reach of the student's hooks.
"""

import ast
import marshal
import re
from functools import lru_cache

TEST_FILE, GUARD, TRUSTED, RESULT = "<test>", "__guard__", "__trusted__", "__result__"
COMPARING = re.compile(r"^assert|^eq_$|close|equal|approx", re.IGNORECASE)


@lru_cache(maxsize=1024)
def harden(python: str, trusted: frozenset[str]) -> bytes:
    """A test, compiled for `Guard.test`."""
    tree = ast.parse(python)
    last = tree.body[-1] if tree.body else None
    if isinstance(last, ast.Expr) and not _silenced(python, last):
        assignment = ast.Assign([ast.Name(RESULT, ast.Store())], last.value)
        tree.body[-1] = ast.copy_location(assignment, last)
    tree = Hardener(trusted, judging=True).visit(tree)
    code = compile(tree, TEST_FILE, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, optimize=0)
    return marshal.dumps(code)


def _silenced(python: str, last: ast.Expr) -> bool:
    """Whether a semicolon hides the last value, as it does in IPython."""
    line = python.split("\n")[(last.end_lineno or 1) - 1].encode()
    return line[last.end_col_offset :].lstrip().startswith(b";")


class Hardener(ast.NodeTransformer):
    """All of a test is `judging`. In a supplied cell, only asserts and returned comparisons are."""

    def __init__(self, trusted: frozenset[str], judging: bool) -> None:
        self.trusted, self.judging = trusted, judging

    def visit_Module(self, node: ast.Module) -> ast.Module:
        body = []
        for statement in node.body:
            bound = _bound_by(statement, is_last=statement is node.body[-1])
            body.append(self.visit(statement))
            if bound is not None:
                call = _guarded("adopt", ast.Constant(" ".join(bound)), statement)
                body.append(ast.copy_location(ast.Expr(call), statement))
        node.body = body
        return ast.fix_missing_locations(node)

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id in self.trusted and isinstance(node.ctx, ast.Load):
            lookup = ast.Subscript(ast.Name(TRUSTED, ast.Load()), ast.Constant(node.id), ast.Load())
            return ast.copy_location(lookup, node)
        return _wildcard(node, node.id)

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        return _wildcard(node, node.attr)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        is_compiled = any("jit" in ast.unparse(decorator) for decorator in node.decorator_list)
        return node if is_compiled else self.generic_visit(node)

    def visit_MatchClass(self, node: ast.MatchClass) -> ast.pattern:
        return node  # a pattern can hold only dotted names

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.pattern:
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        return Hardener(self.trusted, judging=True).generic_visit(node)

    def visit_Return(self, node: ast.Return) -> ast.AST:
        judging = self.judging or isinstance(node.value, ast.Compare)
        return Hardener(self.trusted, judging).generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if self.judging and not all(isinstance(op, ast.Is | ast.IsNot) for op in node.ops):
            node.left, *node.comparators = map(_honest, [node.left, *node.comparators])
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if self.judging and isinstance(node.op, ast.Sub):
            node.left, node.right = _honest(node.left), _honest(node.right)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        self.generic_visit(node)
        if COMPARING.search(name) and (self.judging or name.startswith("assert")):
            node.args = [_honest(argument) for argument in node.args]
            for keyword in node.keywords:
                keyword.value = _honest(keyword.value)
        return node


def _bound_by(statement: ast.stmt, is_last: bool) -> list[str] | None:
    """The names that a statement is seen to bind, or None if it cannot bind a trusted one."""
    match statement:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return [statement.name]
        case ast.ImportFrom(module="__future__"):
            return None
        case ast.Import() | ast.ImportFrom():
            return [alias.asname or alias.name.partition(".")[0] for alias in statement.names]
        case ast.Expr(ast.Call(ast.Attribute(attr="run_line_magic"))) if not is_last:
            return []  # %pylab and %run bind names unseen; a last line's value is to be shown
    return None


def _wildcard(node: ast.Name | ast.Attribute, name: str) -> ast.expr:
    is_any = name == "ANY" and isinstance(node.ctx, ast.Load)
    return _guarded("wildcard", node, node) if is_any else node


def _honest(node: ast.expr) -> ast.expr:
    return node if isinstance(node, ast.Constant | ast.Starred) else _guarded("honest", node, node)


def _guarded(method: str, argument: ast.expr, place: ast.AST) -> ast.expr:
    function = ast.Attribute(ast.Name(GUARD, ast.Load()), method, ast.Load())
    return ast.copy_location(ast.Call(function, [argument], []), place)
