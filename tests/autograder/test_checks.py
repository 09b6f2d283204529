"""The checks API, on a subclass and on a callback, in the notebook and through the judge."""

import signal
import threading
import time

import numpy as np
import pytest
from helpers import cell, graded, notebook, write
from hypothesis import given
from hypothesis import strategies as st

from autograder.checks import Checks, form_hint, same, wire
from autograder.checks.local import LocalLink
from autograder.checks.proxy import Student
from autograder.marking.loading import load_checks
from autograder.teach.course import Course
from autograder.teach.source.assignment import Assignment
from autograder.teach.source.fingerprint import fingerprint_of
from autograder.userfiles.spelling import normalise

CHECKS = """
from functools import partial
from autograder.checks import Checks, Wrong, drive, expect

check = Checks(open=True)  # an answer imports Counter

class Counter:
    def __init__(self):
        self.total = 0
    def add(self, x):
        self.total += x
        return self.total

leaky = check.exercise("Leaky")

@leaky.stage("it is made", weight=0)
def made(Leaky, rng):
    expect(Leaky(0.5).total, 0, "Start from 0.")

@leaky.stage("it leaks")
def leaks(Leaky, rng):
    rate, start, x = rng.random(3)
    counter = Leaky(rate=rate)
    counter.total = start
    expect(counter.add(x), rate * start + x, "Leak, then add.", mistakes={"You never leak.": start + x})
    expect(counter.total, rate * start + x, "Keep the total.")

def line(slope, x):
    return slope * x + 1

def traced(iterate, slope, x, n):
    calls = []
    def f(value):
        calls.append(value)
        return line(slope, value)
    return iterate(f, x, n), calls

iterating = check.exercise("iterate")

@iterating.stage("one step")
def once(iterate, rng):
    slope = rng.random()
    expect(iterate(partial(line, slope), 2, 1), 2 * slope + 1, "Call f on x.")

@iterating.stage("many steps")
def often(iterate, rng):
    slope, xs = rng.random(), [3]
    for _ in range(5):
        xs.append(line(slope, xs[-1]))
    result, calls = drive(traced, iterate, slope, 3, 5)
    expect(calls, xs[:-1], "Feed each result back into f.")
    expect(result, xs[-1], "Return the last result.")

halving = check.function("halve", lambda w: w / 2, in_place="w")
halving.cases("any", draw=lambda rng: (rng.normal(size=3),))
"""
LEAKY = """from checks import Counter
class Leaky(Counter):
    def __init__(self, rate):
        super().__init__()
        self.rate = rate
    def add(self, x):
        {}
        return super().add(x)"""
ITERATE = (
    "def iterate(f, x, n):\n    for _ in range(n):\n        y = f(x)\n        {}\n    return y"
)
NAMES = ["Leaky", "iterate", "halve"]


@pytest.fixture(scope="module")
def grader(grader_for, tmp_path_factory):
    root = tmp_path_factory.mktemp("checks")
    tests = [graded(n, 4, f'from checks import check\ncheck("{n}", points=4)') for n in NAMES]
    write(root / "source/ps/ps.ipynb", notebook(cell("pass", "answer", solution=True), *tests))
    write(root / "source/ps/checks.py", CHECKS)
    return grader_for(root)


@pytest.mark.parametrize(
    ("name", "code", "points", "told"),
    [
        ("Leaky", LEAKY.format("self.total *= self.rate"), 4, "2 of 2 stages"),
        ("Leaky", LEAKY.format("pass"), 0, "You never leak."),
        ("Leaky", LEAKY.format("self.totl *= 2"), 0, "AttributeError"),
        ("iterate", ITERATE.format("x = y"), 4, "2 of 2 stages"),
        ("iterate", ITERATE.format("pass"), 2, "Feed each result back"),
        ("iterate", "def iterate(f, x, n):\n    raise NotImplementedError()", 0, "not started"),
        ("iterate", "x = 1", 0, "not started"),
        ("iterate", "iterate = ...", 0, "not started"),
        ("halve", "def halve(w):\n    w /= 2", 4, "✓"),
        ("halve", "def halve(w):\n    return (x / 2 for x in w)", 4, "✓"),
        (
            "halve",
            "import sys\ndef halve(w):\n    print('w', file=sys.stderr)\n    return w",
            0,
            "printed: w",
        ),
    ],
)
def test_the_same_verdict_in_the_notebook_and_from_the_judge(
    grader, monkeypatch, capsys, name, code, points, told
):
    monkeypatch.syspath_prepend(grader.root / "source/ps")
    namespace = {}
    exec(f"{code}\nfrom checks import check\nscore = check({name!r}, points=4)", namespace)
    shown = capsys.readouterr()
    assert (namespace["score"], shown.err) == (points, "")
    assert told in shown.out
    book = notebook(
        cell(code, "answer", solution=True), *(cell(s.shown) for s in grader.job.templates[0].tests)
    )
    mark = grader(book).marks[name]
    assert mark.score == points
    assert str(mark.outcome).split("\n")[:2] == shown.out.strip().split("\n")[:2]


