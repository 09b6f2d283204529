"""Plays a student's agent. The games are here, and only percepts and moves cross to their code."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import count

import numpy as np

from autograder.checks import Checks, Handle, Trials, drive
from autograder.checks.outcome import NotStarted, error_name
from autograder.checks.proxy import TooSlow
from course.exercises.project.bars import BARS
from course.exercises.project.borrowing import borrowed
from course.exercises.project.clock import OUT_OF_TIME, TimedTeam
from course.game import LADDER, Percept, Result, Results, Team, designed, referee
from course.game.levels import random_level, random_levels
from course.game.playing import Agent

GAMES = 100
SECONDS = 0.25  # for each game, so that all of them fit in the grader's 30 for one check
FIRST_SECONDS = 2.0  # for the exhibition, which also pays for whatever is loaded on first use
EXHIBITION = "exhibition"  # the seed of the one maze that the leaderboard shows
COMPARED = 20  # games, in the search for a rung that plays the same
# Errors that an agent can meet at grading and not at home.
OUR_DOING = re.compile(r"raised (FileNotFound|ModuleNotFound|Permission|Memory|OS)Error")
FAULTS = {  # by how the fault begins
    OUT_OF_TIME: f"Your agent ran out of time: it has {SECONDS} s for each whole game. Look for a "
    "loop that never ends, or for work that could be done once, when agent.py is imported.",
    "raised": "Your agent raised an error, which ends that game.",
    "": 'Your agent must return "north", "east", "south" or "west". Anything else ends that game.',
}


def exhibit(agent: Handle) -> dict[str, str]:
    """One game on a maze that anybody may see."""
    [game] = referee([random_level(EXHIBITION)], drive(TimedTeam, agent, FIRST_SECONDS)).games
    if game.fault.startswith("raised NotImplementedError") and not game.moves:
        raise NotStarted("Replace each `raise NotImplementedError()` in agent.py, and save it.")
    return {"moves": game.moves, "ending": game.ending}


def replay(shown: dict[str, str]) -> str:
    """Only the leaderboard draws, so grading need not import the views."""
    from course.views.drawing.page import page
    from course.views.game import game_replay

    fault = "gave no move" * (shown["ending"] == "forfeited")
    game = Result(random_level(EXHIBITION), 0, shown["ending"], shown["moves"], fault)
    return page("One game on a public maze", replace(game_replay(game), poster=0).html())


def play(agent: Handle, seed: str) -> Trials:
    team, is_stopped = drive(TimedTeam, agent, SECONDS), False

    def until_stopped(numbers: list[int], percepts: Percept) -> object:
        """At the limit on the whole check, the games that are left keep the points they have."""
        nonlocal is_stopped
        with suppress(TooSlow):
            return team(numbers, percepts)
        is_stopped = True
        return [OUT_OF_TIME] * len(numbers)

    results = referee(random_levels(GAMES, seed), until_stopped)
    scores = results.scores.tolist()
    if rung := copied_rung(results):
        return Trials(
            scores,
            "Your agent plays move for move like an agent of the ladder. It earns marks only if "
            "it scores clearly more than that one.",
            f"The agent that it plays like is `{rung}`.",
            doubt=f"It plays like the ladder's `{rung}`, and no better, so it earned nothing.",
            counts=False,
        )
    if is_stopped:
        return judged(results, 0)
    return replace(judged(results, _slowest(team)), suspicion=borrowed(team))


def judged(results: Results, slowest: float) -> Trials:
    """A fault's text is the student's, and could describe a maze, so it goes in `details` alone."""
    faults = {n: game.fault for n, game in enumerate(results.games) if game.fault}
    summary = f"It won {results.won:.0%} of the games."
    details = [f"Its slowest game took {slowest:.2f} s, of {SECONDS} allowed."] * (slowest > 0)
    hint = doubt = ""
    if faults:
        number, fault = next(iter(faults.items()))
        hint = next(text for start, text in FAULTS.items() if fault.startswith(start))
        summary += f" It forfeited {len(faults)}, each with the points that it had by then."
        if raised := re.match(r"raised (\w+)", fault):
            summary += f" The first ended in {error_name(raised[1])}."
        details.append(f'On random_levels({GAMES}, "public")[{number}], it {fault}.')
    if late := sum(fault.startswith(OUT_OF_TIME) for fault in faults.values()):
        doubt = f"It ran out of time in {late} of its games, which a faster machine might not."
    elif found := next(filter(None, map(OUR_DOING.match, faults.values())), None):
        doubt = f"It {found[0]}, perhaps only here."
    return Trials(results.scores.tolist(), hint, summary, "\n".join(details), doubt)


def copied_rung(results: Results) -> str | None:
    """A rung that makes all the same moves in half of the games, unless it is clearly beaten."""
    games = results.games[:COMPARED]
    for name, rung in LADDER.items():
        is_beaten = results.mean_score - 2 * results.margin > BARS[name]
        if not is_beaten and 2 * same_games(rung, games) >= len(games):
            return name
    return None


def same_games(rung: Agent, games: list[Result]) -> int:
    """In how many the rung makes the very same moves. It leaves each at the first that differs."""
    team, ticks = Team(rung), count()

    def shadow(numbers: list[int], percepts: Percept) -> list[str]:
        tick = next(ticks)
        moves = zip(numbers, team(numbers, percepts), strict=True)
        return [move * (games[n].moves[tick : tick + 1] == move[0]) for n, move in moves]

    return sum(not game.fault for game in referee([game.level for game in games], shadow).games)


def _slowest(team: Handle) -> float:
    with suppress(Exception):
        return float(np.max([*team.used.values()]))
    return 0.0


check = Checks(open=True)
check.contest(
    "Agent", play, bars=BARS, exhibit=exhibit, replay=replay, forbid=[designed], seconds=60
)
