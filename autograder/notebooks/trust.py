"""Which names keep the instructor's meaning inside a plain test, whatever a student binds."""

import ast
import builtins
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.util import find_spec

from autograder.notebooks import names

NOT_BUILTINS = {"_", "exit", "quit", "super", "display", "get_ipython"}


@dataclass(frozen=True)
class Trust:
    names: frozenset[str] = frozenset()
    # The supplied classes, each with the parts that a student has no reason to change.
    classes: dict[str, dict[str, str]] = field(default_factory=dict)

    @classmethod
    def build(cls, supplied: list[str], tests: list[str], solutions: list[str]) -> Trust:
        """Builtins, and supplied imports and helpers, that the instructor never binds otherwise."""
        given, answers = _statements(supplied + tests), _statements(solutions)
        introduced = Counter(name for node in given for name in names.introduced(node))
        kept = [node for node in answers if not _only_repeats(node, introduced)]
        rebound = set(Counter(names.bound(given + kept)) - introduced)
        for node in (inner for outer in given for inner in ast.walk(outer)):
            match node:
                case ast.Constant(str(text)):  # as in mock.patch("__main__.input")
                    rebound.add(text.rpartition(".")[2])
                case ast.ImportFrom(str(module)) if f"{module}.py" in "".join(solutions):
                    rebound.update(names.introduced(node))  # from a file that the student writes
        starred = "*" in rebound  # a solution's `from numpy import *` replaces sum, abs and others
        plain = set() if starred else {n for n in vars(builtins) if not n.startswith("__")}
        used = names.mentioned("\n".join(supplied + tests))
        trusted = frozenset((plain - NOT_BUILTINS | set(introduced)) & used - rebound)
        extended = {name for node in answers for name, _ in _patched(node)}
        classes = {
            node.name: {} if node.name in extended else _finished_parts(node)
            for node in _statements(supplied)
            if isinstance(node, ast.ClassDef) and node.name in trusted
        }
        return cls(trusted, classes)

    def beside(self, answers: Iterable[str]) -> tuple[frozenset[str], list[str]]:
        """The names to trust in one notebook, and the supplied classes that it alters.

        A student's version of a supplied class is used, since their objects are of that class.
        """
        answers = answers if self.classes else ()
        nodes = _statements(text for text in answers if self.classes.keys() & names.mentioned(text))
        redefined = {
            n.name: n for n in nodes if isinstance(n, ast.ClassDef) and n.name in self.classes
        }
        altered = {
            name
            for name, node in redefined.items()
            if not self.classes[name].items() <= _finished_parts(node).items()
        }
        patches = (patch for node in nodes for patch in _patched(node))
        altered |= {name for name, part in patches if part in self.classes.get(name, {})}
        return self.names.difference(redefined), sorted(altered)


def _statements(sources: Iterable[str]) -> list[ast.stmt]:
    return [node for source in sources for node in names.statements(source)]


def _only_repeats(node: ast.stmt, introduced: Counter[str]) -> bool:
    """Whether a solution imports again what was supplied. A local module may have changed."""
    if isinstance(node, ast.ImportFrom) and not _is_installed(node.module or ""):
        return False
    return isinstance(node, names.IMPORTS) and all(n in introduced for n in names.introduced(node))


def _is_installed(module: str) -> bool:
    try:
        return find_spec(module.partition(".")[0]) is not None
    except ValueError:
        return False


def _patched(statement: ast.stmt) -> Iterable[tuple[str, object]]:
    """The attributes that a statement sets, each after the name of its owner."""
    for node in ast.walk(statement):
        match node:
            case ast.Attribute(ast.Name(name), attribute, ast.Store()):
                yield name, attribute
            case ast.Call(ast.Name("setattr"), [ast.Name(name), attribute, *_]):
                yield name, getattr(attribute, "value", None)


def _finished_parts(definition: ast.ClassDef) -> dict[str, str]:
    """The code of each method and attribute, less docstrings and stubs."""
    parts = {}
    for node in definition.body:
        body = node.body if isinstance(node, ast.FunctionDef) else [node]
        work = [ast.unparse(statement) for statement in body if not _is_filler(statement)]
        for name in names.introduced(node) or names.bound([node]):
            parts[name] = "\n".join(work)
    return {
        n: code for n, code in parts.items() if code and "raise NotImplementedError" not in code
    }


def _is_filler(node: ast.stmt) -> bool:
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_text or isinstance(node, ast.Pass)