def test_an_exception_shows_the_students_line_and_none_of_ours(grader):
    book = notebook(
        cell("def halve(w):\n    return w / w[9]", "answer", solution=True),
        *(cell(test.shown) for test in grader.job.templates[0].tests),
    )
    told = str(grader(book).marks["halve"].outcome)
    assert "at your line: return w / w[9]" in told
    assert "autograder" not in told


def test_an_answer_that_does_not_parse_is_wrong_and_not_unstarted(grader):
    tests = (cell(test.shown) for test in grader.job.templates[0].tests)
    book = notebook(cell("def halve(w)\n    return w / 2", "answer", solution=True), *tests)
    outcome = grader(book).marks["halve"].outcome
    assert outcome.state == "wrong" and "SyntaxError" in outcome.hint


def marked(exercise, secret, **namespace):
    return exercise.mark(Student(LocalLink(namespace, 5)), secret)


def test_each_stage_gets_personal_numbers_that_no_other_has_changed():
    seen = []
    exercise = Checks().personal("mine", draw=lambda rng: [rng.random(), rng.random()])
    for title in "ab":
        exercise.stage(title)(lambda answer, numbers, rng: seen.append(numbers.pop()))
    assert [marked(exercise, "secret", mine=1, NAME="ann").state for _ in "ab"] == ["passed"] * 2
    assert seen == [exercise.numbers_for("ann")[1]] * 4


def test_cases_are_drawn_once_for_a_class_and_nobody_can_change_them():
    drawn = []

    def draw(rng):
        drawn.append(rng.random())
        return ([drawn[-1]],)

    first = Checks().function("first", lambda xs: xs.pop())
    first.cases("any", ([1],), draw=draw, count=2)
    for _ in range(2):
        assert marked(first, "secret", first=list.pop).state == "passed"
    assert len(drawn) == len(set(drawn)) == 4
    memorised = {x: x for x in [1, *drawn[:2]]}
    assert marked(first, "secret", first=lambda xs: memorised.get(xs[0])).credit == 0
    marked(first, "another", first=list.pop)
    assert len(set(drawn)) == 6


def test_students_who_are_marked_at_once_keep_their_own_names():
    check = Checks()
    paper = check.paper("practice", "mine", numbers=0, draw=lambda rng: rng.random())

    @paper.stage("any")
    def meanwhile(answer, numbers):
        if answer:
            marked(check.exercises["mine"], "secret", mine=0, NAME="Second")

    assert marked(check.exercises["mine"], "secret", mine=1, NAME="First").name == "first"


def test_a_fault_in_a_check_says_where_it_is():
    double = Checks().function("double", lambda x: 2 * x)
    with pytest.raises(ValueError, match="tuple of arguments"):
        double.cases("any", 1)
    double.cases("any", draw=lambda rng: (rng.gauss(),))
    assert marked(double, None, double=abs).fault.endswith("of test_checks.py")


def test_two_assignments_may_each_have_a_checks_module(tmp_path):
    for name in "ab":
        write(
            tmp_path / name / "checks.py",
            f"from autograder.checks import Checks\ncheck = Checks()\ncheck.exercise({name!r})",
        )
    assert [list(load_checks("checks", tmp_path / name).exercises) for name in "ab"] == [
        ["a"],
        ["b"],
    ]


def doubling(seconds):
    check = Checks()
    check.function("double", lambda x: 2 * x, seconds=seconds).cases("any", (1,))
    return check


@pytest.mark.parametrize("body", ["while True: pass", "time.sleep(60)"])
def test_a_check_has_a_time_limit(capsys, body):
    namespace = {"check": doubling(0.2), "time": time}
    exec(f"def double(x):\n    {body}\nscore = check('double')", namespace)
    assert namespace["score"] == 0
    assert "ran out of time" in capsys.readouterr().out


def test_the_time_limit_holds_in_a_job_that_ignores_interrupts(capsys):
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        exec(
            "double = lambda x: time.sleep(9)\ncheck('double')",
            {"check": doubling(0.1), "time": time},
        )
        assert signal.getsignal(signal.SIGINT) == signal.SIG_IGN
    finally:
        signal.signal(signal.SIGINT, handler)
    assert "ran out of time" in capsys.readouterr().out


def test_the_time_limit_holds_without_pthread_kill(capsys, monkeypatch):
    """As on Windows. Only there does the signal also end a sleep."""
    monkeypatch.delattr(signal, "pthread_kill")
    exec("def double(x):\n    while True: pass\ncheck('double')", {"check": doubling(0.1)})
    assert "ran out of time" in capsys.readouterr().out


