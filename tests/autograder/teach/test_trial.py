"""The instructor's own solution is graded first, and settles what a student's marks mean."""

import json
import re
import shutil

import pytest
from helpers import (
    ROOT,
    answer,
    cell,
    exported,
    find,
    graded,
    grades,
    hand_in,
    notebook,
    run,
    write,
)
from instructor import regrade, table

from autograder.errors import Refusal
from autograder.teach.course import Course
from autograder.teach.source.assignment import Assignment
from autograder.teach.source.mistakes import name_answers, submission

pytestmark = pytest.mark.slow


def set_up(course, solution, tests, **students):
    cells = [graded(f"t{n}", 2, test) for n, test in enumerate(tests)]
    book = notebook(cell("import os, numpy as np"), answer("f", "def f():", solution), *cells)
    write(course / "source/ps/ps.ipynb", book)
    for student, body in students.items():
        find(book, "f")["source"] = f"def f():\n    {body}"
        hand_in(course, student, book)


def test_a_last_number_is_partial_credit_only_if_the_solution_shows_it(tmp_path):
    expected = {
        "np.float64(0.02) + f()": 2,
        "import sympy; sympy.Rational(1, 50) * f()": 2,
        "assert f()\n0.02 * f()": 2,
        "99 * f()": 2,
        "np.float64(2 * f())": 0.5,
        "np.array(2 * (f() == 1))": 0,
        "np.int64(1 + (f() == 1))": 1,
        "1.5 * f()": 0.375,
        "2 if f() == 1 else 99": 2,
    }
    set_up(tmp_path, "return 1", expected, a="return 0.25")
    regrade(tmp_path)
    assert [grades(tmp_path)["a", "ps", f"t{n}"][0] for n in range(9)] == [*expected.values()]
    assert table(tmp_path)["a"][2] == "Test `t8` ended in a number outside 0 to 2, and got all."


def test_a_number_that_could_be_either_goes_to_a_person(tmp_path):
    tests = ["assert f() > 1\nnp.float64(f())", "0.1 * f()", "2 if f() == 9 else 0"]
    set_up(tmp_path, "return 2", tests, a="return 1.5", b="return 2")
    assert "Your own solution fails t2," in regrade(tmp_path)
    assert "`t0` ended in a number that may not be" in table(tmp_path)["a"][2]
    marks = [[grades(tmp_path)[who, "ps", f"t{n}"][0] for n in range(3)] for who in "ab"]
    assert marks == [[1.5, None, None], [2, 2, None]]


def test_one_stub_in_the_source_leaves_the_other_tests_measured(tmp_path):
    set_up(tmp_path, "return 1", ["np.float64(0.02 * f())"], a="return 1")
    book = json.loads((tmp_path / "source/ps/ps.ipynb").read_bytes())
    book["cells"].append(cell("raise NotImplementedError", "extra", solution=True) | {"id": "x"})
    write(tmp_path / "source/ps/ps.ipynb", book)
    regrade(tmp_path)
    assert table(tmp_path)["a"][:2] == ("2.0", "graded")


def test_without_a_solution_a_numpy_number_is_flagged(tmp_path):
    set_up(tmp_path, "raise NotImplementedError", ["np.float64(f())"], a="return 0")
    regrade(tmp_path)
    assert table(tmp_path)["a"][:2] == ("0.0", "needs review")


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("~/shared/x.csv", '["~/shared/x.csv"]'),
        ("../../../data/x.csv", '["data/x.csv"]'),
        ("HOME/shared/x.csv", '["~/shared/x.csv"]'),
    ],
)
def test_the_line_of_config_that_is_suggested_works(tmp_path, monkeypatch, path, line):
    monkeypatch.setenv("HOME", str(tmp_path))
    course, path = tmp_path / "course", path.replace("HOME", str(tmp_path))
    files = [write(folder / "x.csv", "7") for folder in (tmp_path / "shared", course / "data")]
    code = f"return str(np.loadtxt(os.path.expanduser({path!r}), int))"
    set_up(course, code, ["assert f() == '7'"], a=code, b="return '8'")
    with pytest.raises(Refusal, match=re.escape(f"c.Autograder.readable = {line}")) as refusal:
        regrade(course)
    assert grades(course) == {}
    write(course / "nbgrader_config.py", str(refusal.value).rpartition(": ")[2])
    regrade(course)
    assert table(course) == {"a": ("2.0", "graded", ""), "b": ("0.0", "graded", "")}
    for file in files:
        write(file, "changed")
    assert "2 marked now" in regrade(course)


