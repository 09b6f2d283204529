"""A check that is not run again for known replies marks just as one that is."""

import random

import pytest
from helpers import cell, graded, notebook, write

from autograder.marking import precedents
from autograder.marking.loading import load_checks

CHECKS = """
from autograder.checks import Checks, Wrong

check = Checks(deterministic=DETERMINISTIC)
check.judged = []
double = check.function("double", lambda x: 2 * x)
double.cases("any", (1,), draw=lambda rng: (int(rng.integers(10**6)),), count=3)

@double.stage("a whole number")
def is_whole(answer, rng):
    check.judged.append(1)
    if type(answer(ARGUMENT)) is not int:
        raise Wrong("Give an int.")
"""
ANSWERS = {  # and what each earns of 2
    "return 2 * x": 2,
    "return x + x": 2,
    "print(x); return 2 * x": 2,
    "return 2.0 * x": 1,
    "return 2 * x if x else False": 1,
    "return x * x": 0,
    "return 2 * x if x else 1 / 0": 1,
    "calls.append(x); return 2 * x * (len(calls) < 9)": 0,  # wrong only on its last fresh case
    "while not x: pass\n    return 2 * x": 1,
    "return 2 * x if x else __import__('os')._exit(0)": 0,
}


def book(body):
    test = graded("double", 2, 'from checks import check\ncheck("double", points=2)')
    return notebook(cell(f"calls = []\ndef double(x):\n    {body}", "answer", solution=True), test)


@pytest.fixture(scope="module")
def grader_with(grader_for, tmp_path_factory):
    def start(deterministic, argument="0"):
        root = tmp_path_factory.mktemp("precedents")
        write(root / "source/ps/ps.ipynb", book("pass"))
        text = CHECKS.replace("DETERMINISTIC", str(deterministic)).replace("ARGUMENT", argument)
        write(root / "source/ps/checks.py", text)
        grader = grader_for(root, seconds=0.2)
        grader.judged = load_checks("checks", grader.job.folder).judged
        return grader

    return start


def test_a_class_in_any_order_is_marked_as_it_is_one_by_one(grader_with):
    plain, quick = grader_with(False), grader_with(True)
    expected = {body: plain(book(body)).marks["double"] for body in ANSWERS}
    assert {body: mark.score for body, mark in expected.items()} == ANSWERS
    for body in ["return 2 * x", *random.Random(0).sample([*ANSWERS] * 2, 2 * len(ANSWERS))]:
        assert quick(book(body)).marks["double"] == expected[body]


@pytest.mark.parametrize(
    ("deterministic", "room", "times"), [(1, 9999, 1), (1, 0, 3), (0, 9999, 3)]
)
def test_equal_results_are_judged_once_only_if_the_checks_allow_it(
    grader_with, monkeypatch, deterministic, room, times
):
    monkeypatch.setattr(precedents, "MAX_BYTES", room * 2**20)
    grader = grader_with(bool(deterministic))
    for body in ("return 2 * x", "return x + x", "return x * 2"):
        assert grader(book(body)).total == 2
    assert len(grader.judged) == times


def test_a_check_that_is_not_as_deterministic_as_it_says_goes_to_a_person(grader_with):
    grader = grader_with(True, argument="len(check.judged) + 1")
    assert grader(book("return 2 * x")).total == 2
    verdict = grader(book("return 2 * x if x != 2 else 4.0"))
    assert precedents.STRAYED in verdict.result.reviews[0]
