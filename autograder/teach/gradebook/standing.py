"""Where each student stands, as plain data. The summary, feedback, report and export read this."""

from dataclasses import dataclass, field
from datetime import datetime

from autograder.checks.outcome import Outcome
from autograder.teach.gradebook.by_hand.rubric import Tick

GRADED, REVIEW, UNREADABLE = "graded", "needs review", "unreadable"
MISSING, NOT_GRADED, EXCUSED = "missing", "not graded", "excused"
STATUSES = (GRADED, REVIEW, UNREADABLE, MISSING, NOT_GRADED, EXCUSED)


@dataclass(frozen=True)
class Question:
    name: str
    comment: str = ""
    points: float | None = None  # None for a comment on an answer that a test marks
    score: float | None = None
    outcome: Outcome | None = None  # of a test
    by_hand: bool = True
    not_started: bool = False
    ticks: tuple[Tick, ...] = ()


@dataclass(frozen=True)
class Standing:
    """A student's, or a group's. A member's is the group's, but for what is theirs alone."""

    student: str  # or a group's id
    details: tuple[str | None, ...]  # last name, first name and email address
    status: str
    causes: list[str] = field(default_factory=list)  # why the status is not `graded`
    notebooks: dict[str, dict[str, Question]] = field(default_factory=dict)  # once it is graded
    raw_score: float | None = None  # None where there is no mark
    penalty: float = 0.0
    waiting: int = 0  # answers that a person has still to mark
    timestamp: datetime | None = None
    lateness: str = ""
    is_ours: bool = False  # whether we graded it, and not stock nbgrader
    stamp: str = ""  # that its executed notebooks carry
    reply_as: str = ""  # see `Attempt`
    unreadable: list[str] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    remark: str = ""  # a reviewer's, for the student
    group: str = ""  # the id of a member's group
    group_name: str = ""  # for a group and for its members
    members: tuple[Standing, ...] = ()  # of a group
    adjustment: float = 0.0
    adjusted_for: str = ""

    @property
    def holder(self) -> str:
        """Whose folders and rows of nbgrader's have the work."""
        return self.group or self.student

    @property
    def title(self) -> str:
        """A student's id, or a group's with its members'."""
        members = ", ".join(member.student for member in self.members)
        return f"{self.student} ({members})" if members else self.student

    @property
    def score(self) -> float | None:
        if self.raw_score is None:
            return None
        return round(max(0.0, max(0.0, self.raw_score - self.penalty) + self.adjustment), 9)

    @property
    def awaits(self) -> str:
        """What keeps work that was handed in from having its final mark, if anything does."""
        if self.status in (REVIEW, UNREADABLE, NOT_GRADED):
            return self.status
        return f"{self.waiting} to mark by hand" if self.waiting else ""

    @property
    def questions(self) -> list[Question]:
        return [question for each in self.notebooks.values() for question in each.values()]


@dataclass(frozen=True)
class Results:
    assignment: str
    due: datetime | None
    out_of: float
    everyone: list[Standing]  # each group once, and each student who is in none
    strays: list[str] = field(default_factory=list)  # work in a download whose owner is in doubt
    former: list[str] = field(default_factory=list)  # students and groups who are no longer known

    @property
    def students(self) -> list[Standing]:
        """Each student whom the gradebook or submitted/ knows, and no group."""
        found = (one for each in self.everyone for one in each.members or [each])
        return sorted(found, key=lambda standing: standing.student)

    @property
    def scores(self) -> list[float]:
        return [standing.score for standing in self.students if standing.score is not None]

    @property
    def counts(self) -> dict[str, int]:
        found = [standing.status for standing in self.everyone]
        return {status: found.count(status) for status in STATUSES if status in found}
