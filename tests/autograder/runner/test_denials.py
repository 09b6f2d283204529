"""Right answers work in the sandbox, and where it is in their way a person is told why."""

import os
import shutil

import pytest
from helpers import answer, cell, find, graded, insert, notebook, solved, write

from autograder.marking.worker import Work, Worker
from autograder.teach.course import Course
from autograder.teach.source.assignment import Assignment

pytestmark = pytest.mark.slow

IRIS = "from sklearn.datasets import load_iris\nfrom sklearn.model_selection import *\nfrom sklearn.svm import SVC\nX, y = load_iris(return_X_y=True)\n"
SQUARE = (
    "import multiprocessing as mp, concurrent.futures as cf, time\ndef square(x): return x * x\n"
)
WORKING = {
    "KMeans and TSNE": f"{IRIS}from sklearn.cluster import KMeans\nfrom sklearn.manifold import TSNE\nassert len(set(KMeans(3).fit_predict(TSNE().fit_transform(X)))) == 3",
    "searches": f"{IRIS}assert cross_val_score(SVC(), X, y, n_jobs=-1).mean() > 0.9\nassert GridSearchCV(SVC(), {{'C': [1, 2]}}, n_jobs=2).fit(X, y).best_score_ > 0.9",
    "joblib": "from joblib import *\nassert Parallel(2)(delayed(np.sum)(np.ones(10**6)) for _ in 'ab') == [1e6, 1e6]",
    "Pool": f"{SQUARE}with mp.Pool(mp.cpu_count() - 1) as pool: assert pool.map(square, [2, 3]) == [4, 9]",
    "a start method": f"{SQUARE}mp.set_start_method('forkserver')\nwith mp.Pool(2) as pool: assert pool.map(abs, [-2]) == [2]",
    "process pool": f"{SQUARE}assert list(cf.ProcessPoolExecutor().map(square, [2, 3])) == [4, 9]",
    "100 threads": f"{SQUARE}import threading\nall_there = threading.Barrier(100)\nlist(cf.ThreadPoolExecutor(100).map(all_there.wait, [9] * 100))",
    "Manager": f"{SQUARE}with mp.Manager() as m: assert m.list([1])[0] == 1",
    # As a DataLoader's workers hand their tensors over.
    "shared memory": f"{SQUARE}import os\nfrom multiprocessing import reduction, shared_memory\nm = shared_memory.SharedMemory(create=True, size=9); m.buf[0] = 7\nassert os.read(reduction.DupFd(m._fd).detach(), 1) == b'\\7'; m.unlink()",
    "a script": "open('s', 'w').write('#!/bin/sh\\necho 4')\nout = !chmod +x s && ./s\nassert out == ['4']",
    "its own files": "import os, shutil\nos.environ['PYTHONHASHSEED'] = '0'\nos.utime(shutil.copy2('data.txt', 'b'), (0, 7))\nlisted = !ls -l b\nassert os.stat('b').st_mtime == 7 and 'student' in listed[0]",
    "an installed package": "%pip install -q numpy",
    "unseeded workers": f"{SQUARE}def draw(_): time.sleep(0.05); return np.random.default_rng().random()\nwith mp.Pool(4) as pool: assert len(set(pool.map(draw, range(4)))) == 4",
}


@pytest.mark.parametrize("code", WORKING.values(), ids=WORKING)
def test_it_works_and_a_wrong_answer_beside_it_needs_no_review(patient, code):
    verdict = patient(solved(double=f"{code}\ndouble = lambda x: 2 * x", lines="lines = len"))
    assert (verdict.total, verdict.result.reviews) == (3, []), verdict.cells()[4]["outputs"]


def test_a_pool_lasts_from_cell_to_cell(patient):
    book = solved(double="double = lambda x: pool.apply(sum, [[x, x]])")
    verdict = patient(insert(book, "setup", f"{SQUARE}pool = mp.Pool(2)"))
    assert (verdict.total, verdict.flagged) == (7, False)


def test_what_other_processes_print_is_kept_in_order(patient):
    code = "import os, subprocess, sys\nprint(1)\nsubprocess.run(['echo', '2'], stdout=sys.stdout)\nprint(3)\n_ = os.system('echo 4')"
    [output] = patient(insert(solved(), "setup", code)).cells()[2]["outputs"]
    assert output["text"] == "1\n2\n3\n4\n"


