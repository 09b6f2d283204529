"""What the commands do with the gradebook. No row of the database gets past this package."""

from collections.abc import Collection, Container, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from nbgrader import api
from sqlalchemy.orm import Session, selectinload

from autograder.errors import Refusal
from autograder.lms.marks import COLUMNS, MarkColumn, find_column
from autograder.lms.sheet import Sheet
from autograder.lms.uploads import Attempt
from autograder.notebooks.cells import Unreadable
from autograder.notebooks.files import digest
from autograder.teach.course import Course
from autograder.teach.gradebook.by_hand import weights
from autograder.teach.gradebook.by_hand.marking import ticks_of
from autograder.teach.gradebook.by_hand.tables import Remark
from autograder.teach.gradebook.connection import connect
from autograder.teach.gradebook.deadlines import Deadlines
from autograder.teach.gradebook.entries import Entries
from autograder.teach.gradebook.identity import Directory
from autograder.teach.gradebook.journal import Journal, reasons
from autograder.teach.gradebook.late import Penalties
from autograder.teach.gradebook.people.allowances import Allowances
from autograder.teach.gradebook.people.groups import Groups
from autograder.teach.gradebook.people.handover import Handover
from autograder.teach.gradebook.people.roll import Roll
from autograder.teach.gradebook.people.tables import Group
from autograder.teach.gradebook.record import Recorder
from autograder.teach.gradebook.standing import MISSING, Results, Standing
from autograder.teach.gradebook.status import DRAFT, member_of, personal_doubt, standing_of
from autograder.teach.gradebook.tables import OUTDATED, Change, Record, record_of
from autograder.teach.source.fingerprint import Basis
from autograder.userfiles.spelling import normalise

if TYPE_CHECKING:
    from autograder.teach.source.assignment import Assignment


@contextmanager
def open_gradebook(course: Course) -> Iterator[Gradebook]:
    """For one command at a time. What is not yet saved at the end is saved then."""
    with course.locked(), connect(course) as db:
        yield Gradebook(db, course)
        db.commit()


