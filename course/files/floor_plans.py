"""Reads a maze of straight walls, in the format of Lehman and Stanley's experiments."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from autograder.userfiles.text import read_text

MAX_BYTES, MAX_WALLS, MAX_STEPS, MAX_COORDINATE = 100_000, 200, 5_000, 100_000
HEADER = {  # the lines before the walls, and how many numbers each holds
    "the collision flag": 1,
    "the number of steps": 1,
    "the number of walls": 1,
    "the start (x y)": 2,
    "the heading": 1,
    "the goal (x y)": 2,
    "the point of interest (x y)": 2,
}


class FloorPlan(NamedTuple):
    walls: NDArray[np.float64]
    start: tuple[float, float]
    goal: tuple[float, float]
    heading: float
    steps: int
    sticky: bool


def read_floor_plan(path: Path | str) -> FloorPlan:
    try:
        return parse_floor_plan(read_text(path, MAX_BYTES))
    except ValueError as error:
        raise ValueError(f"{path} cannot be used as a maze: {error}") from None


def parse_floor_plan(text: str) -> FloorPlan:
    """The lines of `HEADER`, then x1 y1 x2 y2 for each wall. `#` starts a comment."""
    bare = (re.split("#|//", line)[0].strip() for line in text.splitlines())
    lines = [(number, line) for number, line in enumerate(bare, 1) if line]
    expected = [*HEADER.items(), *[("a wall (x1 y1 x2 y2)", 4)] * len(lines)]
    rows = [_numbers(*line, *what) for line, what in zip(lines, expected, strict=False)]
    if len(rows) < len(HEADER):
        raise ValueError(f"it ends before {list(HEADER)[len(rows)]}")
    [flag], [steps], [count], start, [heading], goal, _, *walls = rows
    if flag not in (0, 1):
        raise ValueError(f"the collision flag must be 0 or 1, not {flag:g}")
    if steps % 1 or not 1 <= steps <= MAX_STEPS:
        raise ValueError(f"the steps must be a whole number from 1 to {MAX_STEPS:,}")
    if not 1 <= count <= MAX_WALLS:
        raise ValueError(f"it announces {count:g} walls, and may have from 1 to {MAX_WALLS}")
    if count != len(walls):
        raise ValueError(f"it announces {count:g} walls, but lists {len(walls)}")
    if any(wall[:2] == wall[2:] for wall in walls):
        raise ValueError("one of its walls has no length")
    (x, y), (goal_x, goal_y) = start, goal
    return FloorPlan(np.array(walls), (x, y), (goal_x, goal_y), heading, int(steps), bool(flag))


def _numbers(number: int, line: str, what: str, count: int) -> list[float]:
    try:
        values = [float(word) for word in line.replace("−", "-").split()]
    except ValueError:
        values = []
    if len(values) != count:
        raise ValueError(f"line {number} should be {what}, but is {line[:40]!r}")
    if not all(abs(value) <= MAX_COORDINATE for value in values):
        raise ValueError(f"line {number} has a number that is not within ±{MAX_COORDINATE:,}")
    return values
