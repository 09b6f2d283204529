"""One submitted notebook's marks and comments. One given by hand is for the work that was seen."""

from typing import TYPE_CHECKING, Any, NamedTuple

from nbgrader import api

if TYPE_CHECKING:
    from autograder.marking.submission import Marked


BY_HAND = ("manual_score", "extra_credit", "manual_comment")
type Snapshot = dict[str, dict[str, Any]]  # by cell, then by field


class Layout(NamedTuple):
    """A notebook in the gradebook, with the names of its cells by their ids."""

    id: str
    name: str
    graded: dict[str, str]
    commented: dict[str, str]

    @classmethod
    def of(cls, notebook: Any) -> Layout:
        return cls(
            notebook.id,
            notebook.name,
            {cell.id: cell.name for cell in notebook.grade_cells + notebook.task_cells},
            {cell.id: cell.name for cell in notebook.solution_cells + notebook.task_cells},
        )


class Marks:
    def __init__(self, layout: Layout, submitted: Any) -> None:
        self.layout = layout
        self.grades = _rows(layout.graded, submitted.grades, api.Grade)
        self.comments = _rows(layout.commented, submitted.comments, api.Comment)
        self.fell = False  # whether an automatic score is lower than it was

    def snapshot(self) -> Snapshot:
        found: Snapshot = {}
        for name, row, field in self._fields("auto_score", *BY_HAND):
            found.setdefault(name, {})[field] = getattr(row, field)
        return found

    def restore(self, snapshot: Snapshot) -> list[str]:
        """Take back what was given to a placeholder, and return it in words."""
        dropped = []
        for name, row, field in self._fields("auto_score", *BY_HAND):
            now, before = getattr(row, field), snapshot.get(name, {}).get(field)
            if field in BY_HAND and now not in (before, None, ""):
                dropped.append(f"{field.replace('_', ' ')} {now!r} for `{name}`")
            setattr(row, field, before)
        for name, grade in self.grades.items():  # work that changed hands keeps its rubric's ticks
            grade.id = grade.id or snapshot.get(name, {}).get("id")
        text = f"Given while there was no work to see, and no longer counted: {', '.join(dropped)}."
        return [text] if dropped else []

    def replace(self, marked: Marked, changed: set[str]) -> list[str]:
        """Replace every automatic score. Returns a note for each mark by hand that is in doubt."""
        given = {
            name for name, row, f in self._fields(*BY_HAND) if getattr(row, f) not in (None, "")
        }
        notes = {name: changed_since_marked(name) for name in sorted(given & changed)}
        for name, grade in self.grades.items():
            old, new = grade.auto_score, 0.0 if name in marked.blank else None
            if name in marked.marks:
                new = marked.marks[name].score
                self.fell |= old is not None and (new or 0) < old
                if grade.manual_score is not None and new not in (None, old, grade.manual_score):
                    told = (
                        f"`{name}` now earns {new:g}, but was given {grade.manual_score:g} by hand."
                    )
                    notes.setdefault(name, told)
            grade.auto_score = new
            if grade.manual_score is None:
                grade.needs_manual_grade = new is None
            grade.needs_manual_grade = bool(grade.needs_manual_grade or name in notes)
        for name, comment in self.comments.items():
            comment.auto_comment = "No response." if name in marked.blank else None
        return list(notes.values())

    def zeroed(self) -> list[str]:
        """Format 1 could not tell whether a 0 was given to this work or to a placeholder."""
        return [
            f"`{name}` earns {grade.auto_score:g}, but was given 0 by hand."
            for name, grade in self.grades.items()
            if grade.manual_score == 0 and grade.auto_score
        ]

    def _fields(self, *fields: str) -> list[tuple[str, Any, str]]:
        rows = [*self.grades.items(), *self.comments.items()]
        return [(name, row, field) for name, row in rows for field in fields if hasattr(row, field)]


def changed_since_marked(name: str) -> str:
    return f"The answer to `{name}` has changed since it was marked by hand."


def reweighted(snapshot: Snapshot) -> list[str]:
    """A note for each mark by hand that was set aside while its question's maximum changed."""
    return [
        f"`{name}` was marked by hand out of {kept['out_of']:g}, and has been re-weighted."
        for name, kept in snapshot.items()
        if kept.get("out_of")
    ]


def _rows(names: dict[str, str], rows: list[Any], kind: Any) -> dict[str, Any]:
    """A row for each cell, by its name. Those that are lacking are added."""
    lacking = names.keys() - {row.cell_id for row in rows}
    rows.extend(kind(cell_id=cell) for cell in names if cell in lacking)
    return {names[row.cell_id]: row for row in rows if row.cell_id in names}
