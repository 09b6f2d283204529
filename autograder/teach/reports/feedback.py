"""Each student's feedback page, made from the gradebook and the executed notebook alone."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from autograder import __version__
from autograder.notebooks.cells import dig
from autograder.notebooks.files import PAPERWORK, digest, read_files
from autograder.notebooks.titles import titles
from autograder.teach.course import Course
from autograder.teach.gradebook.standing import Results, Standing
from autograder.teach.reports.pages import PAGES
from autograder.teach.storage import write_file

SEAL = b"<!-- made from %b -->\n"
SEAL_LENGTH = len(SEAL % bytes(64))


def executed(course: Course, assignment: str, student: str, name: str, stamp: str) -> Any:
    """The executed notebook, if it is the one that the recorded marks came from."""
    return _stamped(_read(_notebook(course, assignment, student, name)), stamp)


def is_kept(course: Course, assignment: str, student: str, name: str, stamp: str) -> bool:
    """Whether `executed` would find it. The grader writes the stamp last, so that is quick."""
    data = _read(_notebook(course, assignment, student, name))
    return f'"graded": "{stamp}"}}'.encode() in data[-250:] or bool(_stamped(data, stamp))


def by_title(note: str, titles: dict[str, str]) -> str:
    """A note names a cell by its grade id, which a student never sees."""
    return re.sub(
        r"`([\w-]+)`", lambda id_: f"“{t}”" if (t := titles.get(id_[1])) else id_[0], note
    )


def write_feedback(course: Course, results: Results) -> None:
    """Afterwards, no page of ours shows a mark that does not stand."""
    current = {student: set[str]() for student in results.former}
    for standing in [*results.students, *(each for each in results.everyone if each.members)]:
        if standing.is_ours:
            _write_pages(course, results, standing)
        current[standing.student] = set(standing.notebooks)
    for student, notebooks in current.items():
        for path in course.path("feedback", results.assignment, student).glob("*.html"):
            if path.stem not in notebooks and _is_ours(path):
                path.unlink()


def _is_ours(page: Path) -> bool:
    """Every page that we have ever made has this line, but version 0.2.0's have no seal."""
    return b'<p class="quiet">Feedback for ' in _read(page)


def _write_pages(course: Course, results: Results, standing: Standing) -> None:
    """A page ends in a digest of itself and of all that it was made from, and is made only once."""
    assignment = results.assignment
    folder = course.path("feedback", assignment, standing.student)
    graded = course.path("autograded", assignment, standing.holder)
    for name in standing.notebooks:
        notebook, old = _read(graded / f"{name}.ipynb"), _read(path := folder / f"{name}.html")
        facts = ascii([__version__, _design(), assignment, results.out_of, name, standing])
        if old[-SEAL_LENGTH:] != _seal(old[:-SEAL_LENGTH], notebook, facts):
            page = _page(results, standing, name, notebook).encode(errors="replace")
            write_file(path, page + _seal(page, notebook, facts))
    for paper in PAPERWORK:  # for `nbgrader release_feedback`
        if (graded / paper).is_file():
            write_file(folder / paper, (graded / paper).read_bytes())


def _page(results: Results, standing: Standing, name: str, notebook: bytes) -> str:
    questions, several = standing.notebooks[name], len(standing.notebooks) > 1
    cells = dig(_stamped(notebook, standing.stamp), "cells") or []
    order = [dig(cell, "metadata", "nbgrader", "grade_id") for cell in cells]
    named = titles(
        c for c in cells if c["metadata"].keys() & {"feedback", "nbgrader"} != {"feedback"}
    )
    return PAGES.get_template("feedback.html").render(
        title=f"{results.assignment}: {name}" if several else results.assignment,
        standing=standing,
        several=several,
        titles=named,
        repairs=[by_title(repair, named) for repair in standing.repairs],
        out_of=results.out_of,
        questions=[questions[q] for q in dict.fromkeys([*order, *questions]) if q in questions],
        cells=[cell for cell in cells if "feedback" in cell["metadata"]],
    )


def _seal(page: bytes, notebook: bytes, facts: str) -> bytes:
    return SEAL % digest({"page": page, "notebook": notebook}, facts).encode()


@cache
def _design() -> str:
    return digest(read_files(Path(__file__).parent))


def _notebook(course: Course, assignment: str, student: str, name: str) -> Path:
    return course.path("autograded", assignment, student) / f"{name}.ipynb"


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""


def _stamped(data: bytes, stamp: str) -> Any:
    try:
        notebook = json.loads(data)
    except ValueError:
        return None
    return notebook if stamp and dig(notebook, "metadata", "graded") == stamp else None
