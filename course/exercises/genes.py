"""What the checks for units 6 and 7 share: random genes, and reading those that come back."""

from array import array
from functools import partial
from itertools import chain
from random import Random
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks import Wrong
from autograder.checks.compare import shape_of
from autograder.checks.function import Case
from autograder.checks.outcome import brief
from course.arrays import Array
from course.evolution.genome import Links, wire
from course.evolution.network import Network
from course.evolution.operators import makes_cycle
from course.exercises.sampling import sample

NOT_LINKS = "Return a dict from innovation numbers to genes `(source, target, weight, enabled)`."
MAX_NODES = 30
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


def is_genome(links: Links) -> bool:
    """No two genes join the same nodes, and there is no cycle."""
    ends = {gene[:2] for gene in links.values()}
    return len(ends) == len(links) and not any(makes_cycle(links, a, b) for a, b in ends)


def nodes_of(links: Links) -> set[int]:
    return {node for gene in links.values() for node in gene[:2]}


def read_links(links: Any) -> Links:
    try:
        return {n: (a, b, w + 0.0, bool(on)) for n, (a, b, w, on) in links.items()}
    except AttributeError, TypeError, ValueError:
        raise Wrong(NOT_LINKS, yours=links) from None


def cppn_values(nodes: Any, inputs: tuple[str, ...], output: str, points: Array) -> Array:
    """The output of a CPPN that was typed as named nodes. Shape (…, inputs) → (…)."""
    form = 'Give a dict of nodes, each like `"wave": ("sin", {"bias": 0.5})`, with quotes as there.'
    if not isinstance(nodes, dict):
        raise Wrong(form, yours=nodes)
    for name, node in nodes.items():
        match name, node:
            case str(), (str(), dict(weights)) if all(map(is_number, weights.values())):
                if name in ("bias", *inputs):
                    raise Wrong("A node has an input's name. Give it another.", yours=name)
            case _:
                raise Wrong(form, yours={name: node})
    if output not in nodes or len(nodes) > MAX_NODES:
        raise Wrong(f'Call the output node "{output}", and use at most {MAX_NODES} nodes.')
    try:
        genome = wire(inputs, (output,), nodes)
    except ValueError as error:
        raise Wrong("Your nodes do not make a CPPN.", witness=f"Here, {error}.") from None
    with np.errstate(all="ignore"):
        values = Network(genome)(points)[..., 0]
    if not np.isfinite(values).all():
        raise Wrong("Your CPPN's output overflows. Is a large positive sum going into `exp`?")
    return values


def is_number(value: Any) -> bool:
    return shape_of(value) == ()


def as_table(litter: list[Links]) -> Any:
    """A row for each gene of each child: its number, source, target, weight and switch."""
    genes = [*chain.from_iterable(child.values() for child in litter)]
    numbers, fields = (np.array(array("d", [*chain(*each)])) for each in (litter, genes))
    if len(set(map(len, litter))) != 1 or set(map(len, genes)) != {4}:
        raise ValueError("these are not genes")
    table = np.column_stack([numbers, fields.reshape(-1, 4)]).reshape(len(litter), -1, 5)
    if (table[..., :3] % 1).any():
        raise ValueError("these are not genes")
    return table


def written(case: Case) -> str:
    return f"called with {', '.join(map(brief, case))} and rng"


def children(operator: Any, case: Case, rng: Generator, times: int) -> list[Links]:
    new_rng = partial(Random, int(rng.integers(2**32)))
    trace = sample(operator, case, times, new_rng, written(case), as_table)
    if isinstance(trace, list):
        return [read_links(child) for child in trace]
    rows = trace.tolist()
    return [{int(n): (int(a), int(b), w, bool(on)) for n, a, b, w, on in child} for child in rows]
