"""What instructors do: regrade, change tests, get interrupted, release, export."""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import time
from datetime import datetime
from html.parser import HTMLParser

import psutil
import pytest
from helpers import (
    BIN,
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
    text,
    write,
)
from instructor import BY_HAND, change_source, feedback, regrade, table
from nbconvert import HTMLExporter

from autograder.errors import Refusal
from autograder.teach.commands.release import release
from autograder.teach.course import Course
from autograder.teach.source.assignment import Assignment
from autograder.teach.timestamps import read_timestamp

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
    assert "out of 3, not 1" in table(course)["a"][2]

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


def make_class(course, size):
    for n in range(size):
        hand_in(
            course,
            f"s{n:02}",
            solved(double=f"import time; time.sleep(0.1)\ndouble = lambda x: x * {1 + n % 2}"),
        )
    hand_in(course, "torn", b"{")


def snapshot(course):
    records = sql(course, "SELECT * FROM autograder_record ORDER BY student_id")
    counts = [
        sql(course, f"SELECT count(*) FROM {name}")
        for name in ("grade", "comment", "submitted_notebook", "alembic_version")
    ]
    pages = {
        p.relative_to(course): p.read_bytes()
        for step in ("feedback", "autograded")
        for p in (course / step).rglob("*.*")
    }
    return grades(course), records, counts, pages


def test_killed_at_random_moments_it_ends_with_the_same_gradebook(course, tmp_path):
    make_class(course, 24)
    Course(course).secret()
    calm = shutil.copytree(course, tmp_path / "calm")
    run("autograder", "grade", "ps", cwd=calm)
    rng, scratch = random.Random(0), tmp_path / "scratch"
    scratch.mkdir()
    partial = set()
    for attempt in range(9):
        (course / ".autograder-lock").unlink(missing_ok=True)
        done = len(list(course.glob("autograded/*")))
        with subprocess.Popen(
            [BIN / "autograder", "grade", "ps"],
            cwd=course,
            env=os.environ | {"TMPDIR": str(scratch)},
            start_new_session=True,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        ) as process:
            # The first kills land in setting up, and the others among the marks.
            while process.poll() is None and not (
                (course / ".autograder-lock").exists()
                and (attempt < 3 or len(list(course.glob("autograded/*"))) > done)
            ):
                time.sleep(0.002)
            time.sleep(rng.uniform(0, 0.15))
            if process.poll() is None:
                kill, number = rng.choice(
                    [(os.kill, 9), (os.killpg, 9), (os.killpg, signal.SIGINT)]
                )
                kill(process.pid, number)
            process.communicate()
        partial.add(done)
    assert len(partial) > 2
    run("autograder", "grade", "ps", cwd=course)
    assert snapshot(course) == snapshot(calm)
    assert not [
        p for p in psutil.process_iter(["cmdline"]) if str(scratch) in str(p.info["cmdline"])
    ]


def test_two_runs_at_once(course):
    make_class(course, 6)
    command = [BIN / "autograder", "grade", "ps"]
    runs = [subprocess.Popen(command, cwd=course, stdout=subprocess.PIPE, text=True) for _ in "12"]
    said = sorted(process.communicate()[0].split("(")[1][:8] for process in runs)
    assert said == ["0 marked", "7 marked"]


def test_a_full_disk_leaves_whole_marks_and_the_next_run_carries_on(course):
    make_class(course, 30)
    run("autograder", "release", "ps", cwd=course)
    room = (course / "gradebook.db").stat().st_size + 20_000
    full = subprocess.run(
        [BIN / "autograder", "grade", "ps"],
        cwd=course,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, -1)),
    )
    assert full.returncode == 1 and full.stderr.count("\n") == 1
    assert 0 < len(grades(course)) < 31 * 4 and len(grades(course)) % 4 == 0
    regrade(course)
    assert [table(course)[f"s{n:02}"][0] for n in (0, 29)] == ["6.0", "7.0"]


def test_feedback_gives_no_hidden_test_away(course):
    spy = "seen = []\ndef double(x):\n    seen.append(x); print(x)\n    if x > 9: raise ValueError(x)\n    return 2 * x"
    book = solved(double=spy, scale="def scale(xs): raise KeyError(seen)")
    hand_in(
        course,
        "a",
        insert(
            insert(
                book,
                "test_double",
                "print(seen, In)",
                "raise type(f'E{seen[-1]}Error', (Exception,), {})()",
            ),
            "setup",
            "print('early' * 2)",
        ),
    )
    regrade(course)
    page = feedback(course)
    assert "31337" in (course / "autograded/a/ps/ps.ipynb").read_text()
    assert not any(secret in page for secret in ("31337", "62674", "HIDDEN", "://"))
    assert "earlyearly" in page
    assert page.index("hidden part of the test") < page.index("def double")


class Active(HTMLParser):
    """Collects whatever in a page could run a student's script."""

    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.found += [
            (k, v)
            for k, v in attributes
            if "evil" in (v or "") and (k.startswith("on") or "script:" in v.lower())
        ]
        self.found += [tag] * (tag == "evil")


