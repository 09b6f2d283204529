"""Each student's feedback page, made from the gradebook and the executed notebook alone."""

import json
from typing import Any

import jinja2
from markupsafe import Markup

from autograder.checks.outcome import error_name
from autograder.notebooks.cells import dig
from autograder.notebooks.files import PAPERWORK
from autograder.prose import MATHS_STYLE
from autograder.prose.outputs import output_html
from autograder.teach.course import Course
from autograder.teach.gradebook.standing import Results, Standing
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


def executed(course: Course, assignment: str, student: str, name: str, stamp: str) -> Any:
    """The executed notebook, if it is the one that the recorded marks came from."""
    try:
        path = course.path("autograded", assignment, student) / f"{name}.ipynb"
        notebook = json.loads(path.read_bytes())
    except OSError, ValueError:
        return None
    return notebook if stamp and dig(notebook, "metadata", "graded") == stamp else None


def write_feedback(course: Course, results: Results) -> None:
    for standing in results.everyone:
        if standing.is_ours:
            _write_pages(course, results, standing)


def _write_pages(course: Course, results: Results, standing: Standing) -> None:
    assignment, student, several = results.assignment, standing.student, len(standing.notebooks) > 1
    folder = course.path("feedback", assignment, student)
    for name, questions in standing.notebooks.items():
        cells = dig(executed(course, assignment, student, name, standing.stamp), "cells") or []
        order = [dig(cell, "metadata", "nbgrader", "grade_id") for cell in cells]
        page = PAGES.get_template("feedback.html").render(
            title=f"{assignment}: {name}" if several else assignment,
            standing=standing,
            several=several,
            out_of=results.out_of,
            questions=[questions[q] for q in dict.fromkeys([*order, *questions]) if q in questions],
            cells=[cell for cell in cells if "feedback" in cell["metadata"]],
        )
        write_file(folder / f"{name}.html", page.encode(errors="replace"))
    for paper in PAPERWORK:  # for `nbgrader release_feedback`
        path = course.path("autograded", assignment, student) / paper
        if path.is_file():
            write_file(folder / paper, path.read_bytes())