class Gradebook:
    def __init__(self, db: Session, course: Course) -> None:
        self._db, self._course = db, course

    def save(self) -> None:
        self._db.commit()

    def sync(self, assignment: Assignment) -> None:
        from autograder.teach.gradebook.sync import sync  # which brings the whole grader

        sync(self._db, assignment)

    def withdraw_deleted(self, assignment: str) -> None:
        """Set aside the marks on work that has left submitted/. They come back if it does."""
        records = self._db.query(Record.student_id, Record.work).filter_by(assignment=assignment)
        handed_in = set(self._course.students(assignment))
        if deleted := self._deleted(assignment, records, handed_in):
            journal, handover = self.journal(assignment), self.handover(assignment)
            before = journal.notice()
            for holder in deleted:
                handover.withdraw(holder)
            journal.explain(before, lambda _: reasons.DELETED)
            self.save()

    def introduce(self, assignment: Assignment) -> None:
        """As `sync`, unless there are marks: only a regrade may rearrange those."""
        if not self.has_marks(assignment.name):
            self.sync(assignment)

    def graded(self, name: str | None) -> list[str]:
        """That assignment, or all by their due dates. Refuses if there is none."""
        query = self._db.query(api.Assignment).order_by(api.Assignment.duedate, api.Assignment.name)
        names = [row.name for row in query if name is None or row.name == name.rstrip("/\\")]
        if not names:
            what = self._course.require(name) if name else "anything"
            raise Refusal(f"The gradebook has no marks for {what} yet. Run `autograder grade`.")
        return names

    def has(self, assignment: str) -> bool:
        return self._db.query(api.Assignment).filter_by(name=assignment).first() is not None

    def has_marks(self, assignment: str) -> bool:
        rows = self._db.query(api.SubmittedAssignment.id).join(api.Assignment)
        return rows.filter(api.Assignment.name == assignment).first() is not None

    def has_marks_on(self, assignment: str, basis: Basis) -> bool:
        stamps = self._db.query(Record.stamp).filter_by(assignment=assignment)
        return any(Basis.of(row.stamp) == basis for row in stamps)

    def find(self, assignment: str, typed: str) -> str:
        """The student or the group that an instructor means."""
        found = self.groups(assignment).named(typed)
        found |= {student} if (student := self.directory(assignment).find(typed)) else set()
        if typed in found or (not found and typed in self._course.students(assignment)):
            self.enrol([typed])
            return typed
        if len(found) == 1:
            return found.pop()
        meant = " or ".join(sorted(found) or self.directory(assignment).namesakes(typed))
        advice = f"Give the id: {meant}." if meant else "Collect with a roster that has them first."
        raise Refusal(f"No one student is known as {typed!r}. {advice}")

    def strangers(self, students: Iterable[str]) -> list[str]:
        return sorted(set(students) - {student.id for student in self._db.query(api.Student)})

    def enrol(self, students: Iterable[str]) -> None:
        self._db.add_all(api.Student(id=student) for student in self.strangers(students))

    def directory(self, assignment: str) -> Directory:
        return Directory(self._db, assignment)

    def groups(self, assignment: str) -> Groups:
        return Groups(self._db, assignment)

    def roll(self, assignment: str) -> Roll:
        return Roll(self._db, assignment)

    def handover(self, assignment: str) -> Handover:
        return Handover(self._db, assignment)

    def allowances(self, assignment: str) -> Allowances:
        return Allowances(self._db, assignment)

    def deadlines(self, assignment: str) -> Deadlines:
        return Deadlines(self._db, self._course, self._row(assignment))

    def journal(self, assignment: str) -> Journal:
        return Journal(self._db, assignment)

    def recorder(self, assignment: str) -> Recorder:
        return Recorder(self._db, self._course, self._row(assignment))

    def note_arrival(self, assignment: str, holder: str, platform: str, attempt: Attempt) -> None:
        record = record_of(self._db, assignment, holder)
        record.platform, record.marked_late = platform, attempt.late

    @contextmanager
    def journalled(self, assignment: str, why: str, always: Container[str] = ()) -> Iterator[None]:
        """Write a line for each student whose mark is moved, and for those in `always`."""

        def scores() -> dict[str, float | None]:
            students = self.bring_up_to_date(assignment).students if self.has(assignment) else []
            return {standing.student: standing.score for standing in students}

        before, questions = scores(), self.journal(assignment).scores()
        yield
        self.journal(assignment).explain(questions, lambda _: why)
        after = scores()
        for student in sorted({*before, *after, *self.directory(assignment).students}):
            old, new = before.get(student), after.get(student)
            if old != new or student in always:
                self._db.add(
                    Change(
                        assignment=assignment, student_id=student, before=old, after=new, why=why
                    )
                )

    def columns(self, sheet: Sheet) -> dict[str, MarkColumn]:
        """Each assignment's in a platform's file, where it can be told. A worksheet names none."""
        found = {}
        for name in self._course.assignments() if sheet.platform in COLUMNS else []:
            with suppress(Refusal):
                found[name] = find_column(sheet, name, None, last_used=self.roll(name).column)
        return found

    def take_excuses(self, sheet: Sheet) -> list[str]:
        """Excuse what a platform's file excuses, in any assignment. Returns what is new."""
        taken = []
        for name, column in self.columns(sheet).items():
            if not (lines := [line for line in sheet.lines if column.is_excused(line)]):
                continue
            found = self.directory(name).find_all(line.person for line in sheet.lines)
            allowances, why = self.allowances(name), f"Excused in {sheet.platform}."
            new = {s for line in lines if (s := found[line.person])} - set(allowances.excuses)
            with self.journalled(name, why, new) if new else nullcontext():
                for student in sorted(new):
                    allowances.excuse(student, why)
                    taken.append(f"{student}: {name}")
        return taken

    def bring_up_to_date(self, assignment: str, current: Container[str] = ()) -> Results:
        """Store each penalty and status afresh, since hand marks or dates may have changed.

        The work of the students in `current` has just been graded, and is not read again.
        """
        db, course, row = self._db, self._course, self._row(assignment)
        handed_in = set(course.students(assignment))
        if course.enrols_anyone:
            self.enrol(handed_in)
        rows = db.query(api.SubmittedAssignment).filter_by(assignment_id=row.id)
        rows = rows.options(selectinload(api.SubmittedAssignment.notebooks))
        submissions = {submission.student_id: submission for submission in rows}
        records = {r.student_id: r for r in db.query(Record).filter_by(assignment=assignment)}
        groups, roll = self.groups(assignment), self.roll(assignment)
        penalties, ticks = Penalties(db, course, assignment), ticks_of(db, row)
        idle = {group.id for group in db.query(Group)} - set(groups.members) - handed_in
        students = {
            s.id: s for s in db.query(api.Student).order_by(api.Student.id) if s.id not in idle
        }
        alone, drafts, entries = {}, roll.drafts, Entries(db, row.id)
        said = db.query(Remark).filter_by(assignment=assignment)
        remarks = {(remark.student_id, remark.work): remark.text for remark in said}
        deleted = self._deleted(assignment, records.values(), handed_in)
        reweighted = weights.doubts(db, row.id)
        for student in students.values():
            record = records.get(student.id) or record_of(db, assignment, student.id)
            records[student.id] = record
            submission = submissions.get(student.id)
            unread = student.id in handed_in and student.id not in current
            is_stale = unread and (not submission or self._has_changed(record))
            is_stale |= record.stamp == OUTDATED or bool(submission and student.id in deleted)
            if submission and record.stamp and not is_stale:
                penalties.apply(submission, record)
            standing = standing_of(student, submission, entries, record, penalties, is_stale, ticks)
            members = [students[member] for member in groups.members.get(student.id, [])]
            is_new = (
                members and standing.notebooks and groups.is_first_look(student.id, record.work)
            )
            if is_new and (doubt := personal_doubt(standing, _names(members))):
                self.handover(assignment).doubt(student.id, doubt)
                standing = standing_of(
                    student, submission, entries, record, penalties, is_stale, ticks
                )
            standing = weights.in_doubt(standing, reweighted.get(student.id, ()))
            if standing.status == MISSING and student.id in drafts:
                standing = replace(standing, causes=[DRAFT])
            alone[student.id] = replace(standing, remark=remarks.get((student.id, record.work), ""))
        everyone = list(self._in_groups(assignment, alone, groups, records))
        former = sorted(records.keys() - students.keys())
        results = Results(assignment, row.duedate, row.max_score, everyone, roll.doubts, former)
        for standing in [*everyone, *results.students]:
            if records[standing.student].status != standing.status:
                records[standing.student].status = standing.status
        self.journal(assignment).notice()
        return results

    def _in_groups(
        self,
        assignment: str,
        alone: dict[str, Standing],
        groups: Groups,
        records: dict[str, Record],
    ) -> Iterator[Standing]:
        own = self.allowances(assignment).apply
        for holder, standing in alone.items():
            if members := groups.members.get(holder):
                group = replace(standing, group_name=groups.names[holder])
                joined = (member_of(group, alone[m], records[m].reply_as) for m in members)
                yield replace(group, members=tuple(map(own, joined)))
            elif groups.holder(holder) == holder:
                yield own(standing)

    def _row(self, assignment: str) -> Any:
        return self._db.query(api.Assignment).filter_by(name=assignment).one()

    def _deleted(
        self, assignment: str, records: Iterable[Any], handed_in: Collection[str]
    ) -> set[str]:
        """Whose work we graded, and is gone. If most of it is, it has been archived."""
        absent = (r.student_id for r in records if r.work and r.student_id not in handed_in)
        gone = {s for s in absent if not self._course.path("submitted", assignment, s).exists()}
        return gone if len(gone) <= max(len(handed_in), 1) else set()

    def _has_changed(self, record: Record) -> bool:
        files = {}
        with suppress(Unreadable, OSError):
            files = self._course.submission(record.assignment, record.student_id)
        return bool(record.work) and digest(files) != record.work


def _names(students: list[Any]) -> set[str]:
    """As a personal question reads them."""
    return {
        normalise(n) for s in students for n in (s.id, f"{s.first_name or ''} {s.last_name or ''}")
    } - {""}
