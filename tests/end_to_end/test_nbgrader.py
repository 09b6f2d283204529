"""Other people's courses, with stock nbgrader as the judge of our marks."""

import json
import shutil
from pathlib import Path

import nbgrader
import pytest
from helpers import (
    answer,
    cell,
    exported,
    find,
    graded,
    grades,
    hand_in,
    notebook,
    rows,
    run,
    solved,
    sql,
    text,
    write,
)
from servers import formgrader, get

PACKAGE = Path(nbgrader.__file__).parent
GUIDE, FILES = PACKAGE / "docs/source/user_guide", PACKAGE / "tests/apps/files"


def both(course, assignment):
    """Grade copies of a course with each grader, and require the same marks."""
    stock = shutil.copytree(course, course.with_name("stock"))
    run("nbgrader", "autograde", assignment, cwd=stock)
    run("autograder", "grade", assignment, cwd=course)
    assert grades(course) == grades(stock)
    return exported(course, assignment)


def test_the_user_guide_through_export_and_formgrader(tmp_path):
    course = tmp_path / "course"
    for folder in ("source", "submitted"):
        shutil.copytree(GUIDE / folder, course / folder)
    config = (
        "from autograder.teach.hooks import configure\nc = get_config()\nconfigure(c, __file__)"
    )
    write(course / "nbgrader_config.py", config)
    run("autograder", "grade", "ps1", cwd=course)  # with no gradebook, and no alembic on the PATH
    run("nbgrader", "export", cwd=course)
    run("nbgrader", "db", "upgrade", cwd=course)
    run("nbgrader", "generate_feedback", "ps1", "--force", cwd=course)
    expected = {"bitdiddle": (1.5, 13), "hacker": (3.0, 13)}
    for table in (exported(course), rows(course / "grades.csv")):
        assert {k: (float(r["score"]), float(r["max_score"])) for k, r in table.items()} == expected
    assert {row["status"] for row in exported(course).values()} == {"graded"}

    sql(course, "UPDATE student SET first_name = '<script>first()</script>', last_name = 'x'")
    with formgrader(course) as address:
        listed = json.loads(get(address("api/submissions/ps1")))
        assert {s["student"]: (s["score"], s["max_score"]) for s in listed} == expected
        assert all(submission["autograded"] for submission in listed)
        first = json.loads(get(address("api/submitted_notebooks/ps1/problem1")))[0]
        page = get(address(f"submissions/{first['id']}/"))
        assert 'id="correct_squares"' in page
        assert "<script>first" not in page and "first()" in page


def test_nbgraders_own_test_notebooks(tmp_path):
    course = tmp_path / "course"
    write(course / "source/ps/p1.ipynb", (FILES / "submitted-unchanged.ipynb").read_bytes())
    run("nbgrader", "generate_assignment", "ps", cwd=course)
    for path in FILES.glob("submitted-*.ipynb"):
        hand_in(course, path.stem, path.read_bytes(), "p1.ipynb")
    table = both(course, "ps")
    assert (table["submitted-unchanged"]["score"], table["submitted-changed"]["score"]) == (
        "1.0",
        "2.0",
    )


def test_autotest_with_a_header(tmp_path):
    course = tmp_path / "course"
    for name in ("simple", "hashed", "hidden", "multi"):
        write(course / f"source/ps/{name}.ipynb", (FILES / f"autotest-{name}.ipynb").read_bytes())
        changed = "changed-wrong" if name == "hidden" else "changed"
        for student, form in [("blank", "unchanged"), ("tried", changed)]:
            hand_in(
                course,
                student,
                (FILES / f"autotest-{name}-{form}.ipynb").read_bytes(),
                f"{name}.ipynb",
            )
    shutil.copy(FILES / "autotests.yml", course)
    shutil.copy(GUIDE / "source/header.ipynb", course)
    write(
        course / "nbgrader_config.py",
        "c = get_config()\nc.IncludeHeaderFooter.header = 'header.ipynb'",
    )
    run("nbgrader", "generate_assignment", "ps", cwd=course)
    assert float(both(course, "ps")["tried"]["score"]) > 0
    assert "0 marked now" in run("autograder", "grade", "ps", cwd=course)


