"""The boxes task: see a large box and a small one, and point at the middle of the large one."""

from typing import NamedTuple

import numpy as np

from course.arrays import Array
from course.evolution.batching.repeats import once_each
from course.evolution.genome import Genome
from course.evolution.hyperneat import INPUTS, OUTPUTS, Query, pattern_of, query, sheet
from course.evolution.neat.search import Scores, Task

SIDE, TRIALS, FULL_MARKS, SOLVED = 11, 75, 30, 0.95
LINKS_AT_ONCE = 40_000


class Trials(NamedTuple):
    """T images, each of a large box and a small one."""

    images: Array  # shape (T, size, size), 1 inside a box
    centres: Array  # shape (T, 2): the row and column of the large box's middle

    @property
    def size(self) -> int:
        return int(self.images.shape[1])


def draw_trials(size: int = SIDE, seed: int = 0) -> Trials:
    """Boxes at random places that do not touch. They are 3 and 1 elevenths of the image wide."""
    zoom = size // SIDE
    if size % SIDE or zoom not in (1, 3, 5, 7):  # a box needs a middle pixel
        raise ValueError(f"the size must be 11, 33, 55 or 77, not {size}")
    rng, images, centres = np.random.default_rng([seed, size]), np.zeros((TRIALS, size, size)), []
    for image in images:
        large = small = rng.integers(3 * zoom // 2, size - 3 * zoom // 2, 2)
        while abs(large - small).max() < 3 * zoom:
            small = rng.integers(zoom // 2, size - zoom // 2, 2)
        for (row, column), half in (large, 3 * zoom // 2), (small, zoom // 2):
            image[row - half : row + half + 1, column - half : column + half + 1] = 1
        centres.append(large)
    return Trials(images, np.array(centres, dtype=float))


class Result(NamedTuple):
    """How a CPPN's network did on some trials."""

    activity: Array  # of the output sheet; shape (T, size, size)
    guesses: Array  # the row and column of its most active node; shape (T, 2)
    score: float  # from 0 to 1
    links: int

    def __repr__(self) -> str:
        if not self.links:
            return "no links: the CPPN's output is within ±0.2 everywhere, so the network is blind"
        return f"{self.score:.1%} with {self.links:,} links"


def judge(activity: Array, trials: Trials) -> tuple[Array, float]:
    """The guesses and the score, from the output sheet's activity, of shape (T, size²).

    A trial earns max(0, 30 − distance²) of 30. The distance is measured in cells of the 11 × 11
    sheet, whatever the resolution.
    """
    guesses = np.array(np.divmod(activity.argmax(axis=1), trials.size)).T
    squared = (((guesses - trials.centres) * SIDE / trials.size) ** 2).sum(axis=1)
    return guesses, float(np.maximum(0, 1 - squared / FULL_MARKS).mean())


def attempt(cppn: Genome, trials: Trials, query: Query = query) -> Result:
    """Build the network at the trials' resolution, and show it every image."""
    size, pattern, places = trials.size, pattern_of(cppn), sheet(trials.size)
    X = trials.images.reshape(-1, size**2)
    activity, links, many = np.empty(X.shape), 0, 1 + LINKS_AT_ONCE // size**2
    for first in range(0, size**2, many):  # some of the targets at a time, to spare the memory
        part = slice(first, first + many)
        W = np.asarray(query(pattern, places, places[part])).T
        np.matmul(X, W.astype(float), out=activity[:, part])
        links += int(np.count_nonzero(W != 0))
    guesses, score = judge(activity, trials)
    return Result(activity.reshape(trials.images.shape), guesses, score if links else 0.0, links)


def boxes_task(seed: int = 0, query: Query = query) -> Task:
    """The task for `search`: CPPNs are scored on 75 trials at 11 × 11, and each only once."""
    trials = draw_trials(SIDE, seed)
    mark = once_each(lambda cppn: attempt(cppn, trials, query).score)

    def score(cppns: list[Genome]) -> Scores:
        values = np.array([mark(cppn) for cppn in cppns])
        return Scores(values, values >= SOLVED)

    return Task(INPUTS, OUTPUTS, score)
