"""Marks one test cell: a check outside the student's process, or a plain test inside it."""

import ast
import math
from dataclasses import dataclass, field
from functools import partial

from autograder.checks import Checks
from autograder.checks.exercise import TOO_SLOW
from autograder.checks.outcome import Outcome, error_name
from autograder.checks.proxy import Link, Student
from autograder.errors import Refusal
from autograder.marking.loading import packed
from autograder.marking.precedents import Precedents
from autograder.notebooks import names
from autograder.notebooks.template import Slot
from autograder.runner.plain_tests.harden import harden
from autograder.runner.plain_tests.liars import CLAIM, Liar
from autograder.runner.session import Error, Ran, Session

PRECEDENTS = Precedents()


@dataclass
class Mark:
    score: float | None  # None: could not be graded
    outcome: Outcome  # what the student may be told
    reviews: list[str] = field(default_factory=list)
    error: Error | None = None  # that the student's code raised
    unexplained: bool = field(default=False, kw_only=True)  # see `add_examples`
    ended_in: tuple[float, bool] | None = None  # a plain test's last number: see `Ran`
    later: bool = False  # whether it cannot be marked at home

    @classmethod
    def full(cls, test: Slot) -> Mark:
        return cls(test.points, Outcome(test.grade_id, "passed", "passed", 1.0))


def judge_check(
    session: Session, slot: Slot, checks: Checks, secret: str | None, discreet: bool
) -> Mark:
    assert slot.check_call
    exercise = checks.exercises[slot.check_call.exercise]
    explain = not (secret or discreet)

    def check(link: Link) -> tuple[Outcome, tuple[str, str] | None, bool]:
        student = Student(link, None if checks.open else partial(packed, checks))
        return exercise.mark(student, secret, explain), student.raised, student.withheld

    outcome, raised, withheld = (
        PRECEDENTS.decide((exercise, secret, explain), session, check)
        if checks.deterministic
        else check(session)
    )
    faults = [f"The check {slot.label} itself failed: {outcome.fault}"] if outcome.fault else []
    faults += [f"{slot.label}: {outcome.doubt}"] if outcome.doubt else []
    error = Error(*raised) if raised else None
    score, later = outcome.score(slot.points), exercise.is_marked_later
    return Mark(score, outcome, faults, error, later=later, unexplained=withheld)


def compile_test(slot: Slot, trusted: frozenset[str]) -> bytes:
    try:
        return harden(names.as_python(slot.source), trusted)
    except SyntaxError as error:
        raise Refusal(f"Test {slot.label} is not valid Python: {error.msg}.") from error


def run_test(session: Session, slot: Slot, trusted: frozenset[str]) -> Ran:
    code = compile_test(slot, trusted)
    return session.run("test", code=code, shown=slot.shown, trusted=sorted(trusted))


def judge_test(
    slot: Slot, ran: Ran, discreet: bool, is_credit: bool | None, right: float | None = None
) -> Mark:
    """nbgrader's rule: no exception earns the points, unless the last value is partial credit.

    `discreet` is set once hidden code has run, since any later message could repeat its values.
    `is_credit` is None where the instructor's solution does not show what that value is.
    `right` is the solution's value, where the test is a bare calculation.
    """
    name, points, value = slot.grade_id, slot.points, ran.value
    if ran.error:
        lied = [f"In {slot.label}, {CLAIM}."] if ran.error.kind == Liar.__name__ else []
        return Mark(0.0, _failure(slot, ran.error, discreet), lied, ran.error)
    mark = Mark.full(slot)
    mark.reviews += [f"Test {slot.label} passed, but wrote to stderr."] if ran.stderr else []
    mark.ended_in = None if value is None else (value, ran.plain)
    if value is None or is_credit is False or math.isclose(value, points):
        return mark
    if right is not None and math.isclose(value, right):
        return mark
    if not 0 <= value < points:
        mark.reviews += [
            f"Test {slot.label} ended in a number outside 0 to {points:g}, and got all."
        ]
        return mark
    hint = "This test gives partial credit, and your answer did not earn all of it."
    mark.score, mark.outcome = value, Outcome(name, "wrong", "partly passed", value / points, hint)
    if is_credit is None and not ran.plain:
        mark.reviews += [f"Test {slot.label} ended in a number that may not be partial credit."]
    return mark


def _failure(slot: Slot, error: Error, discreet: bool) -> Outcome:
    if error.kind == "NotImplementedError":
        return Outcome(slot.grade_id, "not started", "not started")
    python = names.as_python(slot.source)
    statement = _statement_at(python, error.test_line)
    visible = bool(statement) and statement in names.as_python(slot.shown)
    if error.kind == "TimeoutError":
        hint = TOO_SLOW
    elif error.kind not in ("AssertionError", Liar.__name__):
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
