"""An agent's network: an autoassociator, which learns to give back the action that it is shown.

x = action / 2          six inputs, each −½, 0 or ½
h = hidden_nodes        six concepts, on fixed links from the inputs
y = f(W u)              six outputs, where u = (x, h) and W, shape (6, 12), is learnt
"""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from course.culture.body import PARTS, Floats, Integers, moving_parts, opposed_pairs

NODES = ("LEFT", "RIGHT", "ARM", "LEG", "SYMMETRY", "MOVEMENT")
SYMMETRY, MOVEMENT = 4, 5
INSTANCES = np.array(  # a row for each node and a column for each part: 1 where they are linked
    [
        [1, 0, 1, 0, 0, 0],
        [0, 1, 0, 1, 0, 0],
        [1, 1, 0, 0, 0, 0],
        [0, 0, 1, 1, 0, 0],
        [1, 1, 1, 1, 0, 0],
        [1, 1, 1, 1, 1, 1],
    ]
)
# A pass moves an output's sum by c |u|² times its error. Here |u|² < 2 and f's slope is at most
# ¼, so with c = 2 an output never overshoots its target.
LEARNING_RATE = 2.0
PASSES = 50


def f(z: ArrayLike) -> Floats:
    """The logistic function, lowered to run from −½ to ½: 1 / (1 + e⁻ᶻ) − ½ = ½ tanh(z / 2)."""
    return np.asarray(0.5 * np.tanh(np.asarray(z) / 2))


def hidden_nodes(action: ArrayLike) -> Floats:
    """h = f(total / 2) for each of NODES. Shape (…, 6) → (…, 6).

    LEFT, RIGHT, ARM and LEG add up the positions of their instances. The other two count, as no
    weighted sum can be high for both (←, →) and (→, ←) and low for (·, ·), their midpoint.
    """
    a = np.asarray(action)
    counts = np.stack([opposed_pairs(a), moving_parts(a)], axis=-1)
    totals = np.concatenate([a @ INSTANCES[:SYMMETRY].T, counts], axis=-1)
    return f(totals / 2)


def positions(y: Floats) -> Integers:
    """The position that each output is nearest to: the thresholds are at ±¼."""
    return np.rint(2 * y).astype(np.int8)


class Autoassociators:
    """The networks of n agents, from small random weights. `who` picks some of the agents.

    >>> networks = Autoassociators(1, np.random.default_rng(0))
    >>> action = [[1, -1, 0, 0, 0, 1]]
    >>> networks.learn(action, hidden_nodes(action)).tolist()
    [[1, -1, 0, 0, 0, 1]]
    """

    def __init__(self, n: int, rng: Generator) -> None:
        self.weights = rng.uniform(-0.1, 0.1, (n, len(PARTS), len(PARTS) + len(NODES)))

    def outputs(self, action: ArrayLike, h: Floats, who: Any = ...) -> Floats:
        """y = f(W u). Shapes (n, 6) and (n, 6) → (n, 6)."""
        return f(np.einsum("...ij,...j->...i", self.weights[who], _joined(action, h)))

    def learn(self, action: ArrayLike, h: Floats, who: Any = ..., passes: int = PASSES) -> Integers:
        """The delta rule, W ← W + c (x − y) uᵀ, until each network's output equals its input.

        Returns the actions that the networks now give back. Shapes (n, 6) and (n, 6) → (n, 6).
        """
        W, u, x = self.weights[who], _joined(action, h), np.asarray(action) / 2
        # u is the same in every pass, so the passes add up to one change, W ← W + δ uᵀ,
        # and on the way the outputs' sums are (W + δ uᵀ) u = W u + δ |u|².
        Wu, length2 = np.einsum("...ij,...j->...i", W, u), (u * u).sum(axis=-1, keepdims=True)
        δ, y = np.zeros_like(Wu), f(Wu)
        wrong = np.arange(len(x))
        for _ in range(passes):
            wrong = wrong[(positions(y[wrong]) != 2 * x[wrong]).any(axis=1)]
            if not len(wrong):
                break
            δ[wrong] += LEARNING_RATE * (x[wrong] - y[wrong])
            y[wrong] = f(Wu[wrong] + δ[wrong] * length2[wrong])
        self.weights[who] = W + δ[..., :, None] * u[..., None, :]
        return positions(y)


def _joined(action: ArrayLike, h: Floats) -> Floats:
    """u = (x, h): all that the outputs can see."""
    return np.concatenate([np.asarray(action) / 2, h], axis=-1)
