"""What the checks for units 6 and 7 share: random genes, and reading those that come back."""

from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks import Wrong, drive
from course.evolution.genome import Links

type Case = tuple[Any, ...]
NOT_LINKS = "Return a dict from innovation numbers to genes `(source, target, weight, enabled)`."
CRASHES = {  # part of an error's message, and its usual cause
    "Random": "`rng` is Python's `random.Random`, not NumPy's generator. Draw one number at a "
    "time, with `rng.random()` or `rng.uniform(a, b)`.",
    "'tuple' object": "A gene is a tuple, which cannot be changed. Make a new one.",
}


def weight(rng: Generator) -> float:
    return round(float(rng.uniform(0.2, 3) * rng.choice([-1, 1])), 2)


def some_links(rng: Generator, count: int, nodes: int = 7, on: float = 0.7) -> Links:
    """Genes without a cycle, in no particular order, each enabled with probability `on`."""
    names = rng.permutation(nodes).tolist()
    pairs = [(a, b) for i, a in enumerate(names) for b in names[i + 1 :]]
    places, numbers = rng.permutation(len(pairs))[:count], rng.permutation(2 * count)[:count]
    return {
        int(number): (a, b, weight(rng), bool(rng.random() < on))
        for number, (a, b) in zip(numbers, (pairs[place] for place in places), strict=True)
    }


def read_links(links: Any) -> Links:
    try:
        return {n: (a, b, w + 0.0, bool(on)) for n, (a, b, w, on) in links.items()}
    except AttributeError, TypeError, ValueError:
        raise Wrong(NOT_LINKS, yours=links) from None


def repeat(operator: Callable[..., Any], case: Case, seed: int, times: int) -> Any:
    """A driver: calls an operator again and again, on new copies of the parents."""
    rng = Random(seed)
    copies = ([dict(x) if isinstance(x, dict) else x for x in case] for _ in range(times))
    litter = [operator(*arguments, rng) for arguments in copies]
    with suppress(AttributeError, TypeError, ValueError):  # an array crosses far faster than dicts
        table = np.array([[(n, *gene) for n, gene in child.items()] for child in litter])
        if table.dtype == float and table.shape[2:] == (5,) and not (table[..., :3] % 1).any():
            return table
    return litter


def children(operator: Any, case: Case, rng: Generator, times: int) -> list[Links]:
    trace = drive(repeat, operator, case, int(rng.integers(2**32)), times)
    if not isinstance(trace, list | np.ndarray) or len(trace) != times:
        raise Wrong(NOT_LINKS)
    if isinstance(trace, list):
        return [read_links(child) for child in trace]
    return [
        {int(n): (int(a), int(b), w, bool(on)) for n, a, b, w, on in child}
        for child in trace.tolist()
    ]
