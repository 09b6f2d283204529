"""Writes one submission's result into the gradebook, in one transaction."""

from dataclasses import asdict
from typing import Any

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy.orm import Session

from autograder.marking.pool import Work
from autograder.marking.submission import Marked, Result
from autograder.notebooks.files import digest
from autograder.teach.course import QUIET, Course
from autograder.teach.gradebook import Record, record_of
from autograder.teach.standing import status_of
from autograder.teach.timestamps import read_timestamp


class Recorder:
    def __init__(self, db: Session, course: Course, assignment: Any) -> None:
        self.db, self.assignment = db, assignment
        penalties = AssignLatePenalties(config=course.config, log=QUIET)
        penalties.init_plugin()
        self.late_plugin = penalties.plugin_inst

    def record(self, work: Work, result: Result) -> None:
        db = self.db
        record = record_of(db, self.assignment.name, work.student)
        submission = self._submission(work.student)
        reviews = list(result.reviews)
        try:
            submission.timestamp = read_timestamp(work.files.get("timestamp.txt", b""))
        except ValueError as error:
            submission.timestamp = None
            reviews.append(f"timestamp.txt was not used: {error}.")
        flagged = any(notebook.flagged for notebook in submission.notebooks)
        ours = record.unreadable or record.reviews or record.by_hand
        flagged_by_person = flagged and not ours
        by_hand = list(record.by_hand) if flagged else []  # unless a person has cleared the flag
        # A person who has cleared these very notes, on this very work, need not see them again.
        same = (record.work, record.reviews) == (digest(work.files), reviews)
        settled = same and not flagged and not result.unreadable
        for notebook in self.assignment.notebooks:
            marked = result.notebooks[notebook.name]
            submitted = self._submitted_notebook(submission, notebook)
            changed = _changed_answers(record, notebook.name, marked)
            by_hand += _write_marks(notebook, submitted, marked, changed)
        for submitted in submission.notebooks:
            to_see = result.unreadable or by_hand or (reviews and not settled)
            submitted.flagged = bool(to_see or flagged_by_person)
        db.add(submission)
        self.apply_penalty(submission)
        record.stamp = "" if result.retry else work.stamp
        record.work = digest(work.files)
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

    def apply_penalty(self, submission: Any) -> None:
        """By the course's nbgrader plug-in, and never more than the notebook's score."""
        late = submission.total_seconds_late
        for notebook in submission.notebooks:
            penalty = None
            if late > 0:
                self.db.flush()
                self.db.expire(notebook, ["score"])
                score = notebook.score
                penalty = self.late_plugin.late_submission_penalty(
                    submission.student_id, score, late
                )
                penalty = None if penalty is None else min(max(penalty, 0), score)
            notebook.late_submission_penalty = penalty

    def _submission(self, student_id: str) -> Any:
        found = (
            self.db.query(api.SubmittedAssignment)
            .filter_by(assignment_id=self.assignment.id, student_id=student_id)
            .one_or_none()
        )
        if found:
            return found
        student = self.db.get(api.Student, student_id) or api.Student(id=student_id)
        submission = api.SubmittedAssignment(assignment=self.assignment, student=student)
        submission.student_id = student_id
        self.db.add(submission)
        return submission

    def _submitted_notebook(self, submission: Any, notebook: Any) -> Any:
        for submitted in submission.notebooks:
            if submitted.notebook is notebook:
                return submitted
        self.db.add(submitted := api.SubmittedNotebook(notebook=notebook, assignment=submission))
        return submitted


def _changed_answers(record: Record, notebook: str, marked: Marked) -> set[str]:
    before = record.answers.get(notebook, {})
    return {name for name, old in before.items() if marked.answers.get(name) != old}


def _write_marks(notebook: Any, submitted: Any, marked: Marked, changed: set[str]) -> list[str]:
    """Replace every automatic score. Returns a note for each hand mark on a changed answer."""
    stale = set()
    grades = {grade.cell_id: grade for grade in submitted.grades}
    for cell in notebook.grade_cells + notebook.task_cells:
        grade = grades.get(cell.id) or api.Grade(cell_id=cell.id)
        if cell.id not in grades:
            submitted.grades.append(grade)
        if cell.name in marked.marks:
            grade.auto_score = marked.marks[cell.name].score
        else:
            grade.auto_score = 0.0 if cell.name in marked.blank else None
        by_hand = grade.manual_score is not None or grade.extra_credit is not None
        if by_hand and cell.name in changed:
            stale.add(cell.name)
            grade.needs_manual_grade = True
        elif not by_hand:
            grade.needs_manual_grade = grade.auto_score is None
    comments = {comment.cell_id: comment for comment in submitted.comments}
    for cell in notebook.solution_cells + notebook.task_cells:
        comment = comments.get(cell.id) or api.Comment(cell_id=cell.id)
        if cell.id not in comments:
            submitted.comments.append(comment)
        comment.auto_comment = "No response." if cell.name in marked.blank else None
        if comment.manual_comment and cell.name in changed:
            stale.add(cell.name)
    return [
        f"The answer to `{name}` has changed since it was marked by hand." for name in sorted(stale)
    ]
