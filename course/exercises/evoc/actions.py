"""What the exercises share."""

from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks import Checks
from course.culture.body import ACTIONS, POSITIONS

check = Checks(open=True, deterministic=True)
type Action = list[int]


def an_action(rng: Generator, among: Any = ACTIONS) -> Action:
    return [int(position) for position in among[rng.integers(len(among))]]


def is_action(value: Any) -> bool:
    items = value.tolist() if isinstance(value, np.ndarray) else value
    is_six = isinstance(items, list | tuple) and len(items) == 6
    return is_six and all(isinstance(p, int | float) and p in POSITIONS for p in items)
