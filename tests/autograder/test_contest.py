"""`check.contest`, in this process."""

import random
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from autograder.checks import Checks, Trials
from autograder.checks.local import LocalLink
from autograder.checks.proxy import Student
from autograder.marking.gradescope.results import results
from autograder.marking.judge import Mark
from autograder.marking.submission import Marked, Result
from autograder.notebooks.importing import load
from autograder.notebooks.modules import gather

BARS = {"high": 30, "low": 10, "middle": 20}


def contest(play=lambda answer, seed: answer, **options):
    return Checks().contest("mine", play, bars=BARS, **options)


def mark(exercise, secret=None, **names):
    return exercise.mark(Student(LocalLink(names, 10)), secret)


@pytest.mark.parametrize(
    ("mean", "points", "beaten"),
    [(-5, 0, 0), (10, 0, 0), (11, 1.1, 1), (20, 2, 1), (27.5, 2.75, 2), (31, 3, 3), (999, 3, 3)],
)
def test_each_bar_earns_a_share_and_the_mark_rises_evenly_between(mean, points, beaten):
    outcome = mark(contest(), mine=[mean - 1, mean + 1])
    assert (outcome.score(3), outcome.progress) == (points, f"beats {beaten} of 3")


def test_the_margin_and_the_forecast_by_hand():
    outcome = mark(contest(), mine=[19, 21, 19, 21], NICKNAME="Synthetic")  # s / √n = 1 / √3
    assert outcome.entry["margin"] == pytest.approx(1.96 / 3**0.5)
    assert "20.0 ± 1.1 in 4 public" in outcome.details and "61% to 72%" in outcome.details


def test_the_forecast_holds_the_mark_about_19_times_in_20():
    exercise = contest(lambda _, seed: np.random.default_rng(next(seeds)).normal(20, 20, 100))
    seeds, held = iter(range(1000)), 0
    for _ in range(200):
        said = mark(exercise, mine=0).details.partition("would give ")[2].partition(" of")[0]
        ends = [int(end.rstrip("%")) for end in said.split(" to ")]
        held += ends[0] <= round(100 * mark(exercise, "secret", mine=0).credit) <= ends[-1]
    assert 182 <= held <= 198


def test_only_play_gets_the_secret_and_nothing_said_after_it_is_shown():
    seen, names = [], {"mine": random.random, "NICKNAME": "before"}

    def play(answer, seed):
        seen.append((seed, answer()))
        names["NICKNAME"] = seed
        return Trials([1, 2], details=f"it said {seed}")

    for secret in ("one", "one", "two", None):
        names["NICKNAME"] = "before"
        outcome = contest(play).mark(Student(LocalLink(names, 10)), secret)
        assert outcome.entry["nickname"] == "before"
        assert (seen[-1][0] in repr(outcome)) == (secret is None)
    seeds, drawn = zip(*seen, strict=True)
    assert seeds[0] == seeds[1] != seeds[2] and len(seeds[0]) == 32 and seeds[3] == "public"
    assert len(set(drawn)) == 1


@pytest.mark.parametrize("typed", [..., None, ["a"], print, "\ud800", [0] * 1_000_001])
def test_a_bad_nickname_costs_nothing(typed):
    outcome = mark(contest(), mine=[40, 41], NICKNAME=typed)
    assert (outcome.credit, outcome.entry["nickname"]) == (1, "")


@pytest.mark.parametrize("scores", [[], [40], [40, float("nan")], [40, float("inf")]])
def test_scores_that_have_no_mean_go_to_a_person(scores):
    outcome = mark(contest(), mine=scores)
    assert outcome.fault and not outcome.credit and outcome.entry is None


def test_a_doubt_matters_only_where_marks_are_lost():
    exercise = contest(lambda answer, _: Trials(answer, doubt="Look."))
    assert [mark(exercise, mine=[x, x]).doubt for x in (25, 35)] == ["Look.", ""]


def test_gradescopes_leaderboard_never_shows_the_hidden_score():
    test = SimpleNamespace(grade_id="t", points=3)
    job = SimpleNamespace(templates=[SimpleNamespace(name="ps", tests=[test])])
    graded, public = (
        Result({"ps": Marked({"t": Mark(1, mark(contest(), mine=scores))})})
        for scores in ([25, 27], [14, 16])
    )
    assert results(job, graded, public, "after_due_date")["leaderboard"] == [
        {"name": "t: public score", "value": 15},
        {"name": "t: ± (95%)", "value": 2, "order": "asc"},
    ]
    assert "leaderboard" not in results(job, graded, None, "visible")


def test_a_module_draws_the_same_numbers_whoever_hands_it_in():
    code = "import random, numpy as np\ndrawn = random.random(), np.random.default_rng().random()"
    drawn = set()
    for student in range(2):
        random.seed(student)
        load("synthetic.py", code)
        drawn.add(sys.modules.pop("synthetic").drawn)
    assert len(drawn) == 1


@pytest.mark.parametrize(
    ("line", "code", "notes"),
    [("w.npz (optional)", "", 0), ("w.npz", "", 1), ("w.npz (optional)", "open('w.npz')", 2)],
)
def test_an_optional_file_is_missed_only_by_code_that_names_it(line, code, notes):
    stub = f"### HAND IN: {line}\ndef f(): ...\n"
    assert len(gather({"a.py": (stub + code).encode()}, {"a.py": stub}, {}).notes) == notes


def test_suspicion_asks_for_a_person_only_if_marks_are_earned():
    exercise = contest(lambda answer, _: Trials(answer, doubt="Slow.", suspicion="Copied."))
    doubts = [mark(exercise, mine=[mean, mean]).doubt for mean in (0, 15, 99)]
    assert doubts == ["Slow.", "Slow. Copied.", "Copied."]


def test_a_check_that_is_run_before_the_import_says_so():
    outcome = mark(contest())
    assert outcome.state == "not started" and "Run the cell that imports it" in outcome.hint