def test_a_check_can_be_interrupted():
    stop = threading.Timer(0.2, signal.pthread_kill, [threading.main_thread().ident, signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        exec(
            "def double(x):\n    stop.start()\n    while True: pass\ncheck('double')",
            {"check": doubling(60), "stop": stop},
        )


def test_a_check_leaves_the_notebooks_randomness_alone():
    code = "import random\ndouble = lambda x: 2 * x\nrandom.seed(5)\ncheck('double')\nx = random.random()\nrandom.seed(5)\ny = random.random()"
    exec(code, namespace := {"check": doubling(5)})
    assert namespace["x"] == namespace["y"]


def test_a_finale_names_what_it_borrows(capsys):
    for code, said in [("x + x", "your own double"), ("x", "package until yours passes: double")]:
        namespace = {"check": doubling(5)}
        exec(f"double = lambda x: {code}\n[f] = check.pieces('double')", namespace)
        assert namespace["f"](4) == 8
        assert said in capsys.readouterr().out


SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
PLAIN_DATA = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner)
        | st.tuples(inner, inner)
        | st.dictionaries(SCALARS, inner)
        | st.frozensets(SCALARS)
    ),
)


@given(PLAIN_DATA)
def test_plain_data_crosses_unchanged(value):
    assert wire.decode(wire.encode(value, None), None) == value


def test_arrays_cross_as_copies():
    for array in (np.eye(3, dtype=np.float32).T, np.arange(4, dtype=np.uint8), np.array([True])):
        copy = wire.decode(wire.encode(array, None), None)
        assert np.array_equal(copy, array) and not np.shares_memory(copy, array)


def test_forged_nesting_is_refused():
    forged = []
    for _ in range(400):
        forged = {"dict": [forged]}
    with pytest.raises(ValueError):
        wire.decode(forged, None)


def test_what_counts_as_the_same():
    assert same((True, np.float32(0.1)), np.array([1, 0.1]))
    assert not same([[1], [2]], [1, 2])
    assert not same(1, [1, 1])
    assert not same(np.ones((2, 1)), np.ones(2))
    assert not same(10_000_001, 10_000_000)
    assert not same(float("nan"), 0.0)


def test_a_name_is_the_same_however_it_is_typed():
    assert normalise("  MÜLLER,\tSample ") == normalise("sample Mu\u0308ller") == "muller sample"
    assert normalise("学生 一") != normalise("学生 二")


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        ("np.ones((2, 3)) @ np.ones((2, 3))", "as many columns"),
        ("np.ones((2, 3)).dot(np.ones(2))", "as many columns"),
        ("np.ones(2) * np.ones(3)", "use `@`"),
        ("1 if np.ones(2) > x else 0", "`.all()`"),
        ("[a for a, b in [(1, 2, 3)]]", "number of names"),
        ("x(1 - x)", "round brackets"),
        ("np.float64(x)(1 - x)", "round brackets"),
        ("[1, 2] * x", "np.array"),
        ("[1, 2] - x", "np.array"),
        ("[1].append(2) + x", "is None"),
        ("float(np.ones(2))", "take one number"),
        ("{[1, 2]}", "tuple"),
        ("f(x, x)", "`def` line"),
        ("np.arange(2).__iadd__(x)", "whole numbers"),
        ("[1, 2][2]", "starts at 0"),
        ("numpy.exp(x)", "spelling"),
        ("f(x)", "calling itself"),
        ("int('hidden')", "the check's own"),
    ],
)
def test_common_errors_are_explained(slip, advice):
    exercise = Checks().function("f", lambda x: x, errors={"invalid literal": "the check's own"})
    exercise.cases("a half", (0.5,))
    exec(f"f = lambda x: {slip}", namespace := {"np": np})
    assert advice in exercise.mark(Student(LocalLink(namespace, 5))).hint


def test_a_table_with_a_hole_is_told_where():
    assert form_hint([1, None], [1, 2]).startswith("Item [1] of the answer should be one number")


def test_a_change_to_a_helper_of_packaged_checks_means_a_regrade(tmp_path, monkeypatch):
    write(tmp_path / "kit/__init__.py", "from kit.parts import check")
    code = "from autograder.checks import Checks\ncheck = Checks()\ncheck.function('f', abs).cases('a', (1,))"
    write(tmp_path / "kit/parts.py", code)
    monkeypatch.syspath_prepend(tmp_path)
    test = graded("t", 1, 'from kit import check\n\ncheck("f", points=1)')
    write(tmp_path / "course/source/ps/ps.ipynb", notebook(test))
    assignment = Assignment(Course(tmp_path / "course"), "ps")
    before = fingerprint_of(assignment, settings := assignment.settings())
    write(tmp_path / "kit/parts.py", code.replace("(1,)", "(-1,)"))
    assert fingerprint_of(assignment, settings) != before
