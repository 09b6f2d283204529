"""Where each student stands. The summary, the gradebook, feedback and export all read this."""

from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from nbgrader import api
from sqlalchemy.orm import Session, selectinload

from autograder.lms.people import MOODLE
from autograder.notebooks.cells import Unreadable
from autograder.notebooks.files import digest
from autograder.teach.course import Course
from autograder.teach.gradebook.late import Penalties
from autograder.teach.gradebook.tables import Record, record_of

GRADED, REVIEW, UNREADABLE = "graded", "needs review", "unreadable"
MISSING, NOT_GRADED = "missing", "not graded"
STATUSES = (GRADED, REVIEW, UNREADABLE, MISSING, NOT_GRADED)


@dataclass(frozen=True)
class Standing:
    student: Any  # nbgrader's rows
    submission: Any
    record: Record
    raw_score: float | None  # None where there is no mark
    penalty: float
    waiting: int  # answers that a person has still to mark
    causes: list[str]  # why the status is not `graded`
    lateness: str = ""

    @property
    def status(self) -> str:
        return self.record.status

    @property
    def score(self) -> float | None:
        return None if self.raw_score is None else round(max(0.0, self.raw_score - self.penalty), 9)


def standings(
    db: Session, course: Course, assignment: Any, current: Container[str] = ()
) -> list[Standing]:
    """One for each student whom the gradebook or submitted/ knows. Saves their statuses.

    The work of the students in `current` has just been graded, and is not read again.
    """
    handed_in = set(course.students(assignment.name))
    known = {student.id for student in db.query(api.Student)}
    if course.config.Autograde.get("create_student", True):
        db.add_all(api.Student(id=name) for name in sorted(handed_in - known))
    notebooks = selectinload(api.SubmittedAssignment.notebooks)
    rows = db.query(api.SubmittedAssignment).filter_by(assignment_id=assignment.id)
    rows = rows.options(
        notebooks.selectinload(api.SubmittedNotebook.grades),
        notebooks.selectinload(api.SubmittedNotebook.comments),
    )
    submissions = {submission.student_id: submission for submission in rows}
    records = {r.student_id: r for r in db.query(Record).filter_by(assignment=assignment.name)}
    found, penalties = [], Penalties(db, course, assignment.name)
    for student in db.query(api.Student).order_by(api.Student.id).all():
        record = records.get(student.id) or record_of(db, assignment.name, student.id)
        submission = submissions.get(student.id)
        unread = student.id in handed_in and student.id not in current
        if unread and (not submission or _changed(course, record)):
            record.status = NOT_GRADED
            causes = ["The work is new or has changed. Run `autograder grade`."]
            found.append(Standing(student, None, record, None, 0.0, 0, causes))
        else:
            if submission and record.stamp:  # hand marks or the due date may have changed
                penalties.apply(submission, record)
            record.status = status_of(record, submission)
            found.append(_standing(student, submission, record, penalties))
    db.flush()
    return found


def status_of(record: Record, submission: Any) -> str:
    """A review lasts until a person clears the flag in the formgrader and every test has a mark."""
    if submission is None:
        return MISSING
    if not _has_mark(record, submission):
        return UNREADABLE if record.unreadable else REVIEW
    return REVIEW if any(notebook.flagged for notebook in submission.notebooks) else GRADED


def _standing(student: Any, submission: Any, record: Record, penalties: Penalties) -> Standing:
    if submission is None:
        return Standing(student, None, record, None, 0.0, 0, [])
    grades = _grades(submission)
    raw_score = round(sum(map(score_of, grades)), 9) if _has_mark(record, submission) else None
    penalty = sum(notebook.late_submission_penalty or 0.0 for notebook in submission.notebooks)
    causes = [*record.unreadable, *record.reviews, *record.by_hand]
    if penalties.is_unsettled(submission, record) and record.status in (GRADED, REVIEW):
        causes = [*(causes if record.status == REVIEW else []), _time_needed(record)]
        record.status = REVIEW
    causes = [] if record.status == GRADED else causes or ["It is flagged in the formgrader."]
    waiting = sum(map(is_unmarked, grades)) if raw_score is not None else 0
    return Standing(
        student,
        submission,
        record,
        raw_score,
        penalty,
        waiting,
        causes,
        penalties.describe(submission, record),
    )


def _time_needed(record: Record) -> str:
    command = f"`autograder deadline {record.assignment} --student ID --handed-in WHEN`"
    if record.platform == MOODLE:
        return f"The penalty needs the time: collect with the Moodle worksheet, or run {command}."
    known = "It is late." if record.marked_late else "It has no timestamp."
    return f"{known} The penalty needs the time: run {command}."


def score_of(grade: Any) -> float:
    """As nbgrader has it: the manual score, else the automatic one, plus extra credit."""
    base = grade.auto_score if grade.manual_score is None else grade.manual_score
    return 0.0 if base is None else float(base + (grade.extra_credit or 0.0))


def is_unmarked(grade: Any) -> bool:
    return grade.auto_score is None and grade.manual_score is None


def _grades(submission: Any) -> list[Any]:
    return [grade for notebook in submission.notebooks for grade in notebook.grades]


def _has_mark(record: Record, submission: Any) -> bool:
    """Whether all that could not be graded has since been marked by hand."""
    for notebook in submission.notebooks:
        unmarked = list(filter(is_unmarked, notebook.grades))
        if not unmarked:
            continue
        tests = record.outcomes.get(notebook.notebook.name)
        never_run = tests == {} and (record.unreadable or not record.stamp)
        for grade in unmarked:
            if never_run or grade.cell.name in (tests or {}):
                return False
    return True


def _changed(course: Course, record: Record) -> bool:
    files = {}
    with suppress(Unreadable, OSError):
        files = course.submission(record.assignment, record.student_id)
    return bool(record.work) and digest(files) != record.work