def test_a_score_that_a_refusal_has_lowered_is_no_standard(tmp_path):
    write(tmp_path / "data/x.csv", "7")
    set_up(tmp_path, "return os.path.exists('../../../data/x.csv')", ["2 * f()"], a="return 0")
    with pytest.raises(Refusal, match=re.escape('readable = ["data/x.csv"]')):
        regrade(tmp_path)


def test_a_solution_past_a_limit_is_told_the_setting(tmp_path):
    set_up(tmp_path, "import time; time.sleep(9)", ["f()"], a="pass")
    with pytest.raises(Refusal, match=r"c\.Autograder\.timeout = 0\.8"):
        regrade(tmp_path, seconds=0.2)


def test_a_test_that_the_solution_fails_gives_nobody_a_zero(tmp_path):
    set_up(tmp_path, "return 1", ["assert f() == 2"], a="return 1", b="return 2")
    assert regrade(tmp_path).count("Your own solution fails t0") == 1
    assert [row[:2] for row in table(tmp_path).values()] == [
        ("", "needs review"),
        ("2.0", "graded"),
    ]


def test_what_the_solution_survives_is_no_cause_for_review(tmp_path):
    probe = "import socket\ntry: socket.socket()\nexcept OSError: assert f() == 1"
    set_up(tmp_path, "return 1", [probe], a="return 0")
    regrade(tmp_path)
    assert table(tmp_path)["a"] == ("0.0", "graded", "")


def test_a_change_to_what_the_tests_import_means_a_regrade(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path / "lib")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "lib"), prepend=":")
    write(tmp_path / "lib/outer_kit/__init__.py", "from reference_model import ONE")
    write(tmp_path / "lib/reference_model/__init__.py", "ONE = 1")
    course = tmp_path / "course"
    set_up(course, "return 1", ["from checks import check\ncheck('f', points=2)"], a="return 1")
    checks = "import outer_kit\nfrom autograder.checks import Checks\ncheck = Checks()\ncheck.function('f', lambda: outer_kit.ONE).cases('any', ())"
    write(course / "source/ps/checks.py", checks)
    regrade(course)
    assert "0 marked now" in regrade(course)
    write(tmp_path / "lib/reference_model/__init__.py", "ONE = 1.0")
    assert "1 marked now" in regrade(course)


def test_names_and_pieces_that_are_not_the_students_own(tmp_path):
    unit = "04-state-machines"
    shutil.copytree(ROOT / "assignments/source" / unit, tmp_path / "source" / unit)
    assignment = Assignment(Course(tmp_path), unit)
    named, rules = name_answers(assignment, "Synthetic One"), (unit, "memory_rules")
    borrow = "from course.exercises.robots import check\n{}, = check.pieces('memory_rules')"
    students = {
        "own": named,
        "sample": {},
        "nameless": name_answers(assignment, ""),
        "pieces": named | {rules: borrow.format("memory_rules")},
        "disguised": named | {rules: borrow.format("x") + "\nmemory_rules = x + ' '"},
        "imported": named
        | {rules: "from course.agents.robots import STATE_MACHINE_RULES as memory_rules"},
    }
    for student, answers in students.items():
        book = submission(assignment, answers)[f"{unit}.ipynb"]
        hand_in(tmp_path, student, book, f"{unit}.ipynb", unit)
    run("autograder", "grade", unit, cwd=tmp_path)
    found, marks = exported(tmp_path), grades(tmp_path)
    assert found["own"]["status"] == "graded"
    assert "sample name" in found["sample"]["note"] and "no name" in found["nameless"]["note"]
    earned = {student: marks[student, unit, "check_memory_rules"][0] for student in students}
    assert earned["own"] > 0 == earned["pieces"] == earned["disguised"] == earned["imported"]
