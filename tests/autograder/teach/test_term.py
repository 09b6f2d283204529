"""The class report, marking in the formgrader, Gradescope and a cluster."""

import json
import os
import shutil
import subprocess
import sys
import time
import zipfile

import psutil
import pytest
from distributed import LocalCluster
from helpers import (
    BIN,
    ROOT,
    exported,
    formgrader,
    grades,
    hand_in,
    insert,
    plain_course,
    run,
    solved,
    sql,
    write,
)
from playwright.sync_api import expect

from autograder.teach.course import Course
from autograder.teach.reports.similarity import Question
from autograder.teach.source.assignment import Assignment
from autograder.teach.source.mistakes import submission

LONG = """def count(text):
    # a comment
    total, inside = 0, False
    for letter in text:
        if letter.isspace() and inside:
            total, inside = total + 1, False
        elif not letter.isspace():
            inside = True
    return total + (1 if inside else 0)"""


def test_similarity_sees_through_renaming_and_ignores_starter_and_short_answers():
    def found(answers, starter="", solution=""):
        question = Question("q", True, starter, {"the solution": solution})
        for student, text in answers.items():
            question.add(student, text)
        return [(sorted(likeness.students), likeness.to) for likeness in question.likenesses()]

    disguised = LONG.replace("total", "n").replace("a comment", "mine") + "\n    print('done')"
    short = "def count(text):\n    return len(text.split())"
    answers = {"a": LONG, "b": disguised, "c": short, "d": short}
    assert found(answers) == [(["a", "b"], "each other")]
    assert found(answers, starter=LONG) == []
    assert found({"b": disguised}, solution=LONG) == [(["b"], "the solution")]
    assert found(dict.fromkeys("abcdefgh", LONG)) == []


def test_the_report(tmp_path, open_page):
    course = plain_course(tmp_path / "course")
    for student in ("a", "<b>b"):
        hand_in(
            course, student, solved(double="double = abs", lines=LONG.replace("count", "lines"))
        )
    hand_in(course, "c", solved())
    hand_in(course, "torn", "{")
    run("autograder", "grade", "ps", cwd=course)
    before = grades(course)
    run("autograder", "report", "ps", cwd=course)
    page = open_page(course / "reports/ps.html")
    for row in (
        "2 test_double Your answer fails",
        "test_double 1 33% 1 0",
        "torn unreadable ps.ipynb is cut",
        "lines 100% each other <b>b, a",
    ):
        expect(page.get_by_role("row", name=row)).to_have_count(1)
    assert grades(course) == before


def test_a_mark_given_in_the_formgrader_survives_a_regrade(tmp_path, browser):
    course = plain_course(tmp_path / "course")
    hand_in(course, "a", solved())
    run("autograder", "grade", "ps", cwd=course)
    [(submitted,)] = sql(course, "SELECT id FROM submitted_notebook")
    with (
        formgrader(course) as address,
        browser.new_context(extra_http_headers={"Authorization": "token t"}) as context,
    ):
        # The formgrader fetches MathJax from the internet, so stand in for that.
        mathjax = "MathJax = {Hub: {Config() {}, Queue() {}, Startup: {signal: {Interest: (f) => setTimeout(f, 200, 'End')}}}}"
        context.route(
            lambda url: "//127.0.0.1:" not in url,
            lambda route: route.fulfill(body=mathjax, content_type="text/javascript"),
        )
        page = context.new_page()
        page.goto(address(f"submissions/{submitted}/"), wait_until="networkidle")
        for field, value in [("#why", "2.5"), ("#why-comment", "Nearly <b>right</b>.")]:
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(field).fill(value)
                page.locator(field).blur()
        for regrade in (False, True):  # with the formgrader still open
            if regrade:
                run("autograder", "grade", "ps", "--force", cwd=course)
            assert [exported(course)["a"][key] for key in ("score", "status")] == ["9.5", "graded"]
            assert "Nearly &lt;b&gt;right" in (course / "feedback/a/ps/ps.html").read_text()


