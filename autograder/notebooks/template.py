"""The instructor's notebook, as the frame that a student's answers are put into."""

import ast
import builtins
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from autograder.notebooks import names
from autograder.notebooks.cells import cells_of, dig, squeezed

SKIP_TAG = "skip-grading"
NOT_BUILTINS = {"_", "exit", "quit", "super", "display", "get_ipython"}


@dataclass(frozen=True)
class CheckCall:
    """A test cell that reads `from MODULE import check`, then `check(EXERCISE, points=POINTS)`."""

    module: str
    exercise: str
    points: float


@dataclass(frozen=True, eq=False)
class Slot:
    """One cell of the instructor's notebook."""

    type: str
    source: str  # as it is graded, with its hidden tests; for an answer, the stub
    shown: str  # as students get it
    handed_out: frozenset[str]  # `shown`, and an earlier release's text, squeezed
    id: str
    metadata: dict[str, Any]
    attachments: dict[str, Any]
    is_new: bool  # added since the assignment was released

    def flag(self, name: str) -> bool:
        return bool(dig(self.metadata, "nbgrader", name))

    @cached_property
    def grade_id(self) -> str:
        return str(dig(self.metadata, "nbgrader", "grade_id") or "")

    @cached_property
    def is_answer(self) -> bool:
        return self.flag("solution")

    @cached_property
    def is_test(self) -> bool:
        return self.flag("grade") and not self.is_answer and self.type == "code"

    @property
    def is_locked(self) -> bool:
        return not self.is_answer and (self.flag("locked") or self.flag("grade"))

    @property
    def points(self) -> float:
        return float(dig(self.metadata, "nbgrader", "points") or 0)

    @property
    def skipped(self) -> bool:
        return not self.is_test and SKIP_TAG in self.metadata.get("tags", [])

    @property
    def label(self) -> str:
        return f"`{self.grade_id or self.shown.strip().partition(chr(10))[0][:40]}`"

    def untouched(self, source: str) -> bool:
        return squeezed(source) in self.handed_out

    @cached_property
    def check_call(self) -> CheckCall | None:
        match names.statements(self.source) if self.is_test else []:
            case [
                ast.ImportFrom(str(module), [ast.alias("check", None)], 0),
                ast.Expr(
                    ast.Call(
                        ast.Name("check"),
                        [ast.Constant(str(exercise))],
                        [ast.keyword("points", ast.Constant(int(points) | float(points)))],
                    )
                ),
            ]:
                return CheckCall(module, exercise, points)
        return None


@dataclass(frozen=True)
class Template:
    name: str
    slots: list[Slot]
    metadata: dict[str, Any]
    trusted: frozenset[str]  # names that keep the instructor's meaning inside a plain test
    imports: list[str]

    @classmethod
    def build(
        cls,
        name: str,
        master: dict[str, Any],
        release: dict[str, Any],
        source: dict[str, Any] | None = None,
        earlier: dict[str, Any] | None = None,
    ) -> Template:
        """`master` has stubs and hidden tests, `release` only stubs, `source` the solutions."""
        graded, given = cells_of(master), cells_of(release)
        shown = {cell.grade_id: cell.source for cell in given if cell.grade_id}
        old = {c.grade_id: c.source for c in (cells_of(earlier) if earlier else []) if c.grade_id}
        slots = []
        for i, (cell, raw) in enumerate(zip(graded, master["cells"], strict=True)):
            text = (
                given[i].source
                if len(given) == len(graded)
                else shown.get(cell.grade_id, cell.source)
            )
            texts = frozenset(map(squeezed, [text, old.get(cell.grade_id, text)]))
            is_new = bool(old and cell.grade_id) and cell.grade_id not in old
            metadata = raw.get("metadata") or {}
            slots.append(
                Slot(
                    cell.type, cell.source, text, texts, cell.id, metadata, cell.attachments, is_new
                )
            )
        code = [slot.source for slot in slots if slot.type == "code" and not slot.skipped]
        solutions = [
            cell["source"]
            for cell in (source or master)["cells"]
            if cell["cell_type"] == "code" and dig(cell, "metadata", "nbgrader", "solution")
        ]
        imports = [module for text in code + solutions for module in names.imported(text)]
        imports += [
            f"{module}.{part}"  # these are loaded on first use, and the guard must see them before
            for module in ("numpy", "pandas", "torch")
            for part in ("testing", "linalg")
            if module in imports and any(f".{part}." in text for text in code)
        ]
        trusted = _trusted_names(slots, solutions)
        return cls(name, slots, release.get("metadata", {}), trusted, list(dict.fromkeys(imports)))

    @cached_property
    def tests(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.is_test]


def _trusted_names(slots: list[Slot], solutions: list[str]) -> frozenset[str]:
    """Builtins, and the supplied imports and helpers, that the instructor never binds otherwise."""
    supplied = [
        node
        for slot in slots
        if slot.type == "code" and not slot.is_answer
        for node in names.statements(slot.source)
    ]
    answers = [node for text in solutions for node in names.statements(text)]
    given = Counter(name for node in supplied for name in names.introduced(node))
    kept = [n for n in answers if not (isinstance(n, names.IMPORTS) and _all_in(n, given))]
    rebound = set(Counter(names.bound(supplied + kept)) - given)
    # An instructor's test may replace a function by name, as mock.patch("__main__.input") does.
    rebound |= {
        node.value.rpartition(".")[2]
        for statement in supplied
        for node in ast.walk(statement)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    starred = "*" in rebound  # a solution's `from numpy import *` replaces sum, abs and others
    plain = set() if starred else {n for n in vars(builtins) if not n.startswith("__")}
    return frozenset((plain - NOT_BUILTINS | set(given)) - rebound)


def _all_in(node: ast.stmt, given: Counter[str]) -> bool:
    return all(name in given for name in names.introduced(node))
