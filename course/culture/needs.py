"""Needs: what makes one action fitter than another."""

from collections.abc import Callable, Sequence
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course.culture.body import ACTIONS, HEAD, Floats, moving_parts, opposed_pairs

type Fitness = Callable[[Any], Any]  # from one action, a list of six positions, to a number
type Change = tuple[int, int]  # a part, and its new position


def mating(action: ArrayLike) -> Any:
    """A display: F₁ = moving parts + 1.5 × opposed pairs + 2 × [the head is still].

    >>> mating([[0, 0, 0, 0, 0, 0], [-1, 1, -1, 1, 0, 1]]).tolist()
    [2.0, 10.0]
    """
    a = np.asarray(action)
    return moving_parts(a) + 1.5 * opposed_pairs(a) + 2 * (a[..., HEAD] == 0)


def tools(action: ArrayLike) -> Any:
    """Striking a stone: stand firm, swing both arms one way, watch them, and use the hips.

    F₂ = still legs + moving arms + 3 × [a swing] + 2 × [the head follows it] + [the hips move]

    >>> tools([[0, 0, 0, 0, 0, 0], [1, 1, 0, 0, 1, -1]]).tolist()
    [2.0, 10.0]
    """
    left_arm, right_arm, left_leg, right_leg, head, hips = np.moveaxis(np.asarray(action), -1, 0)
    still_legs = 2.0 - abs(left_leg) - abs(right_leg)
    moving_arms = abs(left_arm) + abs(right_arm)
    swing = left_arm * right_arm == 1
    return still_legs + moving_arms + 3 * swing + 2 * (swing & (head == left_arm)) + abs(hips)


def both(action: ArrayLike) -> Any:
    """The mean of the two needs. They pull the arms apart and together, so nothing scores 10."""
    return (mating(action) + tools(action)) / 2


NEEDS: dict[str, Fitness] = {"mating": mating, "tools": tools, "both": both}


def landscape(need: str | Fitness) -> Floats:
    """The fitness of each of ACTIONS, for a need's name or any function. Shape (729,)."""
    if isinstance(need, str) and need in NEEDS:
        return np.array(NEEDS[need](ACTIONS), dtype=float)
    if not callable(need):
        raise ValueError(f"need is {', '.join(NEEDS)} or a function of an action, not {need!r}")
    values = [need(action) for action in ACTIONS.tolist()]
    for action, value in zip(ACTIONS.tolist(), values, strict=True):
        number = value.item() if getattr(value, "shape", None) == () else value
        if not (isinstance(number, Real) and isfinite(number)):
            raise ValueError(f"a fitness is one finite number, but that of {action} is {value!r}")
    return np.array(values, dtype=float)


def optima(need: str | Fitness) -> list[list[int]]:
    """All the actions that share the highest fitness, found by trying every one."""
    fitness = landscape(need)
    return [action.tolist() for action in ACTIONS[fitness == fitness.max()]]


def epistasis(fitness: Fitness, action: Sequence[int], first: Change, second: Change) -> float:
    """What two changes gain together, less what they gain one at a time. 0 means independent.

    >>> epistasis(mating, [0, 0, 0, 0, 0, 0], (0, -1), (1, +1))
    1.5
    """

    def gain(*changes: Change) -> float:
        changed = list(action)
        for part, position in changes:
            changed[part] = position
        return float(fitness(changed) - fitness(list(action)))

    return gain(first, second) - gain(first) - gain(second)