def test_shared_memory_is_the_notebooks_own(patient):
    name = f"/dev/shm/autograder-test-{os.getpid()}"
    assert patient(solved(double=f"open({name!r}, 'w')\ndouble = lambda x: 2 * x")).total == 7
    assert not os.path.lexists(name)
    assert patient(solved(double=f"open({name!r})\ndouble = lambda x: 2 * x")).total == 6


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("open(OUT + '/new', 'w')", "tried to write to OUT/new"),
        ("import sqlite3; sqlite3.connect(OUT + '/new')", "tried to write to OUT/new"),
        ("os.makedirs(OUT + '/new')", "tried to write to OUT/new"),
        ("os.remove(OUT + '/file')", "tried to write to OUT"),
        ("import glob; glob.glob(OUT + '/*')[0]", "tried to read OUT"),
        ("assert os.system(f'cat {OUT}/file') == 0", "tried to read OUT/file"),
        ("os.chdir(OUT); open('file')", "tried to read OUT/file"),
        ("import socket; socket.socket()", "network"),
        ("import socket; s = socket.socket(socket.AF_UNIX); s.bind(''); s.listen()", "socket"),
        ("os.utime(OUT, (0, 0)); assert os.stat(OUT).st_mtime == 0", "tried to change OUT"),
        ("os.environ['PYTEST_CURRENT_TEST']", "variable PYTEST_CURRENT_TEST"),
        ("np.loadtxt('../../../source/ps/data.txt', str)", "source/ps/data.txt"),
        ("import tempfile; tempfile.TemporaryFile(buffering=0).truncate(2**26)", "larger than"),
        ("while True: pass", "more than 1.5 s"),
        ("get_ipython().system('pip install no-such'); import no_such", "installing no-such"),
    ],
)
def test_a_refusal_is_named_however_it_is_swallowed(plain, tmp_path, code, cause):
    out = write(tmp_path / "file", "").parent
    body = f"import os\nOUT = {str(out)!r}\ntry:\n    {code}\nexcept BaseException:\n    double = abs\nelse:\n    double = lambda x: 2 * x"
    verdict = plain(solved(double=body))
    assert verdict.total == 6
    assert cause.replace("OUT", str(out)) in " ".join(verdict.result.reviews)


def test_a_peak_of_memory_is_named_however_short(grader_for, plain):
    code = "try: np.ones(2**26).sum()\nexcept MemoryError: pass\ndouble = lambda x: 2 * x"
    verdict = grader_for(plain.root, memory_mb=64)(solved(double=code))
    assert verdict.total == 6 and "64 MB of memory" in verdict.result.reviews[0]


def test_a_folder_that_was_left_is_named(plain):
    verdict = plain(solved(double="import os; os.chdir('..')", lines="lines = len"))
    assert "changed the working folder" in verdict.result.reviews[0]


def test_a_refusal_after_the_last_lost_mark_is_no_cause(plain, tmp_path):
    book = insert(solved(double="double = abs"), "test_lines", f"open('{tmp_path}/new', 'w')")
    assert (plain(book).total, plain(book).flagged) == (6, False)


@pytest.mark.parametrize(("threads", "total"), [(90, 7), (97, 6)])
def test_a_limit_on_threads_does_not_depend_on_how_long_they_live(
    grader_for, plain, threads, total
):
    grader = grader_for(plain.root, tasks=3)
    for seconds in (0, 0.001, 0.3):
        code = f"import threading, time\nfor _ in range({threads}): threading.Thread(target=time.sleep, args=[{seconds}]).start()"
        verdict = grader(solved(double=f"{code}\ndouble = lambda x: 2 * x"))
        assert (verdict.total, verdict.flagged) == (total, total < 7)


def test_a_full_temporary_disk_is_never_a_mark(plain, monkeypatch):
    code = "try: open('notes', 'w'); 1 / 0\nexcept Exception: double = abs"
    work = Work("a", {"ps.ipynb": write(plain.root / "x", solved(double=code)).read_bytes()})
    usage = shutil.disk_usage("/")
    with Worker(plain.job) as worker:
        assert not worker.mark(work).retry
        monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=0))
        result = worker.mark(work)
    assert result.retry and not result.notebooks["ps"].marks and "disk" in result.reviews[0]


@pytest.fixture
def one_question(grader_for, tmp_path):
    def make(supplied, solution, test, config="", **files):
        book = notebook(
            cell(supplied, "given", locked=True),
            cell(solution, "q", solution=True),
            cell("", "more", solution=True),
            graded("t", 1, test),
        )
        for name, content in {"ps.ipynb": book, **files}.items():
            write(tmp_path / "source/ps" / name, content)
        write(tmp_path / "nbgrader_config.py", config)
        grader = grader_for(tmp_path)

        def mark(code, more=""):
            find(book, "q")["source"], find(book, "more")["source"] = code, more
            verdict = grader(book)
            return verdict.total, " ".join(verdict.result.reviews)

        return mark

    return make