def run_on_gradescope(archive, root, files, **environment):
    subprocess.run([sys.executable, "-m", "zipfile", "-e", archive, root / "source"], check=True)
    shutil.copy(root / "source/run_autograder", root)
    for name, content in files.items():
        write(root / "submission" / name, content)
    path = {"PATH": f"{BIN}:{os.defpath}"}
    done = subprocess.run(
        ["bash", "run_autograder"],
        cwd=root,
        env=os.environ | path | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads((root / "results/results.json").read_bytes()), done.stderr


def test_gradescope_gives_the_same_marks(tmp_path):
    course = tmp_path / "course"
    shutil.copytree(ROOT / "assignments/source/01-tlu", course / "source/01-tlu")
    tie = "def tlu(w, t, x):\n    return int(np.dot(w, x) > t)"
    files = submission(Assignment(Course(course), "01-tlu"), {("01-tlu", "tlu"): tie})
    hand_in(course, "a", files["01-tlu.ipynb"], "01-tlu.ipynb", "01-tlu")
    run("autograder", "grade", "01-tlu", cwd=course)
    run("autograder", "gradescope", "01-tlu", "--out", "g.zip", cwd=course)
    with zipfile.ZipFile(course / "g.zip") as archive:
        assert all(
            archive.getinfo(name).external_attr >> 16 & 0o111
            for name in ("setup.sh", "run_autograder")
        )
        assert {"lib/autograder/cli.py", "lib/course/exercises/tlu.py"} <= set(archive.namelist())
        assert b"neural" not in archive.read("requirements.txt")
    results, _ = run_on_gradescope(course / "g.zip", tmp_path / "autograder", files)
    ours = {name: auto for (_, _, name), (auto, _) in grades(course).items() if auto is not None}
    assert {test["name"]: test["score"] for test in results["tests"]} == ours
    assert results["score"] == 14


@pytest.mark.parametrize(
    "landlock",
    [True, pytest.param(False, marks=pytest.mark.skipif(os.geteuid() != 0, reason="needs root"))],
)
def test_gradescope_keeps_the_tests_from_the_student(tmp_path, landlock):
    course, root = plain_course(tmp_path / "course"), tmp_path / "autograder"
    run("autograder", "gradescope", "ps", "--out", "g.zip", cwd=course)
    if not landlock:
        write(root / "source/lib/nono_py.py", "raise ImportError('no Landlock')")
    spy = f"def double(x):\n    open({str(root / 'source/private/job.pickle')!r}, 'rb')\n    return 2 * x"
    forge = f"open({str(root / 'results/mine')!r}, 'w')"
    results, said = run_on_gradescope(
        course / "g.zip",
        root,
        {"ps.ipynb": insert(solved(double=spy, scale="scale = lambda xs: xs"), "setup", forge)},
    )
    assert ("unprivileged" in said) != landlock
    assert [test["score"] for test in results["tests"]] == [0, 0, 4]
    assert "PermissionError" in results["tests"][0]["output"]
    assert "31337" not in json.dumps(results) and not (root / "results/mine").exists()


def test_a_cluster_gives_the_same_marks_when_a_worker_is_killed(tmp_path):
    local = tmp_path / "local"
    run("autograder", "init", local)
    assignment = Assignment(Course(local), "sample")
    for n in range(14):
        code = f"import time; time.sleep(0.3)\nmedian = lambda xs: sorted(xs)[len(xs) // {1 + n % 2} - {n % 3 == 0}]"
        hand_in(
            local,
            f"s{n}",
            submission(assignment, {("sample", "median"): code})["sample.ipynb"],
            "sample.ipynb",
            "sample",
        )
    remote = shutil.copytree(local, tmp_path / "remote")
    run("autograder", "grade", "sample", cwd=local)
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        victim = psutil.Process(cluster.workers[0].pid)
        with subprocess.Popen(
            [BIN / "autograder", "grade", "sample", "--cluster", cluster.scheduler_address],
            cwd=remote,
        ) as grading:
            while grading.poll() is None and not (
                (remote / "autograded").exists() and victim.children()
            ):
                time.sleep(0.01)
            victim.kill()
            assert len(list(remote.glob("autograded/*"))) < 14
    assert grading.returncode == 0
    assert grades(remote) == grades(local) and len({*grades(local).values()}) > 2
