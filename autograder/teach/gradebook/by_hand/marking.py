"""Reads and writes one question's marks for a whole class, in a few statements."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sql
from nbgrader import api
from sqlalchemy.orm import Session

from autograder.teach.course import Course
from autograder.teach.gradebook.by_hand.rubric import Asked, Entry, Item, Mark, Rubric, Ticks, ticks
from autograder.teach.gradebook.by_hand.tables import HandMark, RubricItem, Scheme
from autograder.teach.gradebook.journal import Journal
from autograder.teach.gradebook.late import Penalties
from autograder.teach.gradebook.tables import Change, Record, SetAside, record_of

# The bare tables: nbgrader's classes would run several subqueries for each row.
GRADE, COMMENT = api.Grade.__table__, api.Comment.__table__
NOTEBOOK, SUBMISSION = api.SubmittedNotebook.__table__, api.SubmittedAssignment.__table__
FEW = 200  # students, which any database takes as a list of parameters
# The formgrader has not changed the mark since it was made of these items.
STANDS = sql.and_(HandMark.grade_id == GRADE.c.id, HandMark.score == GRADE.c.manual_score)


def rubric_of(db: Session, cell_id: str, out_of: float) -> Rubric:
    columns = (getattr(RubricItem, name) for name in Item._fields)
    query = sql.select(*columns).where(RubricItem.cell_id == cell_id).order_by(RubricItem.number)
    return Rubric(out_of, tuple(Item(*row) for row in db.execute(query)))


def store_rubric(db: Session, cell_id: str, items: Iterable[Item]) -> None:
    db.execute(sql.delete(RubricItem).where(RubricItem.cell_id == cell_id))
    db.add_all(RubricItem(cell_id=cell_id, **item._asdict()) for item in items)
    db.flush()


def keep_rubric(db: Session, cell_id: str) -> None:
    """From now on the rubric is the markers', and does not follow the mark scheme."""
    db.execute(sql.delete(Scheme).where(Scheme.cell_id == cell_id))


def entries_of(db: Session, asked: Asked, students: Collection[str] | None = None) -> list[Entry]:
    g, student = GRADE.c, SUBMISSION.c.student_id
    commented = (COMMENT.c.notebook_id == g.notebook_id) & (COMMENT.c.cell_id == asked.comment_id)
    query = (
        sql.select(
            *(g.id, SUBMISSION.c.id, student, Record.stamp),
            *(HandMark.ticked, HandMark.adjustment, COMMENT.c.manual_comment),
            *(g.manual_score, g.auto_score, g.extra_credit, g.needs_manual_grade),
            *(HandMark.who, HandMark.at, HandMark.blank),
        )
        .select_from(GRADE)
        .join(NOTEBOOK, NOTEBOOK.c.id == g.notebook_id)
        .join(SUBMISSION, SUBMISSION.c.id == NOTEBOOK.c.assignment_id)
        .outerjoin(COMMENT, commented)
        .outerjoin(HandMark, STANDS)
        .outerjoin(Record, (Record.assignment == asked.assignment) & (Record.student_id == student))
        .where(g.cell_id == asked.id)
    )
    if students is not None and len(students) <= FEW:
        query = query.where(student.in_(students))
    rows = db.connection().execute(query).all()
    return [_entry(*row) for row in rows if students is None or row[2] in students]


def _entry(*row: Any) -> Entry:
    id_, submission, student, stamp, ticked, adjustment, comment, score, auto = row[:9]
    extra, needs, who, at, blank = row[9:]
    numbers = tuple(map(int, ticked.split())) if ticked else ()
    mark = Mark(numbers, score if who is None else adjustment, comment or "")
    scores = score, auto, extra or 0.0, bool(needs) and score is not None
    return Entry(id_, submission, student, stamp or "", mark, *scores, who or "", at, bool(blank))


def given(entry: Entry, mark: Mark, who: str, is_blank: bool = False) -> Entry:
    now = datetime.now(UTC).replace(tzinfo=None)
    return entry._replace(mark=mark, in_doubt=False, who=who, at=now, was_blank=is_blank)


