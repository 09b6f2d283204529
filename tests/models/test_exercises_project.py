"""The project's check, on fewer games. `verify` runs it whole, in the sandbox."""

import inspect
import random
import signal
import sys
import time
from itertools import count, pairwise

import numpy as np
import pytest

from autograder.checks.local import LocalLink
from autograder.checks.proxy import Student, TooSlow
from course.exercises.project import check, clock, match
from course.exercises.project.bars import BARS
from course.game import LADDER, designed, play, random_levels, referee, senses
from course.game.playing import NAMES

RNG = np.random.default_rng(0)
# Of the games that the bars were measured on.
FIRST_TWO = [[180, 100], [980, 470], [1010, 1130], [1050, 1270], [1060, 1070], [1686, 1960]]


@pytest.fixture(autouse=True)
def few_games(monkeypatch):
    monkeypatch.setattr(match, "GAMES", 4)


def mark(agent, secret="secret", link=LocalLink):
    return check.exercises["Agent"].mark(Student(link({"Agent": agent}, 60)), secret)


class Stroller:
    """Goes straight on while it can."""

    way = 0

    def __call__(self, percept):
        while senses.blocked(percept)[self.way]:
            self.way = (self.way + 1) % 4
        return NAMES[self.way]


def failing_in(game, fault, base=Stroller):
    made = count()

    class Agent(base):
        def __init__(self):
            self.number = next(made)

        def __call__(self, percept):
            if self.number == game and percept.ticks == 295:
                return fault()
            return super().__call__(percept)

    return Agent


def test_the_bars_are_those_of_todays_ladder():
    """If this fails, run `python benchmarks/project.py --bars`."""
    levels = random_levels(2, "bars")
    assert [play(rung, levels).scores.tolist() for rung in LADDER.values()] == FIRST_TWO
    assert [*BARS] == [*LADDER] and all(a + 50 < b for a, b in pairwise(BARS.values()))


def spin():
    while True:
        pass


def stubborn():
    while True:
        try:  # noqa: SIM105
            spin()
        except:  # noqa: E722
            pass


def shrug():
    try:
        spin()
    except:  # noqa: E722
        return "north"


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (spin, "ran out of time (test_exercises_project.py, line"),
        (stubborn, "ran out of time"),
        (shrug, "ran out of time"),
        (lambda: time.sleep(1000), "ran out of time"),
        (lambda: 1 / 0, "raised ZeroDivisionError"),
        (sys.exit, "raised SystemExit"),
        (lambda: print("north"), "returned None"),
    ],
)
def test_a_fault_costs_one_game(fault, said):
    levels, before = random_levels(3, 1), (signal.getsignal(signal.SIGALRM), sys.gettrace())
    sound = play(Stroller, levels).games
    first, hit, last = referee(levels, clock.TimedTeam(failing_in(1, fault), 0.06)).games
    assert (first, last) == (sound[0], sound[2])
    assert hit.fault.startswith(said) and hit.moves == sound[1].moves[:5] and hit.score > 0
    assert (signal.getsignal(signal.SIGALRM), sys.gettrace()) == before


def test_waiting_for_a_core_is_not_charged(monkeypatch):
    """A move that gets 2 ms of each look is slow by the clock, and is not asleep."""

    def starved():
        for _ in range(5):
            until = time.process_time() + 0.002
            while time.process_time() < until:
                pass
            signal.pause()
        return "north"

    [game] = referee(random_levels(1), clock.TimedTeam(failing_in(0, starved), 0.1)).games
    assert not game.fault


class Gambler:
    def __call__(self, percept):
        way = random.randrange(4) + np.random.randint(4) + random.Random().randrange(4)  # noqa: NPY002
        return NAMES[way % 4]


def test_unseeded_chance_gets_the_same_mark():
    first, second, other = mark(Gambler), mark(Gambler), mark(Gambler, "another")
    assert first == second and first.entry["score"] != other.entry["score"]
    assert first.entry["exhibit"] == other.entry["exhibit"]  # so it shows nothing of the secret


def test_what_a_stalled_game_drew_does_not_reach_the_others():
    class Shared:
        def __call__(self, percept):
            return NAMES[(random.randrange(4) + RNG.integers(4)) % 4]

    def draw():
        while True:
            random.random(), RNG.random()

    def moves(seconds):
        clock._reseed(Shared, 0)
        team = clock.TimedTeam(failing_in(0, draw, Shared), seconds)
        return referee(random_levels(2), team).games[1].moves

    assert moves(0.03) == moves(0.08)


@pytest.mark.parametrize("secret", [None, "secret"])
def test_an_agents_own_words_are_shown_only_for_public_mazes(secret):
    def tell():
        raise ValueError("the maze is")

    outcome = mark(failing_in(2, tell), secret)
    assert "raised an error" in outcome.hint and "forfeited 1," in outcome.details
    assert ("the maze is" in repr(outcome)) == (secret is None) and not outcome.doubt


def test_faults_that_may_be_the_graders_go_to_a_person(monkeypatch):
    monkeypatch.setattr(match, "SECONDS", 0.04)
    assert "out of time in 1 of" in mark(failing_in(2, spin)).doubt
    assert "FileNotFoundError" in mark(failing_in(2, lambda: open("/absent"))).doubt  # noqa: PTH123, SIM115


def test_at_the_limit_on_the_whole_check_the_points_so_far_count():
    class Cut(LocalLink):
        def ask(self, request):
            if sum(request["seed"] is not None for request in asked) == 2 and next(ticks) > 30:
                raise TooSlow
            asked.append(request)
            return super().ask(request)

    asked, ticks = [], count()
    outcome = mark(Stroller, link=Cut)
    assert outcome.entry["score"] > 0 and "out of time" in outcome.doubt


def test_the_students_process_is_sent_no_seed():
    class Tapped(LocalLink):
        def ask(self, request):
            sent[-1].append(request)
            return super().ask(request)

    sent = []
    for secret in ("one", "two"):
        sent.append([])
        mark(lambda percept: None, secret, Tapped)
    differing = [a["arguments"] for a, b in zip(*sent, strict=True) if a != b]
    [[_, numbers_and_percepts, _]] = differing
    assert len(numbers_and_percepts["tuple"][1]["tuple"]) == 7


@pytest.mark.parametrize("name", LADDER)
def test_a_rung_earns_nothing_whether_called_or_pasted(name, monkeypatch):
    monkeypatch.setattr(match, "GAMES", 2)
    rung = LADDER[name]
    if rung.__module__ == designed.__name__:
        assert "Write this one yourself" in mark(lambda percept: designed.Mapper()(percept)).hint
        exec(inspect.getsource(designed), pasted := {"__name__": "agent"})
        rung = pasted[rung.__name__]
    monkeypatch.setitem(BARS, name, 9999)  # two games could beat it by luck
    outcome = mark(rung)
    assert (outcome.credit, outcome.entry) == (0, None) and f"`{name}`" in outcome.doubt


def test_an_agent_that_improves_on_a_rung_counts(monkeypatch):
    results = play(LADDER["random"], random_levels(4))
    assert match.copied_rung(results) == "random"
    monkeypatch.setitem(BARS, "random", results.mean_score - 2 * results.margin - 1)
    assert match.copied_rung(results) is None


def test_the_replay_is_a_page_that_repeats_nothing_that_the_agent_said():
    shown = mark(failing_in(0, lambda: "<rude>")).entry["exhibit"]
    assert "rude" not in repr(shown) and match.replay(shown).startswith("<!DOCTYPE html>")
