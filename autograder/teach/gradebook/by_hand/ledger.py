"""What the marking desk does with the gradebook. It takes no lock on the course."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import sqlalchemy as sql
from nbgrader import api
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session

from autograder.errors import Refusal
from autograder.notebooks.files import digest
from autograder.teach.course import Course
from autograder.teach.gradebook.by_hand import marking, weights
from autograder.teach.gradebook.by_hand.marking import GRADE, NOTEBOOK, SUBMISSION
from autograder.teach.gradebook.by_hand.rubric import Asked, Conflict, Entry, Item, Rubric
from autograder.teach.gradebook.by_hand.tables import Marker, Remark, Scheme
from autograder.teach.gradebook.by_hand.weights import Weighing
from autograder.teach.gradebook.connection import begin_writing, connect, data_version
from autograder.teach.gradebook.entries import Entries
from autograder.teach.gradebook.late import Penalties
from autograder.teach.gradebook.marks import changed_since_marked
from autograder.teach.gradebook.people.groups import Groups
from autograder.teach.gradebook.standing import REVIEW, Standing
from autograder.teach.gradebook.status import has_mark, standing_of
from autograder.teach.gradebook.tables import Change, Record, record_of


class Review(NamedTuple):
    id: str  # the submission's
    assignment: str
    standing: Standing
    is_open: bool
    work: str  # a digest of the files that were graded


@contextmanager
def open_ledger(course: Course) -> Iterator[Ledger]:
    with connect(course) as db:
        yield Ledger(db, course)


class Ledger:
    """Call its methods inside `reading` or `writing`."""

    def __init__(self, db: Session, course: Course) -> None:
        self._db, self._course = db, course
        # For each question: the version that was read, its entries, and whom we have marked since.
        self._known: dict[Asked, tuple[object, dict[str, Entry], set[str]]] = {}
        self.changed: set[str] = set()  # the assignments whose feedback is now behind

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except DatabaseError as error:
            self._known.clear()  # it may hold what was never committed
            raise Refusal(f"The gradebook could not be used: {error.orig}.") from error
        finally:
            self._db.rollback()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Nobody else writes between what is read here and what is written. On disk at the end."""
        with self.reading():
            begin_writing(self._db)
            yield
            self._db.commit()

    def key_of(self, marker: str) -> str:
        if not (row := self._db.get(Marker, marker)):
            self._db.add(row := Marker(name=marker, key=secrets.token_urlsafe(18)))
        return row.key

    def questions(self) -> list[Asked]:
        """Every cell that earns points, in each assignment that has been graded."""
        cell, book, row = (t.__table__ for t in (api.BaseCell, api.Notebook, api.Assignment))
        tested, task, answer = api.GradeCell.__table__, api.TaskCell.__table__, cell.alias()
        same = (answer.c.notebook_id == cell.c.notebook_id) & (answer.c.name == cell.c.name)
        points = sql.func.coalesce(tested.c.max_score, task.c.max_score)
        comment_id = sql.func.coalesce(task.c.id, answer.c.id)
        query = (
            sql.select(cell.c.id, row.c.name, book.c.name, cell.c.name, points, comment_id)
            .join_from(cell, book, book.c.id == cell.c.notebook_id)
            .join(row, row.c.id == book.c.assignment_id)
            .outerjoin(tested, tested.c.id == cell.c.id)
            .outerjoin(task, task.c.id == cell.c.id)
            .outerjoin(answer, same & (answer.c.type == "SolutionCell"))
            .where(points.is_not(None), sql.exists().where(GRADE.c.cell_id == cell.c.id))
            .order_by(row.c.duedate, row.c.name, book.c.name)
        )
        return [Asked(*found) for found in self._db.execute(query)]

    def entries(self, asked: Asked, students: Collection[str] | None = None) -> list[Entry]:
        """A whole class's are read again only if somebody else has written since."""
        if students is not None or (version := data_version(self._db)) is None:
            return marking.entries_of(self._db, asked, students)
        known, entries, touched = self._known.get(asked, (None, {}, set()))
        if known != version:
            entries = {entry.id: entry for entry in marking.entries_of(self._db, asked)}
        elif touched:
            entries |= {entry.id: entry for entry in marking.entries_of(self._db, asked, touched)}
        self._known[asked] = version, entries, set()
        return list(entries.values())

    def names(self, assignment: str, students: Iterable[str]) -> list[str]:
        """A group's is followed by its members' ids."""
        members, found = Groups(self._db, assignment).members, []
        for row in (self._db.get_one(api.Student, student) for student in students):
            name = " ".join(filter(None, [row.first_name, row.last_name]))
            ids = ", ".join(members.get(row.id, [row.id]))
            found.append(f"{name} ({ids})" if name else ids)
        return found

    def rubric(self, asked: Asked) -> Rubric:
        return marking.rubric_of(self._db, asked.id, asked.points)

    def start_rubric(self, asked: Asked, items: Sequence[Item]) -> None:
        """The rubric follows the mark scheme until it is first used or edited."""
        row, scheme = self._db.get(Scheme, asked.id), digest({}, repr(items))
        if row.digest != scheme if row else not self.rubric(asked).items:
            self._db.merge(Scheme(cell_id=asked.id, digest=scheme))
            # New numbers, since the old items may be ticked on somebody's screen.
            old = [item._replace(removed=True) for item in self.rubric(asked).items]
            first = max((item.number + 1 for item in old), default=0)
            new = (
                Item(first + n, points, text, whole and first + whole)
                for n, points, text, whole, _ in items
            )
            marking.store_rubric(self._db, asked.id, [*old, *new])

    def change_rubric(self, asked: Asked, items: Sequence[Item], who: str) -> int:
        """Every answer that has an item follows it. Returns how many scores moved."""
        marking.store_rubric(self._db, asked.id, items)
        marking.keep_rubric(self._db, asked.id)
        rubric = self.rubric(asked)
        moved = [(e, e) for e in self.entries(asked) if rubric.score(e.mark) != e.score]
        self.write(asked, moved, who, "the rubric was changed")
        marking.rescore_set_aside(self._db, asked, rubric)
        return len(moved)

    def reweighted(self, asked: Asked) -> list[float]:
        """The old maximum of each mark that waits to be scaled or kept."""
        return list(weights.waiting(self._db, asked.id).values())

    def weighing(self, asked: Asked) -> Weighing:
        marked = sorted(entry for entry in self.entries(asked) if entry.score is not None)
        return Weighing(self.rubric(asked), marked, weights.waiting(self._db, asked.id))

    def weigh(self, asked: Asked, old: Weighing, new: Weighing, who: str, why: str) -> None:
        marking.store_rubric(self._db, asked.id, new.rubric.items)
        pairs = zip(old.marked, new.marked, strict=True)
        self.write_scored(asked, [(then, now) for then, now in pairs if then != now], who, why)
        weights.set_waiting(self._db, asked.id, new.waiting)

    def write(self, asked: Asked, pairs: list[tuple[Entry, Entry]], who: str, why: str) -> None:
        rubric = self.rubric(asked)
        scored = [(old, new._replace(score=rubric.score(new.mark))) for old, new in pairs]
        self.write_scored(asked, scored, who, why)

    def write_scored(
        self, asked: Asked, pairs: list[tuple[Entry, Entry]], who: str, why: str
    ) -> None:
        """With the scores as they are, which may be out of an earlier maximum."""
        marking.write(self._db, self._course, asked, pairs, who, why)
        self.changed.add(asked.assignment)
        if asked in self._known:
            self._known[asked][2].update(new.student for _, new in pairs)
        for old, new in pairs:
            if old.in_doubt != new.in_doubt:
                self._doubt(asked, new)

    def _doubt(self, asked: Asked, entry: Entry) -> None:
        """Marking a changed answer afresh settles the review that the change asked for."""
        record = record_of(self._db, asked.assignment, entry.student)
        note = changed_since_marked(asked.name)
        others = [text for text in record.by_hand if text != note]
        if entry.in_doubt or note in record.by_hand:
            record.by_hand = others + [note] * entry.in_doubt
            if entry.in_doubt or not (others or record.reviews or record.unreadable):
                self._flag(entry.submission, entry.in_doubt)

    def reviews(self) -> dict[str, list[str]]:
        """By assignment, the ids of the submissions that a person has to look at."""
        row = api.Assignment.__table__
        query = (
            sql.select(row.c.name, SUBMISSION.c.id)
            .join_from(NOTEBOOK, SUBMISSION, SUBMISSION.c.id == NOTEBOOK.c.assignment_id)
            .join(row, row.c.id == SUBMISSION.c.assignment_id)
            .distinct()
        )
        found = set(self._db.execute(query.where(NOTEBOOK.c.flagged)).tuples())
        # A flag that was cleared in the formgrader leaves those that still have no mark.
        whose = (Record.assignment == row.c.name) & (Record.student_id == SUBMISSION.c.student_id)
        noted = [sql.cast(notes, sql.Text) != "[]" for notes in (Record.unreadable, Record.reviews)]
        tests = sql.select(api.GradeCell.__table__.c.id).where(
            api.GradeCell.__table__.c.cell_type == "code"
        )
        unmarked = sql.exists().where(
            GRADE.c.notebook_id == NOTEBOOK.c.id,
            GRADE.c.auto_score.is_(None) & GRADE.c.manual_score.is_(None),
            GRADE.c.cell_id.in_(tests) | noted[0],
        )
        cleared = query.join(Record, whose).where(sql.or_(*noted), unmarked)
        others = set(self._db.execute(cleared).tuples()) - found
        waiting = defaultdict(list)
        for assignment, id_ in sorted(found | {r for r in others if self.review(r[1]).is_open}):
            waiting[assignment].append(id_)
        return waiting

    def untimed(self, assignment: str) -> int:
        """How many need review because their penalty needs a time, which no marker can give."""
        penalties, submission = (
            Penalties(self._db, self._course, assignment),
            api.SubmittedAssignment,
        )
        query = sql.select(submission, Record).where(
            Record.assignment == assignment,
            Record.status == REVIEW,
            submission.assignment.has(name=assignment),
            submission.student_id == Record.student_id,
            submission.timestamp.is_(None),
        )
        return sum(penalties.is_unsettled(*row) for row in self._db.execute(query))

    def review(self, submission_id: str) -> Review:
        if not (submission := self._db.get(api.SubmittedAssignment, submission_id)):
            raise Conflict("That submission is no longer in the gradebook.")
        name, student = submission.assignment.name, submission.student
        record = record_of(self._db, name, student.id)
        penalties = Penalties(self._db, self._course, name)
        entries = Entries(self._db, submission.assignment_id, student.id)
        standing = standing_of(
            student, submission, entries, record, penalties, is_stale=False, ticks={}
        )
        flagged = any(notebook.flagged for notebook in submission.notebooks)
        is_open = flagged or not has_mark(record, submission, entries)
        remark = self._db.get(Remark, (name, student.id, record.work))
        standing = replace(standing, remark=remark.text if remark else "")
        return Review(submission_id, name, standing, is_open, record.work)

    def settle(self, review: Review, who: str, settled: bool = True) -> None:
        self._flag(review.id, not settled)
        self.changed.add(review.assignment)
        line = Change(assignment=review.assignment, student_id=review.standing.student, who=who)
        line.why = "the review was settled" if settled else "the review was opened again"
        self._db.add(line)

    def remark(self, review: Review, text: str) -> None:
        whose = {"assignment": review.assignment, "student_id": review.standing.student}
        self._db.merge(Remark(**whose, work=review.work, text=text))

    def _flag(self, submission_id: str, flagged: bool) -> None:
        self._db.flush()
        query = sql.update(NOTEBOOK).where(NOTEBOOK.c.assignment_id == submission_id)
        self._db.execute(query.values(flagged=flagged))
        self._db.expire_all()
