"""Brings the gradebook's idea of an assignment in line with its source, losing no hand mark."""

import json
from contextlib import suppress
from typing import Any

import sqlalchemy as sql
from nbgrader import api
from sqlalchemy.orm import Session

from autograder.marking.submission import answer_digests
from autograder.notebooks.cells import Unreadable
from autograder.notebooks.choose import identify
from autograder.notebooks.template import Template
from autograder.notebooks.trust import Trust
from autograder.teach.gradebook.by_hand.weights import reweigh
from autograder.teach.gradebook.connection import begin_writing
from autograder.teach.gradebook.journal import Journal, reasons
from autograder.teach.gradebook.tables import OUTDATED, Record, SetAside, record_of
from autograder.teach.source.assignment import Assignment

KINDS = {"grade": api.GradeCell, "solution": api.SolutionCell, "task": api.TaskCell}


def sync(db: Session, assignment: Assignment) -> None:
    """One transaction."""
    begin_writing(db)  # a mark by hand must not arrive between being looked for and being removed
    course_id = assignment.course.layout.course_id
    if course_id and not db.get(api.Course, course_id):
        db.add(api.Course(id=course_id))
    row = db.query(api.Assignment).filter_by(name=assignment.name).one_or_none()
    if row is None:
        db.add(row := api.Assignment(assignment.name, course_id=course_id))
    db.flush()
    submitted = sql.select(api.SubmittedAssignment.student_id).filter_by(assignment_id=row.id)
    ours = sql.select(Record.student_id).where(Record.assignment == row.name, Record.work != "")
    for student in db.scalars(submitted.except_(ours)).all():
        _adopt(db, assignment, student)
    before, journal = _questions(row.notebooks), Journal(db, row.name)
    asked = {
        (template.name, slot.grade_id, slot.points)
        for template in assignment.templates
        for slot in template.slots
        if slot.flag("grade") or slot.flag("task")
    }
    if is_rearranged := asked != before:
        scores = journal.notice()
        _follow_renaming(db, row, assignment.templates)
        scores = journal.explain(scores, lambda _: reasons.RENAMED)
    notebooks = {notebook.name: notebook for notebook in row.notebooks}
    for template in assignment.templates:
        notebook = notebooks.pop(template.name, None)
        if notebook is None:
            db.add(notebook := api.Notebook(name=template.name, assignment=row))
        notebook.kernelspec = json.dumps(template.metadata.get("kernelspec", {}))
        _sync_cells(db, notebook, template)
    for notebook in notebooks.values():
        _sync_cells(db, notebook, Template(notebook.name, [], {}, Trust(), []))
        for copy in notebook.submissions:
            db.delete(copy)
        db.delete(notebook)
    if is_rearranged:
        journal.explain(scores, lambda _: reasons.REMOVED)
        marked = Record.assignment == row.name, Record.student_id.in_(submitted)
        db.execute(sql.update(Record).where(*marked).values(stamp=OUTDATED))
    db.commit()


def _questions(notebooks: list[Any]) -> set[tuple[str, str, float]]:
    return {(n.name, c.name, c.max_score) for n in notebooks for c in n.grade_cells + n.task_cells}


def _follow_renaming(db: Session, row: Any, templates: list[Template]) -> None:
    """A notebook under a new name keeps its marks, if it has most of the old one's questions."""
    for template in templates:
        asked = {slot.grade_id for slot in template.slots}
        for notebook in row.notebooks:
            old, new, had = notebook.name, template.name, {q[1] for q in _questions([notebook])}
            taken = any(t.name == old for t in templates) or any(
                n.name == new for n in row.notebooks
            )
            if not taken and 2 * len(had & asked) > len(had):
                notebook.name = new
                aside = db.query(SetAside).filter_by(assignment=row.name, notebook=old)
                aside.update({"notebook": new})
                for record in db.query(Record).filter_by(assignment=row.name):
                    record.answers, record.outcomes = (
                        {new if name == old else name: value for name, value in table.items()}
                        for table in (record.answers, record.outcomes)
                    )


def _adopt(db: Session, assignment: Assignment, student: str) -> None:
    """Note the answers that stock nbgrader graded, to tell later whether they have changed."""
    record = record_of(db, assignment.name, student)
    if record.outcomes or record.answers:
        return
    folder = assignment.course.path("autograded", assignment.name, student)
    for template in assignment.templates:
        with suppress(OSError, Unreadable):
            name = f"{template.name}.ipynb"
            steps = identify(name, (folder / name).read_bytes(), [template]).assembly().steps
            record.answers = record.answers | {template.name: answer_digests(steps, {})}


def _sync_cells(db: Session, notebook: Any, template: Template) -> None:
    cells = {(type(cell), cell.name): cell for cell in notebook._base_cells}
    sources = {cell.name: cell for cell in notebook.source_cells}
    for slot in template.slots:
        kinds = [kind for flag, kind in KINDS.items() if slot.flag(flag)]
        for kind in kinds:
            cell = cells.pop((kind, slot.grade_id), None)
            if cell is None:
                db.add(cell := kind(name=slot.grade_id, notebook=notebook))
            if kind is not api.SolutionCell:
                if cell.max_score not in (None, slot.points):
                    reweigh(db, cell, slot.points)
                cell.max_score, cell.cell_type = slot.points, slot.type
        if (kinds or slot.is_locked) and slot.type != "raw":
            source = sources.pop(slot.grade_id, None)
            if source is None:
                db.add(source := api.SourceCell(name=slot.grade_id, notebook=notebook))
            source.cell_type, source.locked, source.source = slot.type, slot.is_locked, slot.source
            source.checksum = slot.metadata["nbgrader"].get("checksum")
    for cell in cells.values():
        _retire(db, cell)
    for source in sources.values():
        db.delete(source)


def _retire(db: Session, cell: Any) -> None:
    """Remove a cell, keeping in words whatever a person gave for it."""
    for entry in [*cell.grades, *cell.comments]:
        for field in ("manual_score", "extra_credit", "manual_comment"):
            if (value := getattr(entry, field, None)) not in (None, ""):
                what = field.replace("_", " ")
                note = f"`{cell.name}` is no longer in the assignment. Its {what} was {value!r}."
                record = _flag(db, entry, note)
                record.retired = [*record.retired, note]
        db.delete(entry)
    db.delete(cell)


def _flag(db: Session, entry: Any, note: str) -> Any:
    submission = entry.notebook.assignment
    record = record_of(db, submission.assignment.name, submission.student_id)
    record.by_hand = [*record.by_hand, note]
    for notebook in submission.notebooks:
        notebook.flagged = True
    return record
