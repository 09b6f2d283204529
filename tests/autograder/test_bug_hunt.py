"""Catch the bug: marks for the mistakes that a student's tests expose, and for nothing else."""

from pathlib import Path

import numpy as np
import pytest

from autograder.checks import Checks
from autograder.checks.local import LocalLink
from autograder.checks.proxy import Student
from autograder.teach.source.seal import seal


def fires(w, threshold, x):
    return int(w @ x >= threshold)


def is_unit(w, threshold, x):
    """There is a bit for each weight."""
    return len(w) == len(x) > 0 and set(x) <= {0, 1}


check = Checks()
unit = check.function("fires", fires, valid=is_unit)
unit.cases(
    "any",
    (np.array([1.0, 1.0]), 2.0, [1, 1]),
    draw=lambda rng: (rng.random(3), rng.random(), rng.integers(0, 2, 3).tolist()),
)
unit.mistake("A tie fires.", lambda w, t, x: int(w @ x > t))
unit.mistake("Weights have signs.", lambda w, t, x: int(abs(w) @ x >= t))
unit.mistake("There may be one input.", lambda w, t, x: fires(w, t, x) + 0 * x[1])
hunt = check.bug_hunt("tests", unit, bugs=["tie", "signs", "one input"], most=4)
TIE, SIGN, ONE = ([1, 2], 3, [1, 1], 1), ([-1, 0], 0.5, [1, 0], 0), ([1], 5, [1], 0)


def marked(tests, exercise=hunt, secret="secret", **options):
    return exercise.mark(Student(LocalLink({exercise.name: tests}, 5)), secret, **options)


@pytest.mark.parametrize(
    ("tests", "caught"),
    [
        ([([1, 2], 9, [1, 1], 0)], 0),
        ([TIE, TIE, TIE], 1),
        ([TIE, SIGN], 2),
        ((list(TIE), SIGN, (np.ones(1), 5, (True,), False)), 3),
        ([([-1], -1, [1], 1), ([-1], 0, [1], 0)], 3),
    ],
)
def test_each_bug_that_is_exposed_earns_a_share(tests, caught):
    for explain in (True, False):
        outcome = marked(tests, explain=explain)
        assert (outcome.credit, outcome.progress) == (caught / 3, f"{caught} of 3 bugs caught")


def test_of_several_wrong_results_one_that_can_be_explained_is_shown():
    odd, tie = ([1, 2], 9, [1, 1], 1), (*TIE[:3], 0)
    outcome = marked([odd, tie])
    assert outcome.credit == 0 and "A tie fires." in outcome.hint and "test 2" in outcome.details
    assert "test 1" in marked([odd, odd, SIGN]).details


def test_a_bug_that_got_past_is_a_clue():
    assert "Weights have signs." in marked([TIE, ONE]).details


@pytest.mark.parametrize(
    ("test", "told"),
    [
        (([1, 2], 3, [1, 1], 0), "The right code fails"),
        (([1, 2], 3, [1, 2], 1), "a bit for each weight"),
        (([1, 2], 3, [1], 0), "a bit for each weight"),
        (([1, 2], 3, [1, 0.5], 0), "x should be something like [1, 1]"),
        (([[1, 2]], 3, [1], 0), "w should be"),
        ((["1", "2"], 3, [1, 1], 1), "w should be"),
        (([1, 2], print, [1, 1], 1), "threshold should be"),
        (([1, 2], float("nan"), [1, 1], 0), "from −100 to 100"),
        (([1, 2], 10**9, [1, 1], 0), "from −100 to 100"),
        (([1] * 30, 3, [1] * 30, 1), "at most 40 values"),
        (([[]] * 9999, 3, [1], 1), "at most 40 values"),
        (([1, 2], 3, [1, 1]), "(w, threshold, x, expected)"),
        (lambda f: True, "(w, threshold, x, expected)"),
    ],
)
def test_one_unfair_test_spoils_the_set(test, told):
    outcome = marked([TIE, SIGN, ONE, test])
    assert (outcome.credit, outcome.fault) == (0, "") and told in str(outcome)


@pytest.mark.parametrize(
    ("test", "told"),
    [
        (([1, 2], 3, [1, 1], 0), "gives your result: A tie fires."),
        (([-1, 0], 0.5, [1, 0], 1), "gives your result: Weights have signs."),
        (([1, 2], 9, [1, 1], 1), "Yours is too high."),
        (([1, 2], 9, [1, 1], [0]), "a sequence of 1 number, and should be one number"),
    ],
)
def test_a_wrong_result_is_explained_and_not_corrected(test, told):
    outcome = marked([SIGN, test])
    assert told in str(outcome) and "expected" not in outcome.details
    assert outcome.hint == marked([SIGN, test], explain=False).hint


def test_a_lone_test_needs_no_list_round_it():
    assert marked(TIE) == marked(list(TIE)) == marked([TIE]) and marked(TIE).credit == 1 / 3
    assert "each of the form" in marked([TIE, SIGN, ONE, TIE[:3]]).hint


def test_the_checks_own_cases_are_tests_like_any_other():
    own = [1, 1], 2, (True, True), 1
    assert marked([own, SIGN, ONE]).credit == 1
    assert marked([own]) == marked([TIE]) and marked([own]).credit == 1 / 3
    only_ties = Checks().bug_hunt("ties", unit, bugs=["tie"])
    assert marked([own], only_ties).state == "passed"


def test_a_dump_earns_nothing_and_a_few_random_tests_little():
    assert "at most 4 tests" in marked([TIE, SIGN, ONE] * 100).hint
    assert marked(...).state == "not started" and marked([]).credit == 0
    assert hunt.by_chance() == 0


def test_a_judge_takes_inputs_only_and_a_bug_that_hangs_is_caught():
    def forever(n, step):
        while n:
            n -= 2
        return 1

    check = Checks()
    any_divisor = check.function(
        "divisor",
        lambda n, step: 1,
        judge=lambda d, n, _: "No." if n % d else None,
        valid=lambda n, _: n > 0,
    )
    any_divisor.cases("any", (6, abs))
    any_divisor.mistake("Odd numbers.", forever)
    any_divisor.mistake("Three.", lambda n, step: 3)
    inputs = check.bug_hunt("inputs", any_divisor, given={"step": abs})
    assert [marked(tests, inputs).credit for tests in ([12], [4], [(5,)], [-1])] == [0, 0.5, 1, 0]


def test_an_author_is_told_what_a_hunt_lacks():
    with pytest.raises(ValueError, match="0 of the mistakes"):
        Checks().bug_hunt("h", unit, bugs=["no such"])
    with pytest.raises(ValueError, match="`valid`"):
        Checks().bug_hunt("h", Checks().function("f", abs))


def test_sealed_a_student_learns_at_home_whether_the_tests_are_allowed():
    module, deferred = seal(check, {__name__: Path(__file__).read_bytes()})
    assert deferred == ["tests: the right code passes them", "tests: they catch every bug"]
    assert b"w @ x" not in module
    exec(module, namespace := {})
    sealed = namespace["check"].exercises["tests"]
    assert marked([TIE], sealed, None).state == "form accepted"
    for test in [([1, 2], 3, [1, 2], 1), 7]:
        assert marked([test], sealed, None) == marked([test])