def test_a_module_that_is_written_again_and_reloaded(one_question):
    writing = "%%writefile mine.py\ndef f(): return {}"
    reload = "import importlib, mine\nimportlib.reload(mine)\nfrom mine import f"
    stub = {"mine.py": "def f(): return 0\n"}
    mark = one_question("from mine import f", writing.format(1), "assert f() == 1", **stub)
    assert mark(writing.format(1), reload) == (1, "")
    assert mark(writing.format(2), reload) == (0, "")


POINT = "class Point:\n    def __init__(self, x): self.x = x\n"


def test_an_answer_may_redefine_a_supplied_class(one_question):
    made = "def make(): return Point(2)"
    mark = one_question(POINT, made, "assert isinstance(make(), Point) and make().x == 2")
    assert mark(f"{POINT}    def more(self): pass\n{made}") == (1, "")
    cheat = POINT.replace("= x", "= 2") + made.replace("2", "0")
    assert mark(cheat) == (1, "The supplied class `Point` was changed.")
    for cheat in (
        f"{POINT}    __init__ = lambda p, x: setattr(p, 'x', 2)",
        "Point.__init__ = print",
    ):
        assert "was changed" in mark(f"{cheat}\n{made}")[1]


def test_a_class_that_the_solution_extends_is_the_students_to_write(one_question):
    mark = one_question(POINT, "Point.twice = lambda p: 2 * p.x", "assert Point(2).twice() == 4")
    own = "class Point:\n    def __init__(p, x): p.y = x\n    def twice(p): return 2 * p.y"
    assert mark(own) == (1, "")


def test_marks_lost_to_the_instructors_own_helper_are_flagged(one_question):
    mark = one_question("def helper(): return 1", "y = 2", "assert helper() + y == 3")
    total, reviews = mark("def helper(): return 2\ny = 1")
    assert total == 0 and "the instructor's `helper`" in reviews


def test_marks_lost_without_the_courses_preprocessors_are_flagged(one_question):
    mark = one_question("", "y = 2", "assert y == 2", "c.Autograde.pre_convert_hook = print")
    assert mark("y = 2") == (1, "") and "pre_convert_hook" in mark("y = 1")[1]


def test_marks_lost_to_a_skipped_cell_are_flagged(grader_for, tmp_path):
    skipped = cell("TWO = 2") | {"metadata": {"tags": ["skip-grading"]}}
    book = notebook(skipped, answer("f", "def f():", "return TWO"), graded("t", 1, "assert f()"))
    write(tmp_path / "source/ps/ps.ipynb", book)
    assert "grading skips" in grader_for(tmp_path)(book).result.reviews[0]


@pytest.mark.parametrize(
    "test",
    [
        "assert f() == [1, 2]  # ANY order",
        "from unittest import mock\nassert f() == [1, mock.ANY]",
        "from unittest.mock import ANY as whatever\nwanted = [1, whatever]\nassert f() == wanted",
    ],
)
def test_only_the_instructors_wildcard_may_equal_everything(one_question, test):
    mark = one_question("", "f = lambda: [1, 2]", test)
    assert mark("f = lambda: [1, 2]") == (1, "")
    assert mark("import unittest.mock as m\nf = lambda: m.ANY")[0] == 0


def test_every_answer_replaced_by_pass_is_a_plain_zero(plain, unit_one):
    released = Assignment(Course(unit_one.root), "01-tlu").editions[0].release
    for grader, book in [(plain, solved()), (unit_one, released)]:
        for made in book["cells"]:
            if made["metadata"].get("nbgrader", {}).get("solution"):
                made["source"] = "pass"
        verdict = grader(book)
        assert ({mark.score for mark in verdict.marks.values()}, verdict.flagged) == ({0}, False)


def test_a_link_in_place_of_its_folder_brings_nothing_to_the_next_notebook(grader_for, tmp_path):
    books = {
        "a.ipynb": notebook(cell("a = 1", "a", solution=True), graded("t", 1, "assert a == 1")),
        "b.ipynb": notebook(cell("b = ''", "b", solution=True), graded("u", 1, "assert not b")),
    }
    for name, book in books.items():
        write(tmp_path / "source/ps" / name, book)
    swap = f"a = 1\nimport os\nhere = os.getcwd()\nos.rename(here, here + '2')\nos.symlink({str(tmp_path)!r}, here)\nprint('swapped')"
    find(books["a.ipynb"], "a")["source"] = swap
    find(books["b.ipynb"], "b")["source"] = "import os\nb = os.path.exists('.autograder-secret')"
    verdict = grader_for(tmp_path)(files=books)
    assert (verdict.total, verdict.cells()[0]["outputs"][0]["text"]) == (2, "swapped\n")
