"""Marks one test cell: a check outside the student's process, or a plain test inside it."""

import ast
import importlib
import importlib.util
import os
import sys
import threading
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from autograder.checks import Checks, Exercise
from autograder.checks.exercise import TOO_SLOW
from autograder.checks.outcome import Outcome, error_name, located
from autograder.checks.proxy import Student
from autograder.errors import Refusal
from autograder.notebooks import names
from autograder.notebooks.template import Slot, Template
from autograder.runner.harden import harden
from autograder.runner.liars import CLAIM
from autograder.runner.session import Error, Ran, Session

LOADING = threading.Lock()  # a cluster's workers are threads, and loading edits sys.modules


@dataclass
class Mark:
    score: float | None  # None: could not be graded
    outcome: Outcome  # what the student may be told
    reviews: list[str] = field(default_factory=list)


def load_checks(module: str, folder: Path) -> Checks | None:
    """The `check` of a module beside the notebook or installed, if it is one of ours."""
    path = folder / f"{module.replace('.', os.sep)}.py"
    try:
        if path.is_file():
            text = path.read_bytes()
            ours = b"autograder" in text or b".exercises" in text or b"import check" in text
            with LOADING:
                check = _load_file(module, path, text) if ours else None
        else:
            check = getattr(importlib.import_module(module), "check", None)
    except Exception as error:
        raise Refusal(f"The checks in {module} cannot be imported: {located(error)}") from error
    return check if isinstance(check, Checks) else None


@lru_cache(maxsize=32)
def _load_file(name: str, path: Path, text: bytes) -> object:
    """Loaded by its content, since each assignment may have a `checks.py` of its own."""
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec
    module = importlib.util.module_from_spec(spec)
    before = dict(sys.modules)
    sys.modules[name] = module
    sys.path.insert(0, str(path.parent))
    try:
        exec(compile(text, path, "exec"), vars(module))
    finally:
        sys.path.remove(str(path.parent))
        for key in set(sys.modules) - set(before):
            if Path(getattr(sys.modules[key], "__file__", None) or "").parent == path.parent:
                del sys.modules[key]
        sys.modules.update(before)
    return getattr(module, "check", None)


def exercise_of(slot: Slot, folder: Path) -> Exercise | None:
    """The exercise that a test cell checks, or None for a plain test."""
    call = slot.check_call
    if call is None or (checks := load_checks(call.module, folder)) is None:
        return None
    if call.exercise not in checks.exercises:
        raise Refusal(f"Cell {slot.label} checks {call.exercise!r}, which {call.module} lacks.")
    return checks.exercises[call.exercise]


def judge_check(session: Session, slot: Slot, exercise: Exercise, secret: str | None) -> Mark:
    outcome = exercise.mark(Student(session), secret)
    faults = [f"The check {slot.label} itself failed: {outcome.fault}"] if outcome.fault else []
    return Mark(outcome.score(slot.points), outcome, faults)


def compile_test(slot: Slot, template: Template) -> str:
    try:
        return harden(names.as_python(slot.source), template.trusted)
    except SyntaxError as error:
        raise Refusal(f"Test {slot.label} is not valid Python: {error.msg}.") from error


def run_test(session: Session, slot: Slot, template: Template) -> Ran:
    code = compile_test(slot, template)
    return session.run("test", code=code, shown=slot.shown, **_hardening(template))


def run_supplied(session: Session, slot: Slot, template: Template) -> Ran:
    return session.run("supplied", source=slot.source, **_hardening(template))


def _hardening(template: Template) -> dict[str, object]:
    wildcards = any("ANY" in slot.source for slot in template.slots)  # unittest.mock's
    return {"trusted": sorted(template.trusted), "wildcards": wildcards}


def judge_test(slot: Slot, ran: Ran, discreet: bool) -> Mark:
    """nbgrader's rule: no exception earns the points, unless the last value is a smaller number.

    `discreet` is set once hidden code has run, since any later message could repeat its values.
    """
    name, points = slot.grade_id, slot.points
    if ran.error:
        lied = [f"In {slot.label}, {CLAIM}."] if ran.error.message == CLAIM else []
        return Mark(0.0, _failure(slot, ran.error, discreet), lied)
    reviews = [f"Test {slot.label} passed, but wrote to stderr."] if ran.stderr else []
    if ran.value is None or ran.value == points:
        return Mark(points, Outcome(name, "passed", "passed", 1.0), reviews)
    if 0 <= ran.value < points:
        hint = "This test gives partial credit, and your answer did not earn all of it."
        outcome = Outcome(name, "wrong", "partly passed", ran.value / points, hint)
        return Mark(ran.value, outcome, reviews)
    reviews.append(f"Test {slot.label} ended in a number outside 0 to {points:g}, and got all.")
    return Mark(points, Outcome(name, "passed", "passed", 1.0), reviews)


def _failure(slot: Slot, error: Error, discreet: bool) -> Outcome:
    if error.kind == "NotImplementedError":
        return Outcome(slot.grade_id, "not started", "not started")
    python = names.as_python(slot.source)
    statement = _statement_at(python, error.test_line)
    visible = bool(statement) and statement in names.as_python(slot.shown)
    if error.kind == "TimeoutError":
        hint = TOO_SLOW
    elif error.kind != "AssertionError":
        hint = f"Your code raised {error_name(error.kind)}."
    else:
        hint = "Your answer fails this line of the test." if visible else "An assertion failed."
    if not visible:
        where = " That was in a hidden part of the test." if slot.source != slot.shown else ""
        return Outcome(slot.grade_id, "wrong", "failed", hint=hint + where)
    details = [statement]
    above = "\n".join(python.split("\n")[: error.test_line])
    if not discreet and names.as_python(slot.shown).startswith(above):
        details += [f"{error.kind}: {error.message.strip()}"] if error.message.strip() else []
        details += [f"at your line: {error.own_line}"] if error.own_line else []
    return Outcome(slot.grade_id, "wrong", "failed", hint=hint, details="\n".join(details))


def _statement_at(python: str, line: int) -> str:
    """The text of the innermost statement on a line."""
    around = [
        node
        for top in names.statements(python)
        for node in ast.walk(top)
        if isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or 0)
    ]
    return (ast.get_source_segment(python, around[-1]) or "") if around else ""
