"""What evolution does to genes. Each function works on plain links, and leaves them unchanged."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from course.evolution.genome import Links

WEIGHT, ENABLED = 2, 3  # their places in a gene
REPLACE = 0.1  # the chance that a mutating weight is replaced, not nudged
STAY_DISABLED = 0.75  # the chance that a gene is off in a child, if it is off in either parent


def mutate_weights(links: Links, size: float, rng: Random) -> Links:
    """Add a random amount from −size to size to each weight. One time in ten, start from 0."""
    child, random, span = {}, rng.random, 2.0 * size
    for number, (source, target, weight, enabled) in links.items():
        start = 0.0 if random() < REPLACE else weight
        step = span * random() - size  # a quicker rng.uniform(-size, size)
        child[number] = (source, target, start + step, enabled)
    return child


def split_link(links: Links, number: int, node: int, first: int, second: int) -> Links:
    """Put a new node in the middle of a link: a −w→ b becomes a −1→ node −w→ b.

    The old gene stays, switched off. `first` and `second` are the new genes' innovation numbers.
    """
    source, target, weight, _ = links[number]
    return links | {
        number: (source, target, weight, False),
        first: (source, node, 1.0, True),
        second: (node, target, weight, True),
    }


def makes_cycle(links: Links, source: int, target: int) -> bool:
    """Whether a new link would close a loop, because its target already leads to its source.

    Disabled links count, since a child may get them back.
    """
    reached, before = {target}, 0
    while source not in reached and len(reached) > before:
        before = len(reached)
        for a, b, _, _ in links.values():
            if a in reached:
                reached.add(b)
    return source in reached


def crossover(fitter: Links, other: Links, rng: Random) -> Links:
    """The child has the fitter parent's genes. A matching gene takes either parent's weight."""
    child, random = fitter.copy(), rng.random
    for number, gene in fitter.items():
        match = other.get(number)
        if match and random() >= 0.5:
            child[number] = match
        if not gene[ENABLED] or (match and not match[ENABLED]):
            source, target, weight, _ = child[number]
            child[number] = (source, target, weight, random() >= STAY_DISABLED)
    return child


def distance(a: Links, b: Links, c1: float, c2: float, c3: float) -> float:
    """The compatibility distance Δ = κ₁ n_E + κ₂ n_D + κ₃ W̄, where c1, c2 and c3 are the κs.

    Of the genes that only one genome has, n_E (excess) are newer than all of the other's, and n_D
    (disjoint) are not. W̄ is the mean difference in weight of the genes that both have. To divide
    the counts by the genomes' size N, as `NEATSettings.normalise` does, pass κ₁ / N and κ₂ / N.
    """
    matching, difference = 0, 0.0
    for number, gene in a.items():
        if number in b:
            matching += 1
            difference += abs(gene[WEIGHT] - b[number][WEIGHT])
    mean = difference / matching if matching else 0
    unmatched = len(a) + len(b) - 2 * matching
    excess = count_excess(a, b) if c1 != c2 else 0  # if κ₁ = κ₂, the two kinds count alike
    disjoint = unmatched - excess
    return c1 * excess + c2 * disjoint + c3 * mean


def count_excess(a: Links, b: Links) -> int:
    """How many genes, of either genome, are newer than all of the other's."""
    newest = min(max(a), max(b)) if a and b else -1
    return sum(number > newest for number in (*a, *b))


def shares(scores: list[list[float]]) -> list[float]:
    """Each species' part of the next generation, from its members' scores (none negative).

    Fitness sharing divides each score by the size of its species, so that a species cannot take
    over merely by being large.

    >>> shares([[1, 1, 1], [3]])
    [0.25, 0.75]
    """
    shared = [sum(score / len(members) for score in members) for members in scores]
    total = sum(shared)
    return [part / total if total else 1 / len(scores) for part in shared]


@dataclass(frozen=True)
class Operators:
    """The functions that evolution calls. Put one of your own in place of any of them."""

    mutate_weights: Callable[[Links, float, Random], Links] = mutate_weights
    split_link: Callable[[Links, int, int, int, int], Links] = split_link
    makes_cycle: Callable[[Links, int, int], bool] = makes_cycle
    crossover: Callable[[Links, Links, Random], Links] = crossover
    distance: Callable[[Links, Links, float, float, float], float] = distance
    shares: Callable[[list[list[float]]], list[float]] = shares
