"""Each student's feedback page, made from the gradebook and the executed notebook alone."""

import json
from dataclasses import dataclass
from typing import Any

import jinja2
from markupsafe import Markup

from autograder.checks.outcome import Outcome, error_name
from autograder.notebooks.cells import dig
from autograder.notebooks.files import PAPERWORK
from autograder.prose import MATHS_STYLE
from autograder.prose.outputs import output_html
from autograder.teach.course import Course
from autograder.teach.gradebook.standing import Standing, is_unmarked, score_of
from autograder.teach.storage import write_file

PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader("autograder.teach.reports"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
    auto_reload=False,
)
PAGES.filters["number"] = lambda value: f"{round(value, 2):g}"
PAGES.filters["error_name"] = error_name
# The markup in an executed notebook was sanitised when that was written.
PAGES.filters["output"] = lambda output: Markup(output_html(output, lambda _, html: html))
PAGES.globals["maths_style"] = Markup(MATHS_STYLE)


@dataclass(frozen=True)
class Question:
    name: str
    score: float | None
    points: float | None  # None for a comment on an answer that a test marks
    outcome: Outcome | None
    by_hand: bool
    comment: str


def executed(course: Course, assignment: str, student: str, name: str, stamp: str) -> Any:
    """The executed notebook, if it is the one that the recorded marks came from."""
    try:
        path = course.path("autograded", assignment, student) / f"{name}.ipynb"
        notebook = json.loads(path.read_bytes())
    except OSError, ValueError:
        return None
    return notebook if stamp and dig(notebook, "metadata", "graded") == stamp else None


def write_feedback(course: Course, assignment: Any, everyone: list[Standing]) -> None:
    for standing in everyone:
        if standing.submission and standing.record.outcomes:
            _write_pages(course, assignment, standing)


def _write_pages(course: Course, assignment: Any, standing: Standing) -> None:
    record, student = standing.record, standing.student.id
    folder = course.path("feedback", assignment.name, student)
    for submitted in standing.submission.notebooks:
        name = submitted.notebook.name
        notebook = executed(course, assignment.name, student, name, record.stamp) or {"cells": []}
        page = PAGES.get_template("feedback.html").render(
            title=assignment.name
            if len(assignment.notebooks) == 1
            else f"{assignment.name}: {name}",
            standing=standing,
            several=len(assignment.notebooks) > 1,
            out_of=sum(notebook.max_score for notebook in assignment.notebooks),
            questions=_questions(submitted, record.outcomes.get(name, {}), notebook["cells"]),
            cells=[cell for cell in notebook["cells"] if "feedback" in cell["metadata"]],
        )
        write_file(folder / f"{name}.html", page.encode(errors="replace"))
    for paper in PAPERWORK:  # for `nbgrader release_feedback`
        path = course.path("autograded", assignment.name, student) / paper
        if path.is_file():
            write_file(folder / paper, path.read_bytes())


def _questions(submitted: Any, outcomes: dict[str, Any], cells: list[Any]) -> list[Question]:
    grades = {grade.cell.name: grade for grade in submitted.grades}
    comments = {c.cell.name: c.manual_comment for c in submitted.comments if c.manual_comment}
    order = [dig(cell, "metadata", "nbgrader", "grade_id") for cell in cells]
    questions = []
    for name in dict.fromkeys([*order, *sorted(grades), *sorted(comments)]):
        grade, comment = grades.get(name), comments.get(name, "")
        outcome = Outcome(**outcomes[name]) if name in outcomes else None
        if grade:
            score = None if is_unmarked(grade) else score_of(grade)
            by_hand = grade.manual_score is not None
            questions.append(Question(name, score, grade.cell.max_score, outcome, by_hand, comment))
        elif comment:
            questions.append(Question(name, None, None, None, True, comment))
    return questions
