"""Each student's state and marks, as work and tests change."""

import json

import pytest
from helpers import (
    PLAIN,
    cell,
    exported,
    find,
    graded,
    grades,
    hand_in,
    index,
    insert,
    run,
    solved,
    sql,
    write,
)
from instructor import BY_HAND, change_source, feedback, regrade, table

from autograder.teach.commands.release import release
from autograder.teach.course import Course
from autograder.teach.source.assignment import Assignment

pytestmark = pytest.mark.slow

WRONG = "def double(x):\n    return 4"


def test_every_student_has_one_state_everywhere(course):
    hand_in(course, "fine", solved())
    hand_in(course, "torn", json.dumps(solved())[:99])
    hand_in(
        course,
        "noisy",
        solved(double="import sys\ndef double(x):\n    sys.stderr.write('!')\n    return 2 * x"),
    )
    hand_in(course, "crashing", insert(solved(), "setup", *["import os; os._exit(1)"] * 9))
    (course / "submitted/linked/ps").mkdir(parents=True)
    (course / "submitted/linked/ps/ps.ipynb").symlink_to(course / "source/ps/ps.ipynb")
    run("autograder", "release", "ps", cwd=course)
    sql(course, "INSERT INTO student (id) VALUES ('absent')")
    summary = run("autograder", "grade", "ps", cwd=course)
    expected = {
        "absent": ("", "missing"),
        "crashing": ("", "needs review"),
        "fine": ("7.0", "graded"),
        "linked": ("", "unreadable"),
        "noisy": ("7.0", "needs review"),
        "torn": ("", "unreadable"),
    }
    found = exported(course)
    assert {k: (row["score"], row["status"]) for k, row in found.items()} == expected
    assert dict(sql(course, "SELECT student_id, status FROM autograder_record")) == {
        k: s for k, (_, s) in expected.items()
    }
    for student, (_, status) in expected.items():
        assert [
            status in line for line in summary.split("\n") if line.startswith(f"  {student} ")
        ] == [True]
    assert all(
        "cut short" in place for place in (summary, found["torn"]["note"], feedback(course, "torn"))
    )
    assert grades(course)["torn", "ps", "test_double"] == (None, None)

    sql(course, "UPDATE submitted_notebook SET flagged = 0")
    assert [table(course)[k][1] for k in ("noisy", "torn")] == ["graded", "unreadable"]
    regrade(course, force=True)
    assert table(course)["noisy"][1] == "graded"
    sql(course, "UPDATE grade SET manual_score = 1 WHERE auto_score IS NULL")
    sql(course, "UPDATE submitted_notebook SET flagged = 0")
    assert table(course)["torn"][:2] == ("4.0", "graded")


def test_a_resubmission_replaces_scores_and_keeps_hand_marks(course):
    hand_in(course, "a", solved())
    regrade(course)
    sql(course, BY_HAND, 2.5, "why")
    sql(
        course,
        "UPDATE comment SET manual_comment = 'Nearly.' WHERE cell_id IN (SELECT id FROM base_cell WHERE name = 'why')",
    )
    assert "0 marked now" in regrade(course)
    assert "9.5 of 10" in feedback(course) and "Nearly." in feedback(course)

    hand_in(course, "a", solved(double=WRONG))
    assert table(course)["a"][:2] == ("", "not graded")
    regrade(course)
    assert table(course)["a"] == ("8.5", "graded", "")

    hand_in(course, "a", solved(why="Something else."))
    for _ in range(2):
        regrade(course, force=True)
        assert table(course)["a"][:2] == ("9.5", "needs review")
        assert "`why` has changed" in table(course)["a"][2]

    hand_in(course, "a", b"")
    regrade(course)
    assert table(course)["a"][:2] == ("", "unreadable")
    assert grades(course)["a", "ps", "why"] == (None, 2.5)
    assert grades(course)["a", "ps", "test_lines"] == (None, None)


