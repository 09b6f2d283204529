"""HyperNEAT: a CPPN paints the weights of another network, whose nodes have places."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course.arrays import Array
from course.evolution.genome import Genome, minimal
from course.evolution.neat.search import Scores, Task
from course.evolution.neat.settings import CPPN_FUNCTIONS, NEATSettings
from course.evolution.network import Network

type Pattern = Callable[[Array, Array, Array, Array], Array]  # x1, y1, x2, y2 → a value a link
type Query = Callable[[Pattern, Array, Array], ArrayLike]

INPUTS, OUTPUTS = ("x1", "y1", "x2", "y2", "dx", "dy"), ("weight",)
CUTOFF, MAX_WEIGHT = 0.2, 3.0
HYPERNEAT_SETTINGS = NEATSettings(
    population=100,
    add_node=0.1,
    add_link=0.2,
    change_function=0.1,
    nudge=1,
    functions=CPPN_FUNCTIONS,
    threshold=3,
    species=8,
)
"""For evolving a substrate's CPPN, whose nodes may take any of a CPPN's functions."""


def sheet(size: int) -> Array:
    """The places (x, y) of size × size nodes from −1 to 1, row by row. Shape (size², 2)."""
    return _sheet(size).copy()


@cache  # every CPPN of a search asks for the same one
def _sheet(size: int) -> Array:
    ticks = np.linspace(-1, 1, size)
    return np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)


def pattern_of(cppn: Genome) -> Pattern:
    """w = CPPN(x1, y1, x2, y2), for many links at once."""
    network = Network(cppn, np.float32)

    def pattern(x1: Array, y1: Array, x2: Array, y2: Array) -> Any:
        inputs = np.array([x1, y1, x2, y2, x2 - x1, y2 - y1], np.float32)  # the last are dx and dy
        return network(inputs.T).T[0]  # the network takes a row for each link, and has one output

    return pattern


def query(pattern: Pattern, sources: Array, targets: Array) -> Array:
    """The weight of the link from each of n sources to each of m targets. Shape (m, n).

    A row holds all the weights into one target, so this is the transpose of the lectures' W.
    A value within ±0.2 means no link. The rest, up to ±1, is stretched to run from 0 to ±3.
    """
    x1, y1 = np.tile(sources.T, len(targets))  # every source, paired with every target
    x2, y2 = np.repeat(targets.T, len(sources), axis=1)
    v = pattern(x1, y1, x2, y2).reshape(len(targets), len(sources))
    strength = (abs(v).clip(CUTOFF, 1) - CUTOFF) / (1 - CUTOFF)
    return np.asarray(np.sign(v) * strength * MAX_WEIGHT)


def express(cppn: Genome, task: Task, sources: ArrayLike, targets: ArrayLike) -> Genome:
    """The network that a CPPN builds for a task. It has no hidden nodes, and no memory.

    `sources` are the places of that network's bias and inputs, and `targets` of its outputs.
    """
    blank = minimal(task.inputs, task.outputs, "logistic")
    places = np.asarray(sources, dtype=float), np.asarray(targets, dtype=float)
    if [p.shape for p in places] != [(len(blank.given), 2), (len(blank.outputs), 2)]:
        raise ValueError("give a place (x, y) for the bias and each input, and for each output")
    weights = query(pattern_of(cppn), *places).ravel().tolist()
    links = {n: (a, b, weights[n], weights[n] != 0) for n, (a, b, _, _) in blank.links.items()}
    return replace(blank, links=links)


def through_substrate(task: Task, sources: ArrayLike, targets: ArrayLike) -> Task:
    """The same task for CPPNs: what is scored is the network that `express` makes of each."""

    def score(cppns: list[Genome]) -> Scores:
        return task.score([express(cppn, task, sources, targets) for cppn in cppns])

    return Task(INPUTS, OUTPUTS, score)
