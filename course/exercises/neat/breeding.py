"""Exercises 1 to 4: NEAT's work on genes and species."""

from functools import partial

import numpy as np
from numpy.random import Generator

from autograder.checks import Checks, Handle, Wrong
from autograder.checks.function import Case
from autograder.checks.outcome import brief
from course.evolution import operators
from course.evolution.genome import Links
from course.evolution.operators import distance, makes_cycle, shares
from course.exercises.genes import CRASHES, children, is_genome, some_links, weight

check = Checks(open=True, deterministic=True)


# 1. Adding a link


def new_link(rng: Generator, on: float) -> Case:
    return some_links(rng, 8, nodes=6, on=on), *rng.permutation(6)[:2].tolist()


def may_link(links: Links, source: int, target: int) -> bool:
    """The genes have no cycle, and no two of them join the same nodes."""
    return is_genome(links)


def one_pass(links: Links, source: int, target: int) -> bool:
    reached = {target}
    for a, b, _, _ in links.values():
        if a in reached:
            reached.add(b)
    return source in reached


def one_branch(which: int, links: Links, source: int, node: int) -> bool:
    while node != source and (ahead := [b for a, b, _, _ in links.values() if a == node]):
        node = ahead[which]
    return node == source


ONE_LINK = "You look only one link ahead. A cycle can pass through many nodes."
CHAIN = {0: (1, 2, 1.0, True), 1: (2, 3, 1.0, True), 2: (3, 4, 1.0, True)}
cycle = check.function("makes_cycle", makes_cycle, valid=may_link, forbid=[operators])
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
cycle.mistake(ONE_LINK, lambda g, s, t: (t, s) in [gene[:2] for gene in g.values()])
cycle.mistake(ONE_LINK, lambda g, s, t: (t, s) in [gene[:2] for gene in g.values()] or s == t)
cycle.mistake(
    "You search the wrong way. The new link closes a loop if its target leads to its source.",
    lambda g, s, t: makes_cycle(g, t, s),
)
cycle.mistake(
    "One pass over the genes is not enough, since they come in any order. Go round again until "
    "you reach no new node.",
    one_pass,
)
for which in (0, -1):
    cycle.mistake(
        "Where several links leave a node, you follow only one. Add to the nodes that are still "
        "to visit, without replacing them, and say False only when none is left.",
        partial(one_branch, which),
    )