def test_taking_over_from_stock_nbgrader(course):
    for student in "ab":
        hand_in(course, student, solved())
    run("nbgrader", "generate_assignment", "ps", cwd=course)
    run("nbgrader", "autograde", "ps", cwd=course)
    sql(course, BY_HAND, 3, "why")
    assert table(course)["a"] == ("10.0", "graded", "")
    hand_in(course, "b", solved(why="New."))
    regrade(course)
    assert [row[:2] for row in table(course).values()] == [
        ("10.0", "graded"),
        ("10.0", "needs review"),
    ]


def test_tests_can_be_added_fixed_reweighted_and_removed(course):
    hand_in(course, "a", solved(double=WRONG))
    release(Assignment(Course(course), "ps"))
    regrade(course)
    sql(course, BY_HAND, 2, "why")

    def revise(book):
        find(book, "test_double")["source"] = "assert double(2) == 4"
        find(book, "test_scale")["metadata"]["nbgrader"]["points"] = 20
        book["cells"].append(graded("extra", 100, "assert lines('') == 0") | {"id": "extra"})

    change_source(course, revise)
    regrade(course)
    assert table(course)["a"] == ("127.0", "graded", "")
    assert (course / "release/ps/ps.ipynb").exists()

    change_source(course, lambda book: find(book, "why")["metadata"]["nbgrader"].update(points=1))
    regrade(course)
    assert "out of 3, and has been re-weighted" in table(course)["a"][2]

    change_source(course, lambda book: book["cells"].pop(index(book, "why")))
    regrade(course)
    assert table(course)["a"][:2] == ("6.0", "needs review")
    assert "manual score was 2.0" in table(course)["a"][2]


def test_one_of_several_notebooks_is_missing_or_torn(course):
    other = {"cells": [cell("x = 1", "x", solution=True), graded("t", 8, "assert x == 1")]}
    write(course / "source/ps/two.ipynb", PLAIN | other | {"nbformat_minor": 4})
    for student in "ab":
        hand_in(course, student, solved())
    hand_in(course, "b", b"{", "two.ipynb")
    regrade(course)
    assert [row[:2] for row in table(course).values()] == [
        ("7.0", "needs review"),
        ("", "unreadable"),
    ]


def test_names_survive_the_export(course):
    hand_in(course, "müller", solved())
    regrade(course)
    sql(course, "UPDATE student SET last_name = 'King, Jr.', first_name = 'A \"B\"'")
    row = exported(course)["müller"]
    assert (row["last_name"], row["first_name"], row["score"]) == ("King, Jr.", 'A "B"', "7.0")


def test_the_demo_leaves_the_course_alone(course, tmp_path):
    Course(course).secret()
    before = sorted(course.rglob("*"))
    said = run("autograder", "demo", "--students", "8", cwd=course, env={"TMPDIR": str(tmp_path)})
    assert "ps: 8 graded" in said
    assert len(list(tmp_path.glob("autograder-demo-*/feedback/*/ps/ps.html"))) == 8
    assert sorted(course.rglob("*")) == before


def test_a_late_penalty_follows_hand_marks_without_a_regrade(course):
    write(course / "nbgrader_config.py", "c.LateSubmissionPlugin.penalty_method = 'zero'")
    hand_in(course, "a", solved())
    hand_in(course, "a", "2030-01-02 00:00", "timestamp.txt")
    regrade(course)
    sql(course, "UPDATE assignment SET duedate = '2030-01-01 00:00:00.000000'")
    sql(course, BY_HAND, 3, "why")
    assert table(course)["a"][0] == "0.0"


def test_a_test_added_after_release_is_no_fault_of_the_students(course):
    book = solved(double=WRONG)
    hand_in(course, "a", book | {"cells": [*book["cells"], cell("")]})
    release(Assignment(Course(course), "ps"))
    change_source(
        course, lambda book: book["cells"].append(graded("new", 1, "lines('')") | {"id": "n"})
    )
    assert "1 graded" in regrade(course)
    assert "repaired" not in feedback(course)
