"""Where an agent's ideas come from. Each function serves one agent, or many on leading axes."""

from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from course.culture.batching import any_one_of
from course.culture.body import Integers, other_positions, partners
from course.culture.network import MOVEMENT, SYMMETRY

UNBIASED = 0.5
STEP = 0.1
LEAST, MOST = 0.1, 0.9  # at a movement bias of 1, a moving head could never stop again
NOBODY = -1
SEARCHES = ("first", "best", "one")


def appeal(position: Integers, partner: Integers, m: Any, s: Any) -> Any:
    """(m if it is a move, else 1 − m) × (s if it opposes the partner limb, else 1 − s)."""
    is_a_move, opposes = position != 0, position * partner == -1
    return np.where(is_a_move, m, 1 - m) * np.where(opposes, s, 1 - s)


def invent(action: ArrayLike, biases: ArrayLike, rate: float, rng: Generator) -> Integers:
    """A new idea: each part changes, with chance `rate`, to one of its two other positions.

    It picks in proportion to their `appeal`, given the biases (m, s), and the partner limb as it
    was in `action`. Shapes (…, 6) and (…, 2) → (…, 6).
    """
    idea = np.array(action)
    *agents, parts = np.nonzero(rng.random(idea.shape) < rate)  # an entry for each change
    old, partner = idea[*agents, parts], partners(action)[*agents, parts]
    m, s = np.asarray(biases)[*agents].T
    one, other = other_positions(old)
    for_one, for_other = appeal(one, partner, m, s), appeal(other, partner, m, s)
    takes_one = rng.random(len(old)) * (for_one + for_other) < for_one
    idea[*agents, parts] = np.where(takes_one, one, other)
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
    behind = fitter.any(axis=-1)  # only these agents search, since no search can help the others
    theirs, fitter = np.asarray(theirs)[behind], fitter[behind]
    if search == "first":  # the first fitter one in a random order is any fitter one
        found = any_one_of(fitter, rng)
    elif search == "best":
        found = any_one_of(theirs == theirs.max(axis=1, keepdims=True), rng)
    elif search == "one":
        found = any_one_of(theirs > -np.inf, rng)
    else:
        raise ValueError(f"search is one of {', '.join(SEARCHES)}, not {search!r}")
    choice = np.full(behind.shape, NOBODY)
    choice[behind] = np.where(fitter[np.arange(len(found)), found], found, NOBODY)
    return choice if choice.ndim else int(choice)
