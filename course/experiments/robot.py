"""Units 4 and 5: robots with and without memory."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from course import views
from course.agents import ElmanRobot, Iconic, Maze, Robot, mazes, robots, simulate, taught_network
from course.agents.boundary import first_fault
from course.experiments import Demo
from course.experiments.results import NILSSON, TUTORIAL, Row, verdict

AGENTS: dict[str, tuple[Callable[[int], Robot], Maze]] = {  # from a seed; with a maze that suits it
    "reactive": (lambda seed: robots.Reactive(), mazes.HALL),
    "perceptron": (lambda seed: robots.PerceptronRobot(), mazes.HALL),
    "state-machine": (lambda seed: robots.StateMachine(), mazes.HALL),
    "patrol": (lambda seed: robots.patrol(), mazes.OPEN_ROOM),
    "iconic": (lambda seed: Iconic(), mazes.CORRIDORS),
    "elman": (lambda seed: ElmanRobot(taught_network(seed)), mazes.HALL),
}
UNSEEN = 1000  # the seed of the test rooms, which no network is trained from


def demo(path: Path | None, agent: str, seed: int) -> Demo:
    make, usual = AGENTS[agent]
    maze = Maze.read(path) if path else usual
    run = simulate(maze, make(seed))
    tight = maze.tight_cells
    figures = {"steps": len(run.steps), "dots_left": run.dots_left, "outcome": run.outcome}
    warning = ""
    if tight and agent not in ("iconic", "patrol"):
        warning = (
            f"Warning: tight spaces, which can trap a boundary follower: {len(tight)} cells, "
            f"first at column {tight[0][0] + 1}, row {tight[0][1] + 1}."
        )
    found = figures | {"tight_cells": tight}
    return Demo(found, repr(run), lambda: views.robot.robot_replay(run), warning)


def unseen_rooms(count: int) -> list[Maze]:
    rng = np.random.default_rng(UNSEEN)
    return [mazes.random_room(rng) for _ in range(count)]


def reproduce(seeds: int = 20) -> Iterator[Row]:
    rooms = unseen_rooms(20)
    starts = [replace(room, start=c, dots=frozenset()) for room in rooms for c in room.reachable]
    for name, robot in [
        ("eight sensors and no memory", robots.Reactive),
        ("four sensors and a memory", robots.StateMachine),
    ]:
        good = sum(first_fault(simulate(maze, robot())) is None for maze in starts)
        yield Row(
            f"a robot with {name} follows a boundary",
            f"{NILSSON}, chapters 2 and 5",
            "in any room without tight spaces",
            f"from {good:,} of {len(starts):,} starts, in {len(rooms)} random rooms",
            verdict(good == len(starts)),
        )

    system = robots.patrol().system
    before, after = robots.before_and_after(system, [0, 0, 0, 0, 0, 1])
    yield Row(
        "the patrol robot has only w6 on: where was it, and where will it be?",
        TUTORIAL,
        "one cell north, both times",
        f"it was one cell {before}, and will be one cell {after}",
        verdict(before == after == "north"),
    )

    tests = [*rooms, mazes.HALL, mazes.PILLAR]
    nets = map(taught_network, range(seeds))
    perfect = sum(not any(simulate(m, ElmanRobot(net)).dots_left for m in tests) for net in nets)
    yield Row(
        "a 4-8-4 Elman network can learn to follow a boundary",
        f"{NILSSON}, chapter 5",
        "it can; we have no figure",
        f"driving, {perfect} of {seeds} networks eat every dot in all of {len(tests)} unseen mazes",
        verdict(perfect == seeds, perfect > 0),
        seeds,
    )
