"""What the instructor's own solution shows about a notebook's tests, when it is run here."""

import math
from dataclasses import dataclass, field

from autograder.marking.judge import Mark
from autograder.notebooks.template import Slot
from autograder.notes import Note


@dataclass(frozen=True)
class Yardstick:
    credit: dict[str, bool] = field(default_factory=dict)  # is a test's last number partial credit?
    failed: frozenset[str] = frozenset()  # tests that cannot be trusted to fail a student
    harmless: frozenset[str] = frozenset()  # doubts that the solution raises too
    name: str | None = None  # the sample name for the personal questions

    @classmethod
    def measure(
        cls, tests: list[Slot], marks: dict[str, Mark], unwritten: bool, doubts: list[Note]
    ) -> Yardstick:
        """From the solution's marks. Where it is `unwritten`, they show nothing."""
        if unwritten:
            return cls()
        credit, failed = {}, set()
        for test in tests:
            mark = marks[test.grade_id]
            if mark.ended_in:
                credit[test.grade_id] = _is_credit(*mark.ended_in, test.points)
            elif mark.score != test.points:
                failed.add(test.grade_id)
        name = next((mark.outcome.name for mark in marks.values() if mark.outcome.name), None)
        return cls(credit, frozenset(failed), frozenset(doubt.text for doubt in doubts), name)


def _is_credit(value: float, plain: bool, points: float) -> bool:
    """Stock nbgrader counts any plain number, and a scale need not give the solution all of it."""
    return math.isclose(value, points) or (plain and points / 2 <= value <= points)
