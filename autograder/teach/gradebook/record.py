"""Writes one submission's result into the gradebook, in one transaction."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import sqlalchemy as sql
from nbgrader import api
from sqlalchemy.orm import Session

from autograder.notebooks.files import TIMESTAMP, digest
from autograder.notes import Kind
from autograder.teach.course import Course
from autograder.teach.gradebook.connection import begin_writing
from autograder.teach.gradebook.entries import Entries
from autograder.teach.gradebook.journal import Journal, Place, reasons
from autograder.teach.gradebook.late import Penalties
from autograder.teach.gradebook.marks import Layout, Marks, reweighted
from autograder.teach.gradebook.status import status_of
from autograder.teach.gradebook.tables import FORMAT, OUTDATED, Record, SetAside, record_of
from autograder.teach.timestamps import read_timestamp

if TYPE_CHECKING:
    from autograder.marking.submission import Marked, Result
    from autograder.marking.worker import Work


class Recorder:
    def __init__(self, db: Session, course: Course, assignment: Any) -> None:
        # Plain values, since each commit would make the rows load themselves again.
        self.db, self.name, self.assignment_id = db, assignment.name, assignment.id
        self.layouts = [Layout.of(notebook) for notebook in assignment.notebooks]
        self.penalties = Penalties(db, course, assignment.name)
        rows = db.query(SetAside).filter_by(assignment=self.name)
        found = db.query(api.SubmittedAssignment.student_id).filter_by(assignment_id=assignment.id)
        self.submitted = {row.student_id for row in found}
        records = db.query(Record.student_id, Record.stamp).filter_by(assignment=self.name)
        self.stamps = {r.student_id: r.stamp for r in records if r.student_id in self.submitted}
        self.journal = Journal(db, self.name)
        self.set_aside = {(row.student_id, row.notebook): row.marks for row in rows}

    def record(self, work: Work, result: Result) -> None:
        """Markers may be at work, so all is read afresh, and they wait until it is written."""
        db, student = self.db, work.student
        db.flush()
        begin_writing(db)
        db.expire_all()
        before = self.journal.notice(student) if student in self.submitted else {}
        record = record_of(db, self.name, student)
        old, cause = record.outcomes, reasons.of_regrade(record, work.stamp, digest(work.files))
        self._store(record, work, result)

        def why(place: Place) -> str:
            if student not in self.submitted:
                return reasons.FIRST
            then, now = (each.get(place.notebook, {}) for each in (old, record.outcomes))
            return reasons.of_test(then, now, place.cell) or cause

        self.journal.explain(before, why, student)
        db.commit()
        self.submitted.add(student)
        self.stamps[student] = work.stamp

    def outdate(self, students: Iterable[str]) -> None:
        """Their marks count as not graded until they are graded again."""
        self.db.rollback()  # of a submission that was cut short
        rows = [{"assignment": self.name, "student_id": s, "stamp": OUTDATED} for s in students]
        if rows:
            self.db.execute(sql.update(Record), rows)
            self.db.commit()

    def _store(self, record: Record, work: Work, result: Result) -> None:
        db = self.db
        submission = self._submission(work.student)
        reviews, unreadable = result.reviews, result.unreadable
        try:
            submission.timestamp = read_timestamp(
                work.files.get(TIMESTAMP, b""), self.penalties.zone
            )
        except ValueError as error:
            submission.timestamp = None
            reviews.append(f"{TIMESTAMP} was not used: {error}.")
        flagged = any(notebook.flagged for notebook in submission.notebooks)
        flagged |= bool(record.by_hand and not submission.notebooks)  # its flag went with them
        flagged_by_person = flagged and not (record.unreadable or record.reviews or record.by_hand)
        by_hand = list(record.by_hand) if flagged else []  # unless a person has cleared the flag
        handed_in = digest(work.files)
        same_work, fell = record.work == handed_in, False
        for layout in self.layouts:
            marks = Marks(layout, self._submitted_notebook(submission, layout))
            by_hand += self._write(record, marks, result.notebooks[layout.name], same_work)
            by_hand += marks.zeroed() if record.format < FORMAT else []
            fell |= marks.fell
        versions = result.notes.texts(Kind.VERSION)
        reviews += [t for t in versions if fell or not same_work or t in record.reviews]
        # A person who has cleared these very notes, on this very work, need not see them again.
        seen = {*record.reviews, *record.unreadable}.issuperset(reviews + unreadable)
        settled = same_work and seen and not (flagged or fell)
        for submitted in submission.notebooks:
            to_see = by_hand or ((reviews or unreadable) and not settled)
            submitted.flagged = bool(to_see or flagged_by_person)
        db.add(submission)
        db.flush()
        entries = Entries(db, self.assignment_id, work.student)
        self.penalties.apply(submission, record)
        record.format = FORMAT
        record.stamp, record.work = "" if result.retry else work.stamp, handed_in
        record.unreadable, record.reviews, record.repairs = unreadable, reviews, result.repairs
        record.by_hand = list(dict.fromkeys(by_hand))
        if flagged_by_person and (reviews or unreadable or by_hand):
            record.by_hand += ["A person flagged this in the formgrader."]
        record.answers = record.answers | {
            name: marked.answers for name, marked in result.notebooks.items() if marked.answers
        }
        record.outcomes = {
            name: {grade_id: asdict(mark.outcome) for grade_id, mark in marked.marks.items()}
            for name, marked in result.notebooks.items()
        }
        record.status = status_of(record, submission, entries)

    def _write(self, record: Record, marks: Marks, marked: Marked, same_work: bool) -> list[str]:
        """One notebook's marks. Returns a note on each mark by hand that is now in doubt."""
        student, name = key = record.student_id, marks.layout.name
        before = self.set_aside.get(key)
        if before is None and name in record.outcomes and name not in record.answers:
            before = {}  # there has never been anything but a placeholder
        row = {"assignment": self.name, "student_id": student, "notebook": name}
        if marked.is_placeholder:
            if before is None:
                self.db.add(SetAside(**row, marks=marks.snapshot()))
            return marks.replace(marked, set())
        dropped = []
        if before is not None:
            record.retired = record.retired + (dropped := marks.restore(before))
            self.db.query(SetAside).filter_by(**row).delete()
        # The digests also depend on the instructor's notebook, which may be all that has changed.
        old = {} if same_work and before is None else record.answers.get(name, {})
        changed = {cell for cell, answer in old.items() if marked.answers.get(cell) != answer}
        return dropped + reweighted(before or {}) + marks.replace(marked, changed)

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
