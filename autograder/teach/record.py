"""Writes one submission's result into the gradebook, in one transaction."""

from dataclasses import asdict
from typing import Any, NamedTuple

from nbgrader import api
from sqlalchemy.orm import Session

from autograder.marking.submission import Marked, Result
from autograder.marking.worker import Work
from autograder.notebooks.files import TIMESTAMP, digest
from autograder.teach.course import Course
from autograder.teach.gradebook import Record, record_of
from autograder.teach.late import Penalties
from autograder.teach.standing import status_of
from autograder.teach.timestamps import read_timestamp


class Layout(NamedTuple):
    """A notebook in the gradebook, with the names of its cells by their ids."""

    id: str
    name: str
    graded: dict[str, str]
    commented: dict[str, str]


class Recorder:
    def __init__(self, db: Session, course: Course, assignment: Any) -> None:
        # Plain values, since each commit would make the rows load themselves again.
        self.db, self.name, self.assignment_id = db, assignment.name, assignment.id
        self.layouts = [
            Layout(
                notebook.id,
                notebook.name,
                {cell.id: cell.name for cell in notebook.grade_cells + notebook.task_cells},
                {cell.id: cell.name for cell in notebook.solution_cells + notebook.task_cells},
            )
            for notebook in assignment.notebooks
        ]
        self.penalties = Penalties(db, course, assignment.name)

    def record(self, work: Work, result: Result) -> None:
        db = self.db
        submission = self._submission(work.student)
        record = record_of(db, self.name, work.student)
        reviews = list(result.reviews)
        try:
            submission.timestamp = read_timestamp(
                work.files.get(TIMESTAMP, b""), self.penalties.zone
            )
        except ValueError as error:
            submission.timestamp = None
            reviews.append(f"{TIMESTAMP} was not used: {error}.")
        flagged = any(notebook.flagged for notebook in submission.notebooks)
        ours = record.unreadable or record.reviews or record.by_hand
        flagged_by_person = flagged and not ours
        by_hand = list(record.by_hand) if flagged else []  # unless a person has cleared the flag
        # A person who has cleared these very notes, on this very work, need not see them again.
        handed_in = digest(work.files)
        same = (record.work, record.reviews) == (handed_in, reviews)
        settled = same and not flagged and not result.unreadable
        for notebook in self.layouts:
            marked = result.notebooks[notebook.name]
            submitted = self._submitted_notebook(submission, notebook)
            changed = _changed_answers(record, notebook.name, marked)
            by_hand += _write_marks(notebook, submitted, marked, changed)
        for submitted in submission.notebooks:
            to_see = result.unreadable or by_hand or (reviews and not settled)
            submitted.flagged = bool(to_see or flagged_by_person)
        db.add(submission)
        db.flush()
        self.penalties.apply(submission, record)
        record.stamp = "" if result.retry else work.stamp
        record.work = handed_in
        record.unreadable = list(dict.fromkeys(result.unreadable))
        record.reviews, record.repairs = reviews, result.repairs
        record.by_hand = list(dict.fromkeys(by_hand))
        if flagged_by_person and (reviews or result.unreadable):
            record.by_hand += ["A person flagged this in the formgrader."]
        record.answers = record.answers | {
            name: marked.answers for name, marked in result.notebooks.items() if marked.answers
        }
        record.outcomes = {
            name: {grade_id: asdict(mark.outcome) for grade_id, mark in marked.marks.items()}
            for name, marked in result.notebooks.items()
        }
        record.status = status_of(record, submission)
        db.commit()

    def _submission(self, student_id: str) -> Any:
        found = (
            self.db.query(api.SubmittedAssignment)
            .filter_by(assignment_id=self.assignment_id, student_id=student_id)
            .one_or_none()
        )
        if found:
            return found
        if not self.db.get(api.Student, student_id):
            self.db.add(api.Student(id=student_id))
        return api.SubmittedAssignment(assignment_id=self.assignment_id, student_id=student_id)

    def _submitted_notebook(self, submission: Any, notebook: Layout) -> Any:
        for submitted in submission.notebooks:
            if submitted.notebook_id == notebook.id:
                return submitted
        submission.notebooks.append(submitted := api.SubmittedNotebook(notebook_id=notebook.id))
        return submitted


def _changed_answers(record: Record, notebook: str, marked: Marked) -> set[str]:
    before = record.answers.get(notebook, {})
    return {name for name, old in before.items() if marked.answers.get(name) != old}


def _write_marks(notebook: Layout, submitted: Any, marked: Marked, changed: set[str]) -> list[str]:
    """Replace every automatic score. Returns a note for each hand mark on a changed answer."""
    stale = set()
    grades = {grade.cell_id: grade for grade in submitted.grades}
    for cell, name in notebook.graded.items():
        grade = grades.get(cell) or api.Grade(cell_id=cell)
        if cell not in grades:
            submitted.grades.append(grade)
        if name in marked.marks:
            grade.auto_score = marked.marks[name].score
        else:
            grade.auto_score = 0.0 if name in marked.blank else None
        by_hand = grade.manual_score is not None or grade.extra_credit is not None
        if by_hand and name in changed:
            stale.add(name)
            grade.needs_manual_grade = True
        elif not by_hand:
            grade.needs_manual_grade = grade.auto_score is None
    comments = {comment.cell_id: comment for comment in submitted.comments}
    for cell, name in notebook.commented.items():
        comment = comments.get(cell) or api.Comment(cell_id=cell)
        if cell not in comments:
            submitted.comments.append(comment)
        comment.auto_comment = "No response." if name in marked.blank else None
        if comment.manual_comment and name in changed:
            stale.add(name)
    return [
        f"The answer to `{name}` has changed since it was marked by hand." for name in sorted(stale)
    ]
