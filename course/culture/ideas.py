"""Where an agent's ideas come from. Each function serves one agent, or many on leading axes."""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from course.culture.body import Integers, partners
from course.culture.network import MOVEMENT, SYMMETRY

UNBIASED = 0.5
STEP = 0.1
LEAST, MOST = 0.1, 0.9  # at a movement bias of 1, a moving head could never stop again
NOBODY = -1
SEARCHES = ("first", "best", "one")


def invent(action: ArrayLike, biases: ArrayLike, rate: float, rng: Generator) -> Integers:
    """A new idea: each part changes, with chance `rate`, to one of its two other positions.

    With biases (m, s), those two are chosen in proportion to their appeal,

        (m if it is a move, else 1 − m) × (s if it opposes the partner limb, else 1 − s),

    where the partner is as it was in `action`. Shapes (…, 6) and (…, 2) → (…, 6).
    """
    idea = np.array(action)
    changing = np.nonzero(rng.random(idea.shape) < rate)  # which agents, then which parts
    old, partner = idea[changing], partners(action)[changing]
    m, s = np.asarray(biases)[changing[:-1]].T

    def appeal(position: Integers) -> Any:
        return np.where(position != 0, m, 1 - m) * np.where(position * partner == -1, s, 1 - s)

    one, other = (old + 2) % 3 - 1, old % 3 - 1  # the next two round the circle −1, 0, 1
    draw = rng.random(len(old)) * (appeal(one) + appeal(other))
    idea[changing] = np.where(draw < appeal(one), one, other)
    return idea


def update_biases(biases: ArrayLike, h_worse: ArrayLike, h_fitter: ArrayLike) -> Any:
    """The knowledge-based operators: step (m, s) the way that MOVEMENT and SYMMETRY went.

    h_worse and h_fitter are the hidden nodes for two actions. Shapes (…, 2), (…, 6), (…, 6).
    """
    trends = np.sign(np.asarray(h_fitter) - np.asarray(h_worse))[..., [MOVEMENT, SYMMETRY]]
    return np.clip(np.asarray(biases, dtype=float) + STEP * trends, LEAST, MOST)


def imitate(mine: ArrayLike, theirs: ArrayLike, rng: Generator, search: str = "first") -> Any:
    """Which neighbour to copy, or NOBODY if the search finds none fitter than the agent.

    "first" looks through the neighbours in random order and takes the first fitter one, "best"
    takes the fittest, and "one" looks at just one of them.

    mine: the agent's fitness, shape (…). theirs: its neighbours', shape (…, k), with −∞ for any
    that it cannot see. Returns an index into the k, shape (…).
    """
    fitter = np.asarray(theirs) > np.asarray(mine)[..., None]
    behind = fitter.any(axis=-1)  # no search can help the others
    theirs, fitter = np.asarray(theirs)[behind], fitter[behind]
    if search == "first":
        eligible = fitter
    elif search == "best":
        eligible = theirs == theirs.max(axis=1, keepdims=True)
    elif search == "one":
        eligible = theirs > -np.inf
    else:
        raise ValueError(f"search is one of {', '.join(SEARCHES)}, not {search!r}")
    # The highest ticket in a lottery among the eligible is the first of them in a random order.
    winner = (eligible + rng.random(eligible.shape)).argmax(axis=1)
    choice = np.full(behind.shape, NOBODY)
    choice[behind] = np.where(fitter[np.arange(len(winner)), winner], winner, NOBODY)
    return choice if choice.ndim else int(choice)
