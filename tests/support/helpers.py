"""Builds small courses, and runs commands on them as a user would."""

import csv
import io
import json
import os
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from copy import deepcopy
from pathlib import Path

import forked

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests/fixtures"
BIN = Path(sys.executable).parent
PATIENCE = 120  # seconds to wait for what should come at once, since the machine may be busy
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def environment(activated=False):
    return os.environ | {"PATH": os.pathsep.join([str(BIN)] * activated + [os.defpath])}


def outcome(program, *arguments, cwd=None, env=None):
    """A command given by name is forked, which is quick. One given by path starts from nothing.

    Our commands run with the environment not activated; nbgrader's need it to be.
    """
    command = [BIN / program, *map(str, arguments)]
    env = environment(activated=program == "nbgrader") | (env or {})
    if program in ("course", "autograder", "nbgrader"):
        return forked.run(command, cwd, env)
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)


def run(*command, cwd=None, ok=True, env=None):
    """What a command printed, or with `ok=False` its complaint."""
    done = outcome(*command, cwd=cwd, env=env)
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    assert "Traceback" not in done.stderr or command[0] == "nbgrader", done.stderr
    return done.stdout if ok else done.stderr


def cell(source, name=None, kind="code", **flags):
    made = {"cell_type": kind, "source": source, "metadata": {}}
    if kind == "code":
        made |= {"outputs": [], "execution_count": None}
    if name:
        plain = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        made["metadata"]["nbgrader"] = plain | {"grade_id": name} | flags
    return made


def text(source):
    return cell(source, kind="markdown")


def answer(name, head, body):
    source = f"{head}\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"
    return cell(source, name, solution=True)


def graded(name, points, shown, hidden=None):
    secret = f"\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS" if hidden else ""
    return cell(shown + secret, name, grade=True, locked=True, points=points)


def notebook(*cells):
    numbered = [{"id": f"id{number}x"} | made for number, made in enumerate(deepcopy(cells))]
    return {"cells": numbered, "metadata": deepcopy(KERNEL), "nbformat": 4, "nbformat_minor": 5}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    content = json.dumps(content) if isinstance(content, dict) else content
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def grade_id(made):
    return made["metadata"].get("nbgrader", {}).get("grade_id")


def index(book, name):
    return [grade_id(made) for made in book["cells"]].index(name)


def find(book, name):
    return book["cells"][index(book, name)]


def insert(book, after, *sources):
    """Add the student's own cells below the cell with that grade id."""
    position = index(book, after) + 1
    book["cells"][position:position] = [
        cell(source) | {"id": f"new{position}-{n}x"} for n, source in enumerate(sources)
    ]
    return book


def strip(book):
    for made in book["cells"]:
        made["metadata"] = {}
        made.pop("id", None)
    book["metadata"] = {}
    return book


def exported(course, *assignment):
    run("autograder", "export", *assignment, "--out", "ours.csv", cwd=course)
    return rows(course / "ours.csv")


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def sql(course, statement, *values):
    with closing(sqlite3.connect(course / "gradebook.db")) as db, db:
        return db.execute(statement, values).fetchall()


def grades(course):
    """(student, notebook, cell) → (automatic score, manual score), read past our own code."""
    found = sql(
        course,
        """SELECT a.student_id, n.name, c.name, g.auto_score, g.manual_score FROM grade g
        JOIN base_cell c ON c.id = g.cell_id JOIN notebook n ON n.id = c.notebook_id
        JOIN submitted_notebook s ON s.id = g.notebook_id
        JOIN submitted_assignment a ON a.id = s.assignment_id""",
    )
    return {row[:3]: row[3:] for row in found}


# A plain nbgrader assignment: 1 + 2 + 4 points by test, so that a total names the tests passed.
PLAIN = notebook(
    text("# Problem set\n\nAnswer each question in the cell below it, and run the tests."),
    cell("import numpy as np\nfrom numpy.testing import assert_allclose", "setup", locked=True),
    cell("SCALE = 10"),
    text("## 1. Double a number"),
    answer("double", "def double(x):", "return 2 * x"),
    graded("test_double", 1, "assert double(2) == 4", "assert double(31337) == 62674"),
    text("## 2. Scale a list by SCALE"),
    answer("scale", "def scale(xs):", "return [SCALE * x for x in xs]"),
    graded("test_scale", 2, "assert_allclose(scale([1, 2]), [10, 20])\nassert len(scale([])) == 0"),
    text("## 3. Count the lines of a file"),
    answer("lines", "def lines(text):", "return len(text.split())"),
    graded("test_lines", 4, "with open('data.txt') as f:\n    assert lines(f.read()) == 3"),
    text("## 4. Explain why doubling is linear"),
    cell("Because it is.", "why", "markdown", grade=True, solution=True, points=3),
)
RIGHT = {
    "double": "def double(x):\n    return x + x",
    "scale": "def scale(xs):\n    return np.array(xs) * SCALE",
    "lines": "def lines(text):\n    return text.count('\\n')",
    "why": "It distributes over sums.",
}


def plain_course(root):
    write(root / "source/ps/ps.ipynb", PLAIN)
    write(root / "source/ps/data.txt", "a\nb\nc\n")
    return root


def solved(**answers):
    """The student copy of PLAIN, answered rightly but for `answers`."""
    book = deepcopy(PLAIN)
    find(book, "test_double")["source"] = "assert double(2) == 4"
    for name, source in (RIGHT | answers).items():
        find(book, name)["source"] = source
    return book


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, json.dumps(content) if isinstance(content, dict) else content)
    return data.getvalue()


def hand_in(course, student, book, name="ps.ipynb", assignment="ps"):
    return write(course / "submitted" / student / assignment / name, book)
