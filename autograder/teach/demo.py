"""`autograder demo`: a synthetic class, made from the recorded answers, in a scratch course."""

import json
import random
import re
import shutil
from copy import deepcopy
from pathlib import Path

from nbgrader import api

from autograder.checks.exercise import NAME_VARIABLE
from autograder.notebooks.files import Files
from autograder.teach.assignment import Assignment
from autograder.teach.course import Course
from autograder.teach.gradebook import open_gradebook
from autograder.teach.mistakes import answer_cells, recorded_answers, submission
from autograder.teach.storage import write_folder

NAME_LINE = re.compile(rf"^{NAME_VARIABLE} = ", re.MULTILINE)


def make_class(original: Assignment, folder: Path, size: int) -> Assignment:
    """Copy an assignment into an empty folder, with `size` students. Touches nothing else."""
    source = folder / "source" / original.name
    shutil.copytree(original.folder, source)
    config = deepcopy(original.course.config)
    config.pop("CourseDirectory", None)
    for end in ("header", "footer"):
        if end in config.IncludeHeaderFooter:
            path = original.course.root / config.IncludeHeaderFooter[end]
            config.IncludeHeaderFooter[end] = str(path)
    if (autotests := original.course.root / "autotests.yml").exists():
        shutil.copy(autotests, folder)
    course = Course(folder, config)
    rng = random.Random(0)
    students = [f"student-{number:02d}" for number in range(1, size + 1)]
    for number, student in enumerate(students):
        files = submission(original, _answers(original, student, rng))
        write_folder(course.path("submitted", original.name, student), _mishap(files, number))
    with open_gradebook(course) as db:
        db.add_all(api.Student(id=student) for student in students)
        db.commit()
    return Assignment(course, original.name)


def _answers(
    assignment: Assignment, student: str, rng: random.Random
) -> dict[tuple[str, str], str | None]:
    recorded = recorded_answers(assignment)
    stubs = {(t.name, s.grade_id): s.shown for t in assignment.templates for s in t.slots}
    skill = rng.uniform(0.4, 1.1)
    answers: dict[tuple[str, str], str | None] = {}
    for place in answer_cells(assignment):
        right = rng.random() < skill
        fitting = [
            a for a in recorded if (a.notebook, a.cell) == place and (a.hint is None) == right
        ]
        if NAME_LINE.search(stubs[place]):
            answers[place] = f'{NAME_VARIABLE} = "{student}"'
        elif not right and (not fitting or rng.random() < 0.15):
            answers[place] = None
        elif fitting and (not right or rng.random() < 0.5):
            answers[place] = rng.choice(fitting).code
    return answers


def _mishap(files: Files, number: int) -> Files:
    """A few notebooks arrive damaged, as in any class."""
    name, data = next(iter(files.items()))
    rest = {other: files[other] for other in files if other != name}
    if number == 6:
        return rest | {name.replace(".ipynb", " (1).ipynb"): data}
    if number == 13:
        notebook = json.loads(data)
        for cell in notebook["cells"]:
            cell["metadata"] = {}
            cell.pop("id", None)
        return rest | {name: json.dumps(notebook).encode()}
    return rest | {name: data[: len(data) // 2]} if number == 22 else files
