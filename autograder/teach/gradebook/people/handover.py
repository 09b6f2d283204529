"""When work changes hands, what a person gave for it goes along, and nowhere else."""

from dataclasses import dataclass, field
from typing import Any

from nbgrader import api
from sqlalchemy.orm import Session

from autograder.teach.gradebook.by_hand.weights import stop_waiting
from autograder.teach.gradebook.marks import BY_HAND, Layout, Marks, Snapshot
from autograder.teach.gradebook.people.tables import Group, Listed, Member
from autograder.teach.gradebook.tables import Alias, Leniency, Record, SetAside, record_of


@dataclass(frozen=True)
class Marking:
    """All that the gradebook held on one piece of work."""

    marks: dict[str, Snapshot]  # by notebook
    answers: dict[str, Any] = field(default_factory=dict)  # that the marker saw
    doubts: list[str] = field(default_factory=list)
    platform: str = ""
    marked_late: bool = False
    reply_as: str = ""

    @property
    def by_hand(self) -> dict[tuple[str, str], Any]:
        return {
            (cell, kind): value
            for snapshot in self.marks.values()
            for cell, fields in snapshot.items()
            for kind, value in fields.items()
            if kind in BY_HAND and value not in (None, "")
        }


class Handover:
    def __init__(self, db: Session, assignment: str) -> None:
        self._db, self._name = db, assignment

    def doubt(self, holder: str, note: str) -> None:
        """Put the work in review, now or once it is graded, until a person clears the flag."""
        record, submission = record_of(self._db, self._name, holder), self._submission(holder)
        record.by_hand = list(dict.fromkeys([*self._open_doubts(holder), note]))
        for notebook in submission.notebooks if submission else []:
            notebook.flagged = True

    def graded(self) -> set[str]:
        """The holders who have a submission."""
        return {submission.student_id for submission in self._submissions()}

    def uploads(self) -> dict[str, str]:
        """Who was last given each upload, by how its name starts."""
        records = self._db.query(Record).filter_by(assignment=self._name)
        return {record.reply_as: record.student_id for record in records if record.reply_as}

    def withdraw(self, holder: str) -> Marking:
        """Take away the submission. Its marks are set aside, and come back if work does."""
        db, marking = self._db, self._marking(holder)
        record, submission = record_of(db, self._name, holder), self._submission(holder)
        if submission:
            if (
                record.extension_seconds is None
                and submission.extension
                and not self._is_group(holder)
            ):
                record.extension_seconds = submission.extension.total_seconds()
            for notebook in submission.notebooks:
                for grade in (grade for grade in notebook.grades if grade.manual_score):
                    out_of, kept = stop_waiting(db, grade.id), marking.marks[notebook.name]
                    if out_of is not None and grade.name in kept:
                        kept[grade.name].setdefault("out_of", out_of)
                for row in [*notebook.grades, *notebook.comments, notebook]:
                    db.delete(row)
            db.delete(submission)
            db.flush()
            db.expire_all()
        self._set_aside(holder, marking)
        record.stamp = record.work = ""
        record.outcomes, record.unreadable, record.reviews = {}, [], []
        return marking

    def give(self, holder: str, markings: list[Marking]) -> None:
        """Those of copies of one piece of work. The next grading puts the marks on it."""
        own = [self._marking(holder)] if self._submission(holder) else []
        doubts = [*self._open_doubts(holder), *(note for each in markings for note in each.doubts)]
        first, *others = [each for each in own + markings if each.by_hand] or [Marking({})]
        if first.by_hand and first not in own:
            self.withdraw(holder)
            self._set_aside(holder, first)
        for other in (other for other in others if other.by_hand != first.by_hand):
            doubts.append(f"Other marks by hand were given to this work: {_in_words(other)}.")
        for note in doubts:
            self.doubt(holder, note)
        record = record_of(self._db, self._name, holder)
        record.platform, record.marked_late = markings[0].platform, markings[0].marked_late

    def set_reply(self, holder: str, reply_as: str) -> None:
        """An upload is answered by one page."""
        if reply_as := reply_as[:300]:
            others = self._db.query(Record).filter_by(assignment=self._name, reply_as=reply_as)
            others.update({"reply_as": ""})
        record_of(self._db, self._name, holder).reply_as = reply_as

    def forget_marks(self, holder: str) -> None:
        """Those set aside, once they have gone with the work to someone else."""
        self._db.query(SetAside).filter_by(assignment=self._name, student_id=holder).delete()
        record = record_of(self._db, self._name, holder)
        record.answers = {}

    def pass_on_terms(self, group: str, heir: str) -> None:
        """A group keeps its extension under a new name."""
        old, new = (record_of(self._db, self._name, each) for each in (group, heir))
        new.extension_seconds = new.extension_seconds or old.extension_seconds
        terms = self._db.get(Leniency, (self._name, group))
        if terms and not self._db.get(Leniency, (self._name, heir)):
            terms.student_id = heir

    def forget_student(self, student: str) -> None:
        """If no roster or group ever had them and no marks are theirs, they were a misreading."""
        db = self._db
        tables = (Listed, Member, api.SubmittedAssignment)
        if not (
            self._is_group(student)
            or any(db.query(t).filter_by(student_id=student).first() for t in tables)
        ):
            db.query(Alias).filter_by(student_id=student).delete()
            db.query(Record).filter_by(student_id=student).delete()
            db.query(api.Student).filter_by(id=student).delete()

    def _marking(self, holder: str) -> Marking:
        record, submission = record_of(self._db, self._name, holder), self._submission(holder)
        notebooks = submission.notebooks if submission else []
        marks = {each.notebook.name: _snapshot(each) for each in notebooks}
        aside = self._db.query(SetAside).filter_by(assignment=self._name, student_id=holder)
        earlier, doubts = {row.notebook: row.marks for row in aside}, self._open_doubts(holder)
        if unseen := _in_words(Marking({name: marks[name] for name in marks.keys() & earlier})):
            doubts.append(
                f"Given by hand to work that could not be run, and not carried over: {unseen}."
            )
        facts = record.platform, record.marked_late, record.reply_as
        return Marking(marks | earlier, record.answers, doubts, *facts)

    def _set_aside(self, holder: str, marking: Marking) -> None:
        key = {"assignment": self._name, "student_id": holder}
        self._db.query(SetAside).filter_by(**key).delete()
        self._db.add_all(SetAside(**key, notebook=n, marks=m) for n, m in marking.marks.items())
        record = record_of(self._db, self._name, holder)
        record.answers, record.by_hand = marking.answers, marking.doubts

    def _open_doubts(self, holder: str) -> list[str]:
        submission = self._submission(holder)
        is_settled = submission and not any(each.flagged for each in submission.notebooks)
        return [] if is_settled else list(record_of(self._db, self._name, holder).by_hand)

    def _is_group(self, holder: str) -> bool:
        return self._db.query(Group).filter_by(id=holder).first() is not None

    def _submission(self, holder: str) -> Any:
        return (
            self._submissions().filter(api.SubmittedAssignment.student_id == holder).one_or_none()
        )

    def _submissions(self) -> Any:
        query = self._db.query(api.SubmittedAssignment).join(api.Assignment)
        return query.filter(api.Assignment.name == self._name)


def _snapshot(submitted: Any) -> Snapshot:
    """With the id of each grade that a person gave, since a rubric's ticks hang on that."""
    marks = Marks(Layout.of(submitted.notebook), submitted)
    snapshot = marks.snapshot()
    for cell, grade in marks.grades.items():
        if grade.manual_score is not None:
            snapshot[cell]["id"] = grade.id
    return snapshot


def _in_words(marking: Marking) -> str:
    return ", ".join(f"{value!r} for `{cell}`" for (cell, _), value in marking.by_hand.items())
