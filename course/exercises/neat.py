"""The checks for assignment 07-neat."""

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks import Checks, Wrong
from course.evolution import hyperneat, novelty, operators
from course.evolution.genome import Array, Links
from course.exercises.genes import Case, children, some_links, weight

check = Checks()


# 1. Adding a link


def new_link(rng: Generator, on: float) -> Case:
    return some_links(rng, 8, nodes=6, on=on), *rng.permutation(6)[:2].tolist()


CHAIN = {0: (1, 2, 1.0, True), 1: (2, 3, 1.0, True), 2: (3, 4, 1.0, True)}
cycle = check.function("makes_cycle", operators.makes_cycle, forbid=[operators])
cycle.cases(
    "paths of any length",
    (CHAIN, 2, 1),
    (CHAIN, 1, 3),
    (CHAIN, 4, 1),
    draw=lambda rng: new_link(rng, 1),
    hint="Follow the links from `target` as far as they go. Do you ever reach `source`?",
    count=60,
)
cycle.cases(
    "self-loops and disabled links",
    (CHAIN, 2, 2),
    draw=lambda rng: new_link(rng, 0.5),
    hint="A link from a node to itself is a cycle, and disabled links count like any other.",
    count=60,
)
cycle.mistake(
    "You look only one link ahead. A cycle can pass through many nodes.",
    lambda g, s, t: any(gene[:2] == (t, s) for gene in g.values()),
)
cycle.mistake(
    "You search the wrong way. The new link closes a loop if its target leads to its source.",
    lambda g, s, t: operators.makes_cycle(g, t, s),
)


# 2. The compatibility distance


def relatives(rng: Generator, first: slice, second: slice, on: float = 1) -> tuple[Links, Links]:
    """Two parts of one pool of 12 genes, with different weights."""
    pool = list(some_links(rng, 12).items())
    a = {n: (s, t, w, bool(rng.random() < on)) for n, (s, t, w, _) in pool[first]}
    b = {n: (s, t, w + weight(rng), bool(rng.random() < on)) for n, (s, t, w, _) in pool[second]}
    return a, b


def pair(rng: Generator, first: slice, second: slice) -> Case:
    return *relatives(rng, first, second, 0.8), *(abs(weight(rng)) for _ in range(3))


distance = operators.distance
A = {1: (1, 4, 1.0, True), 2: (2, 4, 2.0, True), 4: (3, 4, 1.0, True)}
B = {1: (1, 4, 2.0, True), 2: (2, 4, -1.0, True), 3: (1, 5, 1.0, True), 5: (5, 4, 1.0, True)}
measuring = check.function("distance", distance, forbid=[operators])
measuring.cases(
    "matching genes only",
    (A, A | {2: (2, 4, -1.0, True)}, 1, 1, 1),
    draw=lambda rng: pair(rng, slice(4), slice(4)),
    hint="W̄ is the mean of the absolute differences in weight, over all the genes that both have.",
)
measuring.cases(
    "excess and disjoint genes",
    (A, B, 100, 10, 1),
    (B, A, 100, 10, 1),
    draw=lambda rng: pair(rng, slice(6), slice(3, 10)),
    hint="Look at both genomes. An unmatched gene is excess if it is past the other's last number.",
    weight=2,
)
measuring.cases(
    "nothing in common",
    draw=lambda rng: pair(rng, slice(3), slice(3, 7)),
    hint="With no matching genes, W̄ is 0.",
)
measuring.mistake(
    "You swapped excess and disjoint. Excess genes lie beyond the end of the other genome.",
    lambda a, b, c1, c2, c3: distance(a, b, c2, c1, c3),
)
measuring.mistake(
    "You add up the differences in weight. W̄ is their mean.",
    lambda a, b, c1, c2, c3: distance(a, b, c1, c2, c3 * len(a.keys() & b.keys())),
)


# 3. Crossover

crossing = check.exercise("crossover", forbid=[operators], stand_in=operators.crossover)


def cross(crossover: Any, fitter: Links, other: Links, rng: Generator, times: int) -> list[Links]:
    litter = children(crossover, (fitter, other), rng, times)
    for child in litter:
        if child.keys() != fitter.keys():
            hint = "The child has exactly the fitter parent's genes: none more, and none fewer."
            raise Wrong(hint, yours=list(child), expected=list(fitter))
        for n, gene in child.items():
            if gene[:3] not in (fitter[n][:3], other.get(n, fitter[n])[:3]):
                hint = "Each gene keeps its ends, and takes one parent's weight, not a blend."
                raise Wrong(hint, yours=gene, case=f"the parents have {fitter[n]}, {other.get(n)}")
    return litter


@crossing.stage("the fitter parent's genes", weight=0)
def inherits(crossover: Any, rng: Generator) -> None:
    cross(crossover, *relatives(rng, slice(6), slice(3, 10)), rng, 5)


