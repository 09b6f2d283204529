"""An agent's body: six parts, each moving left (−1), still (0) or moving right (+1).

An action is the six positions. Functions take one action, shape (6,), or many, shape (…, 6).
"""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Integers = NDArray[np.signedinteger[Any]]
type Floats = NDArray[np.float64]

PARTS = ("left arm", "right arm", "left leg", "right leg", "head", "hips")
"""The body's parts, in the order in which an action lists their positions."""
LEFT_ARM, RIGHT_ARM, LEFT_LEG, RIGHT_LEG, HEAD, HIPS = range(6)
POSITIONS = (-1, 0, 1)

ACTIONS = np.array(list(product(POSITIONS, repeat=len(PARTS))), dtype=np.int8)
"""All 729 actions, one in each row. Shape (729, 6)."""
ACTIONS.flags.writeable = False


def row_of(action: ArrayLike) -> Any:
    """Where an action is in ACTIONS: its positions, plus 1, are that number's digits in base 3."""
    return (np.asarray(action) + 1) @ [243, 81, 27, 9, 3, 1]


def partners(action: ArrayLike) -> Integers:
    """For each limb, the position of the other of its pair. The head and hips have none, so 0.

    >>> partners([1, 0, -1, 1, 1, 1]).tolist()
    [0, 1, 1, -1, 0, 0]
    """
    others = np.asarray(action)[..., [RIGHT_ARM, LEFT_ARM, RIGHT_LEG, LEFT_LEG, HEAD, HIPS]]
    others[..., HEAD:] = 0
    return others


def other_positions(position: Integers) -> tuple[Integers, Integers]:
    """The two positions that a part is not in: the next two round the circle −1, 0, 1."""
    return (position + 2) % 3 - 1, position % 3 - 1


def moving_parts(action: ArrayLike) -> Any:
    """How many parts are not still: 0 to 6."""
    return abs(np.asarray(action)).sum(axis=-1)


def opposed_pairs(action: ArrayLike) -> Any:
    """How many pairs of limbs move in opposite directions: 0, 1 or 2."""
    return (np.asarray(action) * partners(action) == -1).sum(axis=-1) // 2


def describe(action: ArrayLike) -> str:
    """One action as arrows, in the order of PARTS.

    >>> describe([-1, 1, 0, 0, 0, 1])
    '← → · · · →'
    """
    return " ".join("←·→"[int(position) + 1] for position in np.asarray(action))