def test_markup_stays_text(course):
    markup = '<evil><img src=x onerror="evil()">'
    prose = f"{markup}\n\n[a](javascript:evil()) [b][r] <javascript:evil()> $a<b$\n\n[r]: JavaScript:evil()\n\n```mermaid\n{markup}\n```"
    code = f"from IPython.display import *\nfor kind in (HTML, Markdown, Latex): display(kind({markup!r}))\nprint({markup!r})\ndisplay({{'image/png': '\">{markup[:6]}'}}, raw=True)\nraise ValueError({markup!r})"
    book = insert(solved(why=prose), "setup", code)
    book["cells"].append(
        text(markup) | {"cell_type": "raw", "metadata": {"raw_mimetype": "text/html"}}
    )
    hand_in(course, markup, book, f"{markup}.ipynb")
    hand_in(course, "=1+1", b"", "@x.ipynb")
    regrade(course)
    executed, _ = HTMLExporter(template_name="classic").from_filename(
        str(course / "autograded" / markup / "ps/ps.ipynb")
    )
    assert Active(markup).found
    for page in (feedback(course, markup), executed):
        assert "evil" in page and not Active(page).found
    assert table(course)["'=1+1"][2].startswith("'@x.ipynb")


def test_names_survive_the_export(course):
    hand_in(course, "müller", solved())
    regrade(course)
    sql(course, "UPDATE student SET last_name = 'King, Jr.', first_name = 'A \"B\"'")
    row = exported(course)["müller"]
    assert (row["last_name"], row["first_name"], row["score"]) == ("King, Jr.", 'A "B"', "7.0")


@pytest.mark.parametrize(
    "written",
    [
        "2016-01-30 20:30:10",
        "2016-01-30-20-30-10",
        "2016-01-30 22:30:10 +0200",
        "2016-01-30T22:30:10+02:00\r\n",
        "\ufeff2016-01-30 20:30:10.000000 UTC",
        "2016-01-30 22:30:10 UTC+2",
        "2016-01-30 12:30:10 PST",
        "2016-01-30 12:30:10 America/Los_Angeles",
        "30/01/2016 20:30:10",
        "Jan 30, 2016 8:30:10 PM",
    ],
)
def test_timestamps(written):
    assert read_timestamp(written.encode()) == datetime(2016, 1, 30, 20, 30, 10)


@pytest.mark.parametrize(
    "written",
    ["01/02/2016 10:00", "12:00:00", "2016-01-30 10:00 IST", "soon", "2016-01-30 10:00 Mars/Base"],
)
def test_timestamps_that_would_be_a_guess(written):
    with pytest.raises(ValueError):
        read_timestamp(written.encode())


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("test_double", "BEGIN HIDDEN TESTS", "Begin Hidden Tests"),
        ("test_double", "HIDDEN TESTS", "hidden tests"),
        ("test_double", "HIDDEN TESTS", "HIDDEN TEST"),
        ("test_double", "HIDDEN TESTS", "HIDDEN_TESTS"),
        ("test_double", "### BEGIN HIDDEN TESTS", ""),
        ("test_double", "### END HIDDEN TESTS", ""),
        ("test_double", "==", "=== "),
        ("double", "BEGIN SOLUTION", "BEGIN  SOLUTION"),
        ("double", "### BEGIN SOLUTION", ""),
        ("double", "END SOLUTION", "BEGIN SOLUTION"),
        (
            "test_lines",
            "with",
            "from course.exercises.tlu import check\ncheck('tlu', points=4)\nwith",
        ),
    ],
)
def test_release_refuses_and_names_the_cell(course, name, old, new):
    change_source(
        course,
        lambda book: find(book, name).update(source=find(book, name)["source"].replace(old, new)),
    )
    with pytest.raises(Refusal, match=f"`{name}`"):
        release(Assignment(Course(course), "ps"))
    assert not (course / "release").exists()


@pytest.mark.parametrize(
    "call",
    [
        "check('tlu', points=3)",
        "check('tlu', points=4);",
        "print(check('tlu', points=4))",
        "check('nothing', points=4)",
        "check('tlu')",
    ],
)
def test_a_check_cell_of_another_shape_is_refused(course, call):
    source = f"from course.exercises.tlu import check\n{call}"
    change_source(course, lambda book: find(book, "test_lines").update(source=source))
    with pytest.raises(Refusal, match="`test_lines`"):
        Assignment(Course(course), "ps")


def test_verify_finds_each_kind_of_fault(tmp_path):
    run("autograder", "init", tmp_path)
    assert "✓ sample" in run("autograder", "verify", cwd=tmp_path)
    path = tmp_path / "source/sample/sample.ipynb"
    book = json.loads(path.read_bytes())
    write(path.with_name("answers.py"), "".join(find(book, "median")["source"]))
    book["cells"].append(graded("free", 1, "assert True") | {"id": "free"})
    book["cells"].append(graded("impossible", 1, "assert False") | {"id": "impossible"})
    write(path, book)
    with (tmp_path / "mistakes/sample.toml").open("a") as file:
        file.write('[[wrong]]\ncell="median"\nhint="x"\ncode="from statistics import median"\n')
        file.write('[[wrong]]\ncell="median"\nhint="Other words"\ncode="median = max"\n')
    said = subprocess.run(
        [BIN / "autograder", "verify"], cwd=tmp_path, capture_output=True, text=True
    )
    assert said.returncode == 1
    for fault in (
        "in answers.py",
        "blank notebook earns 1",
        "solution loses marks",
        "loses no marks",
        "should be told 'Other words'",
    ):
        assert fault in said.stdout
    assert "answers.py" in run("autograder", "release", "sample", cwd=tmp_path, ok=False)
    assert "already exists" in run("autograder", "init", tmp_path, ok=False)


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