def test_a_course_with_everything_in_it(tmp_path):
    course = tmp_path / "my course"
    first = notebook(
        cell("import matplotlib.pyplot as plt\nimport helper", "setup", locked=True),
        answer("draw", "def draw():", "plt.plot(helper.load()); plt.title('Data')"),
        graded("plot", 1, "draw()\nassert plt.gca().get_title() == 'Data'"),
        graded("closed", 1, "assert not plt.get_fignums()"),
        answer("total", "def total():", "return sum(helper.load())"),
        graded("scipy", 1, "from scipy import stats\nassert stats.tmean([total()]) == 6"),
        graded("partial", 4, "total() / 2"),
        graded("silenced", 1, "total() / 100;"),
        graded("text", 1, "'0.5'"),
        graded(
            "deleting",
            1,
            "kept = helper\ndel helper\ntry:\n    total()\nexcept NameError:\n    pass\nelse:\n    raise AssertionError\nfinally:\n    helper = kept",
        ),
        graded(
            "mocking",
            1,
            "from unittest.mock import ANY, patch\nwith patch('builtins.sum', return_value=9):\n    assert [total(), 1] == [9, ANY]",
        ),
        graded(
            "environment",
            1,
            "import os\nassert os.environ['NBGRADER_EXECUTION'] == 'autograde'\nopen('made.txt', 'w').close()",
        ),
        text("Discuss.")
        | {"metadata": cell("", "task", task=True, locked=True, points=2)["metadata"]},
    )
    second = notebook(
        answer("own", "def own():", "return 1"),
        graded("later", 1, "import mine\nassert own() == mine.ONE\nopen('made.txt').close()"),
    )
    write(course / "source/week 1/part one.ipynb", first)
    write(course / "source/week 1/part two.ipynb", second)
    write(
        course / "source/week 1/helper.py",
        "def load(): return [int(x) for x in open('data/n.txt')]",
    )
    write(course / "source/week 1/mine.py", "ONE = None")
    write(course / "source/week 1/data/n.txt", "1\n2\n3")
    config = "c = get_config()\nc.Autograde.exclude_overwriting = {'week 1': ['mine.py']}\nc.LateSubmissionPlugin.penalty_method = 'zero'\nc.CourseDirectory.submitted_directory = 'in'"
    write(course / "nbgrader_config.py", config)
    run("nbgrader", "generate_assignment", "week 1", cwd=course)
    run(
        "nbgrader",
        "db",
        "assignment",
        "add",
        "week 1",
        "--duedate=2030-01-01 12:00:00 UTC",
        cwd=course,
    )
    for student, total, hour in [("on time", "sum(helper.load())", 11), ("late", "6", 13)]:
        folder = shutil.copytree(course / "release/week 1", course / "in" / student / "week 1")
        one, two = (json.loads((folder / f"part {n}.ipynb").read_bytes()) for n in ("one", "two"))
        find(one, "draw")["source"] = "def draw():\n    plt.plot(helper.load()); plt.title('Data')"
        find(one, "total")["source"] = f"def total():\n    return {total}"
        find(two, "own")["source"] = "def own(): return 1"
        for name, content in {
            "part one.ipynb": one,
            "part two.ipynb": two,
            "mine.py": "ONE = 1",
            "helper.py": "",
            "timestamp.txt": f"2030-01-01 {hour}:00:00 UTC",
        }.items():
            write(folder / name, content)
    table = both(course, "week 1")
    assert [(r["raw_score"], r["score"], r["status"]) for r in table.values()] == [
        ("10.0", "0.0", "graded"),
        ("12.0", "12.0", "graded"),
    ]


@pytest.mark.parametrize("version", [0, 1, 2])
def test_old_metadata_schemas(grader_for, tmp_path, version):
    old = (FILES / f"test-v{version}.ipynb").read_bytes()
    write(tmp_path / "source/ps/ps.ipynb", old)
    upgraded = write(tmp_path / "new/ps.ipynb", old)
    run("nbgrader", "update", upgraded, cwd=tmp_path)
    flags = [c["metadata"].get("nbgrader", {}) for c in json.loads(upgraded.read_bytes())["cells"]]
    tests = {f["grade_id"]: f["points"] for f in flags if f.get("grade") and not f["solution"]}
    assert tests
    assert {k: mark.score for k, mark in grader_for(tmp_path)(old).marks.items()} == tests


def test_another_languages_course_is_refused(tmp_path):
    kernel = {"kernelspec": {"name": "ir", "display_name": "R", "language": "R"}}
    write(tmp_path / "source/ps/ps.ipynb", solved() | {"metadata": kernel})
    assert "only Python" in run("autograder", "grade", "ps", cwd=tmp_path, ok=False)