def write(
    db: Session, course: Course, asked: Asked, pairs: list[tuple[Entry, Entry]], who: str, why: str
) -> None:
    """Take each entry from the first of its pair to the second, and say so in the journal."""
    if not pairs:
        return
    journal, run = Journal(db, asked.assignment), db.connection().execute
    for student in (old.student for old, _ in pairs if old.score is not None and not old.who):
        journal.notice(student)  # the formgrader's mark, before it is replaced
    rows = [
        {
            "grade": new.id,
            "manual_score": new.score,
            "needs_manual_grade": new.in_doubt or (new.score, new.automatic) == (None, None),
        }
        for _, new in pairs
    ]
    this = sql.bindparam("grade")  # type: ignore[var-annotated]
    run(sql.update(GRADE).where(GRADE.c.id == this), rows)
    run(sql.delete(HandMark).where(HandMark.grade_id == this), rows)
    run(sql.insert(HandMark), [_hand_mark(new) for _, new in pairs])
    if comments := [
        {"grade": new.id, "manual_comment": new.mark.comment or None}
        for old, new in pairs
        if new.mark.comment != old.mark.comment
    ]:
        notebook = sql.select(GRADE.c.notebook_id).where(GRADE.c.id == this).scalar_subquery()
        where = COMMENT.c.notebook_id == notebook, COMMENT.c.cell_id == asked.comment_id
        run(sql.update(COMMENT).where(*where), comments)
    place = {"assignment": asked.assignment, "notebook": asked.notebook, "cell": asked.name}
    if changes := [
        place | {"student_id": new.student, "before": _total(old), "after": _total(new)}
        for old, new in pairs
        if old.score != new.score
    ]:
        run(sql.insert(Change).values(who=who, why=why), changes)
    keep_rubric(db, asked.id)
    _penalise(db, course, asked.assignment, {new.submission for _, new in pairs})


def rescore_set_aside(db: Session, asked: Asked, rubric: Rubric) -> None:
    """A mark on work that is away follows the rubric like any other."""
    for aside in db.query(SetAside).filter_by(assignment=asked.assignment, notebook=asked.notebook):
        kept = aside.marks.get(asked.name, {})
        made = db.get(HandMark, kept["id"]) if "id" in kept else None
        if made and made.score == kept["manual_score"] and not kept.get("out_of"):
            made.score = rubric.score(Mark(tuple(map(int, made.ticked.split())), made.adjustment))
            aside.marks = aside.marks | {asked.name: kept | {"manual_score": made.score}}


def _hand_mark(entry: Entry) -> dict[str, Any]:
    made: dict[str, Any] = {
        "ticked": " ".join(map(str, entry.mark.ticked)),
        "adjustment": entry.mark.adjustment,
    }
    made |= {"blank": entry.was_blank, "who": entry.who, "at": entry.at}
    return made | {"grade_id": entry.id, "score": entry.score}


def _total(entry: Entry) -> float | None:
    base = entry.automatic if entry.score is None else entry.score
    return None if base is None else base + entry.extra


def _penalise(db: Session, course: Course, assignment: str, submissions: set[str]) -> None:
    """A late penalty depends on the score, and `nbgrader export` takes it as it is stored."""
    late = sql.select(NOTEBOOK.c.assignment_id).where(
        NOTEBOOK.c.late_submission_penalty.is_not(None)
    )
    if ids := submissions.intersection(db.scalars(late)):
        db.expire_all()
        penalties = Penalties(db, course, assignment)
        for submission in (db.get_one(api.SubmittedAssignment, id_) for id_ in ids):
            penalties.apply(submission, record_of(db, assignment, submission.student_id))
            Journal(db, assignment).notice(submission.student_id)


def ticks_of(db: Session, assignment: Any) -> Ticks:
    """For feedback. A bare number says nothing of the items."""
    found = {}
    for cell in (c for book in assignment.notebooks for c in book.grade_cells + book.task_cells):
        if (rubric := rubric_of(db, cell.id, cell.max_score)).items:
            query = sql.select(GRADE.c.id, HandMark.blank, HandMark.ticked, HandMark.score)
            query = query.join(HandMark, STANDS).where(GRADE.c.cell_id == cell.id)
            for grade, blank, ticked, score in db.execute(query):
                if ticked or (score == 0 and not blank):  # a blank is not told the scheme
                    found[grade] = ticks(rubric, tuple(map(int, ticked.split())))
    return found
