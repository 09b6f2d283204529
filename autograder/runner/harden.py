"""Compiles a plain test in the grader, where no hook of the student's can drop an assert."""

import ast
import base64
import marshal
import re
from functools import lru_cache

TEST_FILE, GUARD, RESULT = "<test>", "__guard__", "__result__"
COMPARING = re.compile(r"^assert|^eq_$|close|equal|approx", re.IGNORECASE)


@lru_cache(maxsize=1024)
def harden(python: str, trusted: frozenset[str]) -> str:
    """Code for `Guard.run`: trusted names and compared values go through the guard."""
    tree = Hardener(trusted).visit(ast.parse(python))
    last = tree.body[-1] if tree.body else None
    if isinstance(last, ast.Expr) and not _silenced(python, last):
        assignment = ast.Assign([ast.Name(RESULT, ast.Store())], last.value)
        tree.body[-1] = ast.copy_location(assignment, last)
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    code = compile(ast.fix_missing_locations(tree), TEST_FILE, "exec", flags, optimize=0)
    return base64.b64encode(marshal.dumps(code)).decode()


def _silenced(python: str, last: ast.Expr) -> bool:
    """Whether a semicolon hides the last value, as it does in IPython."""
    line = python.split("\n")[(last.end_lineno or 1) - 1].encode()
    return line[last.end_col_offset :].lstrip().startswith(b";")


class Hardener(ast.NodeTransformer):
    def __init__(self, trusted: frozenset[str]) -> None:
        self.trusted = trusted

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id in self.trusted and isinstance(node.ctx, ast.Load):
            return _guarded("name", ast.Constant(node.id), node)
        return node

    def visit_MatchClass(self, node: ast.MatchClass) -> ast.pattern:
        return node  # a pattern cannot hold a call

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.pattern:
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if not all(isinstance(op, ast.Is | ast.IsNot) for op in node.ops):
            node.left, *node.comparators = map(_honest, [node.left, *node.comparators])
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.Sub):
            node.left, node.right = _honest(node.left), _honest(node.right)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        self.generic_visit(node)
        if COMPARING.search(name):
            node.args = [_honest(argument) for argument in node.args]
            for keyword in node.keywords:
                keyword.value = _honest(keyword.value)
        return node


def _honest(node: ast.expr) -> ast.expr:
    return node if isinstance(node, ast.Constant | ast.Starred) else _guarded("honest", node, node)


def _guarded(method: str, argument: ast.expr, place: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Name(GUARD, ast.Load()), method, ast.Load())
    return ast.copy_location(ast.Call(function, [argument], []), place)
