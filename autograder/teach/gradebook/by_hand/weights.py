"""Marks by hand whose question has since been given another maximum.

Only a person knows whether the question is now worth more or asks for more. That is one decision
for the whole question. Until it is made, no such mark is final, unless it is given afresh.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import sqlalchemy as sql
from nbgrader import api
from sqlalchemy.orm import Session

from autograder.teach.gradebook.by_hand.marking import GRADE, NOTEBOOK, SUBMISSION
from autograder.teach.gradebook.by_hand.rubric import Entry, Rubric
from autograder.teach.gradebook.by_hand.tables import HandMark, Reweighted
from autograder.teach.gradebook.standing import GRADED, REVIEW, Standing
from autograder.teach.gradebook.tables import SetAside

CELL = api.BaseCell.__table__
WAITING = (
    sql.select(Reweighted.grade_id, Reweighted.out_of, SUBMISSION.c.student_id, CELL.c.name)
    .select_from(Reweighted)
    .join(GRADE, (GRADE.c.id == Reweighted.grade_id) & (GRADE.c.manual_score == Reweighted.score))
    .join(CELL, CELL.c.id == GRADE.c.cell_id)
    .join(NOTEBOOK, NOTEBOOK.c.id == GRADE.c.notebook_id)
    .join(SUBMISSION, SUBMISSION.c.id == NOTEBOOK.c.assignment_id)
    .outerjoin(HandMark, HandMark.grade_id == GRADE.c.id)
    .where(HandMark.at.is_not_distinct_from(Reweighted.at))
)


class Weighing(NamedTuple):
    """All of one question that the decision changes."""

    rubric: Rubric
    marked: list[Entry]
    waiting: dict[str, float]  # by the ids of those marks that wait: what each is out of

    def decided(self, scale: bool) -> Weighing:
        """Scaled, a mark keeps its share. Otherwise it keeps its points, up to the maximum."""
        points = self.rubric.out_of
        factors = {id_: points / old if scale and old else 1 for id_, old in self.waiting.items()}
        # Only the formgrader can have given a mark since the rubric was last in use.
        first = min((e for e in self.marked if e.id in factors), key=lambda e: not e.mark.ticked)
        items = (i._replace(points=i.points * factors[first.id]) for i in self.rubric.items)
        rubric = Rubric(points, tuple(items))

        def moved(entry: Entry) -> Entry:
            score = round(min((entry.score or 0.0) * factors.get(entry.id, 1), points), 6)
            adjustment = round(score - rubric.worth(entry.mark.ticked), 6)
            return entry._replace(mark=entry.mark._replace(adjustment=adjustment), score=score)

        return Weighing(rubric, list(map(moved, self.marked)), {})


def waiting(db: Session, cell_id: str) -> dict[str, float]:
    rows = db.execute(WAITING.where(GRADE.c.cell_id == cell_id))
    return {row.grade_id: row.out_of for row in rows}


def set_waiting(db: Session, cell_id: str, out_of: dict[str, float]) -> None:
    ids = sql.select(GRADE.c.id).where(GRADE.c.cell_id == cell_id)
    db.execute(sql.delete(Reweighted).where(Reweighted.grade_id.in_(ids)))
    rows = ids.add_columns(GRADE.c.manual_score, HandMark.at)
    db.add_all(
        Reweighted(grade_id=id_, score=score, out_of=out_of[id_], at=at)
        for id_, score, at in db.execute(rows.outerjoin(HandMark, HandMark.grade_id == GRADE.c.id))
        if id_ in out_of
    )


def stop_waiting(db: Session, grade_id: str) -> float | None:
    """For a mark that is set aside, and so misses the decision. Returns what it is out of."""
    row = db.execute(WAITING.where(GRADE.c.id == grade_id)).first()
    db.execute(sql.delete(Reweighted).where(Reweighted.grade_id == grade_id))
    return row.out_of if row else None


def reweigh(db: Session, cell: Any, points: float) -> None:
    """Call before nbgrader's cell gets its new maximum. A 0 is the same out of anything."""
    earlier = waiting(db, cell.id)
    out_of = {g.id: earlier.get(g.id, cell.max_score) for g in cell.grades if g.manual_score}
    set_waiting(db, cell.id, {id_: old for id_, old in out_of.items() if old != points})
    name, place = cell.name, {"assignment": cell.assignment.name, "notebook": cell.notebook.name}
    for aside in db.query(SetAside).filter_by(**place):
        if (kept := aside.marks.get(name, {})).get("manual_score"):  # see `marks.reweighted`
            was = kept.get("out_of") or cell.max_score
            aside.marks = aside.marks | {name: kept | {"out_of": None if was == points else was}}


def doubts(db: Session, assignment_id: str) -> dict[str, list[str]]:
    """By student."""
    found = defaultdict(list)
    for row in db.execute(WAITING.where(SUBMISSION.c.assignment_id == assignment_id)):
        found[row.student_id].append(
            f"`{row.name}` was marked by hand out of {row.out_of:g}, and has been re-weighted. "
            "`autograder mark` scales or keeps all such marks at once."
        )
    return found


def in_doubt(standing: Standing, causes: Sequence[str]) -> Standing:
    if not causes or standing.status not in (GRADED, REVIEW):
        return standing
    return replace(standing, status=REVIEW, causes=[*standing.causes, *causes])