@crossing.stage("weights from either parent")
def mixes(crossover: Any, rng: Generator) -> None:
    fitter, other = relatives(rng, slice(8), slice(2, 11))
    litter = cross(crossover, fitter, other, rng, 300)
    own = np.array([[c[n][2] == fitter[n][2] for n in fitter if n in other] for c in litter])
    if not 0.42 < own.mean() < 0.58:  # over six standard deviations either way
        hint = "A matching gene should take each parent's weight half of the time."
        raise Wrong(hint, yours=f"{own.mean():.0%} from the fitter", expected="50%")
    if (own[:, 0] == own[:, 1]).mean() > 0.8:
        raise Wrong("You toss one coin for the whole child. Toss one for each gene.")


@crossing.stage("disabled genes")
def switches(crossover: Any, rng: Generator) -> None:
    fitter, other = relatives(rng, slice(6), slice(2, 8))
    alone, _, mine, theirs, both, _ = fitter
    for parent, n in (
        (fitter, alone),
        (fitter, mine),
        (other, theirs),
        (fitter, both),
        (other, both),
    ):
        parent[n] = (*parent[n][:3], False)
    litter = cross(crossover, fitter, other, rng, 1000)
    for n in fitter:
        off = np.mean([not child[n][3] for child in litter])
        case = f"the parents have {fitter[n]}, {other.get(n)}"
        if n in (alone, mine, theirs, both) and not 0.665 < off < 0.835:
            hint = "A gene that is disabled in either parent is disabled in 75% of the children."
            raise Wrong(hint, case=case, yours=f"{off:.0%}", expected="75%")
        if n not in (alone, mine, theirs, both) and off:
            raise Wrong("A gene that no parent has disabled stays enabled.", case=case)


# 4. Fitness sharing


def species_scores(rng: Generator) -> Case:
    sizes = rng.integers(1, 6, rng.integers(2, 5))
    return ([rng.integers(1, 20, size).tolist() for size in sizes],)


sharing = check.function("shares", operators.shares, forbid=[operators])
sharing.cases(
    "any species",
    ([[1, 1, 1], [3]],),
    draw=species_scores,
    hint="Divide each score by its species' size, add up each species, and divide by the total.",
)
sharing.mistake(
    "You do not divide by the size of the species, so a large one wins by numbers alone.",
    lambda scores: operators.shares([[sum(members)] for members in scores]),
)
sharing.mistake(
    "The parts must add up to 1: divide each by their total.",
    lambda scores: [np.mean(members) for members in scores],
)
sharing.mistake(
    "You use only the best of each species. Every member counts.",
    lambda scores: operators.shares([[max(members)] for members in scores]),
)


# 5. The substrate query


def plane(w: list[float], x1: Array, y1: Array, x2: Array, y2: Array) -> Array:
    return w[0] * x1 + w[1] * y1 + w[2] * x2 + w[3] * y2


def substrate(rng: Generator, scale: float) -> Case:
    sources, targets = (rng.uniform(-1, 1, (n, 2)).round(2) for n in rng.integers(2, 5, 2))
    return partial(plane, rng.uniform(-scale, scale, 4).tolist()), sources, targets


query = hyperneat.query
querying = check.function("query", query, forbid=[query], tolerance=1e-5)
querying.cases(
    "values within ±1",
    (
        partial(plane, [1, 0, 0, 0.25]),
        np.array([[0.6, 0], [-0.6, 0]]),
        np.array([[0, 0], [0, 1.0]]),
    ),
    draw=lambda rng: substrate(rng, 0.25),
    hint="W[j, i] is from source i to target j. It is 0 within ±0.2, and grows from 0 beyond that.",
    weight=2,
)
querying.cases(
    "larger values",
    draw=lambda rng: substrate(rng, 2),
    hint="No weight may go beyond ±3: treat a value past ±1 as ±1.",
)
querying.mistake(
    "Your matrix is transposed. It needs a row for each target.", lambda f, s, t: query(f, s, t).T
)
querying.mistake(
    "You lose the sign: a negative value gives a negative weight.",
    lambda f, s, t: abs(query(f, s, t)),
)
querying.mistake(
    "The source's coordinates come first: `pattern(x1, y1, x2, y2)`.",
    lambda f, s, t: query(f, t, s).T,
)


# 6. Novelty


def crowd(rng: Generator, archived: int) -> Case:
    behaviours, archive = (rng.uniform(0, 9, (n, 2)).round(3) for n in (6, archived))
    if archived:
        behaviours[1] = behaviours[0]
    return behaviours, archive, int(rng.integers(2, 5))


ρ = novelty.novelty
scoring = check.function("novelty", ρ, forbid=[novelty])
scoring.cases(
    "an empty archive",
    (np.array([[0.0, 0], [3, 4], [3, 0]]), np.zeros((0, 2)), 2),
    draw=lambda rng: crowd(rng, 0),
    hint="Sort the straight-line distances to all the others, and average the k smallest.",
)
scoring.cases(
    "an archive, and twins",
    draw=lambda rng: crowd(rng, 4),
    hint="The archive counts too, and so does another robot at the very same place.",
    weight=2,
)
scoring.mistake(
    "Each robot counts itself as its nearest neighbour, at distance 0. Leave that one out.",
    lambda b, a, k: ρ(b, a, k - 1) * (k - 1) / k,
)
scoring.mistake("You ignore the archive.", lambda b, a, k: ρ(b, a[:0], k))
scoring.mistake("You add up the k distances. Take their mean.", lambda b, a, k: ρ(b, a, k) * k)