cycle.mistake(
    "You skip disabled links. They count, since a child may get them back.",
    lambda g, s, t: makes_cycle({n: gene for n, gene in g.items() if gene[3]}, s, t),
)
cycle.mistake(
    "A link from a node to itself is a cycle too.", lambda g, s, t: s != t and makes_cycle(g, s, t)
)
cycle.mistake(
    "When there is no cycle, your function gives back nothing. End it with `return False`.",
    lambda g, s, t: makes_cycle(g, s, t) or None,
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


def are_relatives(a: Links, b: Links, *coefficients: float) -> bool:
    """No genome is empty, or has a cycle or a link twice. Matching genes share ends. No c < 0."""
    agree = all(a[n][:2] == b[n][:2] for n in a.keys() & b.keys())
    return bool(a and b) and agree and is_genome(a) and is_genome(b) and min(coefficients) >= 0


A = {1: (1, 4, 1.0, True), 2: (2, 4, 2.0, True), 4: (3, 4, 1.0, True)}
B = {1: (1, 4, 2.0, True), 2: (2, 4, -1.0, True), 3: (1, 5, 1.0, True), 5: (5, 4, 1.0, True)}
measuring = check.function("distance", distance, valid=are_relatives, forbid=[operators])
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
    hint="An unmatched gene is excess if its number is above the other genome's highest. That "
    "need not be the last in the dict, nor its length.",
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
measuring.mistake(
    "You count only the genes that `a` has and `b` lacks. Look at both genomes.",
    lambda a, b, c1, c2, c3: (
        distance(a, b, 0, 0, c3) + sum(c1 if n > max(b) else c2 for n in a if n not in b)
    ),
)
measuring.mistake(
    "You count each excess gene as disjoint too. An unmatched gene is one or the other.",
    lambda a, b, c1, c2, c3: distance(a, b, c1 + c2, c2, c3),
)
measuring.mistake(
    "You never find an excess gene. Compare its number with the highest in the other genome.",
    lambda a, b, c1, c2, c3: distance(a, b, c2, c2, c3),
)


def enabled(links: Links) -> Links:
    return {n: gene for n, gene in links.items() if gene[3]}


measuring.mistake(
    "You leave disabled genes out of W̄. They count like any other.",
    lambda a, b, c1, c2, c3: distance(a, b, c1, c2, 0) + distance(enabled(a), enabled(b), 0, 0, c3),
)
measuring.mistake(
    "You skip disabled genes. They count like any other.",
    lambda a, b, *coefficients: distance(enabled(a), enabled(b), *coefficients),
)


# 3. Crossover

crossing = check.exercise(
    "crossover", forbid=[operators], stand_in=operators.crossover, errors=CRASHES
)
SWITCHES = {  # whether the fitter and the other parent have a gene enabled, if they have it
    (True, True): "A gene that no parent has disabled stays enabled.",
    (True, None): "A gene that only the fitter parent has, and has enabled, stays enabled.",
    (False, False): "A disabled gene stays disabled in 75% of the children, and wakes in the rest.",
    (False, True): "One parent is enough: the 75% rule holds if it is disabled in either parent.",
    (True, False): "Look at `other` too: the 75% rule holds if it is disabled in either parent.",
    (False, None): "The 75% rule also holds for a disabled gene that only the fitter parent has.",
}


def in_parents(n: int, fitter: Links, other: Links) -> str:
    its = brief(other[n]) if n in other else "missing"
    return f"gene {n} is {brief(fitter[n])} in fitter, and {its} in other"


def cross(
    crossover: Handle, fitter: Links, other: Links, rng: Generator, times: int
) -> list[Links]:
    litter = children(crossover, (fitter, other), rng, times)
    for child in litter:
        if child.keys() != fitter.keys():
            hint = "The child has exactly the fitter parent's genes: none more, and none fewer."
            case = f"fitter has the genes {list(fitter)}, and other has {list(other)}"
            raise Wrong(hint, case=case, yours=set(child), expected=set(fitter))
        for n, gene in child.items():
            if gene[:3] not in (fitter[n][:3], other.get(n, fitter[n])[:3]):
                hint = "Each gene keeps its ends, and takes one parent's weight, not a blend."
                raise Wrong(hint, yours=gene, case=in_parents(n, fitter, other))
    return litter


@crossing.stage("the fitter parent's genes", weight=0)
def inherits(crossover: Handle, rng: Generator) -> None:
    for parts in [(slice(2), slice(1, 3)), (slice(6), slice(3, 10))]:
        cross(crossover, *relatives(rng, *parts), rng, 5)


@crossing.stage("weights from either parent")
def mixes(crossover: Handle, rng: Generator) -> None:
    fitter, other = relatives(rng, slice(8), slice(2, 11))
    litter = cross(crossover, fitter, other, rng, 300)
    own = np.array([[c[n][2] == fitter[n][2] for n in fitter if n in other] for c in litter])
    if not 0.42 < own.mean() < 0.58:  # over six standard deviations either way
        hint = "A matching gene should take each parent's weight half of the time."
        raise Wrong(hint, yours=f"{own.mean():.0%} from the fitter", expected="50%")
    if (own[:, 0] == own[:, 1]).mean() > 0.8:
        raise Wrong("You toss one coin for the whole child. Toss one for each gene.")


@crossing.stage("disabled genes")
def switches(crossover: Handle, rng: Generator) -> None:
    fitter, other = relatives(rng, slice(6), slice(8))
    switched = dict(zip(fitter, SWITCHES, strict=True))
    for n, (first, second) in switched.items():
        fitter[n], other[n] = (*fitter[n][:3], first), (*other[n][:3], bool(second))
        if second is None:
            del other[n]
    litter = cross(crossover, fitter, other, rng, 1000)
    for n, states in switched.items():
        off = np.mean([not child[n][3] for child in litter])
        chance, slack = (0.75, 0.085) if False in states else (0, 0)  # six standard deviations
        if abs(off - chance) > slack:
            raise Wrong(
                SWITCHES[states],
                case=in_parents(n, fitter, other),
                yours=f"disabled in {off:.0%}",
                expected=f"disabled in {chance:.0%}",
            )
    for n in (n for n, states in switched.items() if False in states and n in other):
        own = np.mean([child[n][2] == fitter[n][2] for child in litter if child[n][3]])
        if not 0.2 < own < 0.8:  # over seven standard deviations either way
            raise Wrong(
                "Whenever you enable a disabled gene, it has the same parent's weight. Draw one "
                "number to choose the weight, and a new one for the 75% rule.",
                case=in_parents(n, fitter, other),
            )


# 4. Fitness sharing


def species_scores(rng: Generator) -> Case:
    sizes = rng.integers(1, 6, rng.integers(2, 5))
    return ([rng.integers(1, 20, size).tolist() for size in sizes],)


sharing = check.function(
    "shares", shares, valid=lambda scores: min(map(min, scores)) > 0, forbid=[operators]
)
sharing.cases(
    "any species",
    ([[1, 1, 1], [3]],),
    draw=species_scores,
    hint="Divide each score by its species' size, add up each species, and divide by the total.",
)
sharing.mistake(
    "You do not divide by the size of the species, so a large one wins by numbers alone.",
    lambda scores: shares([[sum(members)] for members in scores]),
)
sharing.mistake(
    "The parts must add up to 1: divide each by their total.",
    lambda scores: [np.mean(members) for members in scores],
)
sharing.mistake(
    "You divide by the total of the raw scores. Divide by the total of the shared ones.",
    lambda scores: [np.mean(members) / sum(map(sum, scores)) for members in scores],
)
sharing.mistake(
    "You use only the best of each species. Every member counts.",
    lambda scores: shares([[max(members)] for members in scores]),
)
