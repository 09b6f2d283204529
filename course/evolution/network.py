"""Runs genomes. The one evaluator serves pictures, NEAT, HyperNEAT and the maze robots."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import ArrayLike, NDArray

from course.evolution.genome import BIAS, FUNCTIONS, Array, Genome

type Rows = NDArray[np.intp]


def incoming(links: list[float], size: int) -> tuple[Rows, Array, Rows]:
    """From source, target, weight, source, …: the sources and weights of each node, and how many.

    The first two have shape (K, size), for nodes of at most K links. Unused places have weight 0.
    """
    table = np.array(links).reshape(-1, 3)
    source, target, weight = table[table[:, 1].argsort(kind="stable")].T
    node = target.astype(int)
    place = np.arange(len(node)) - node.searchsorted(node)  # among the links into that node
    counts = np.bincount(node, minlength=size)
    sources, weights = np.full((counts.max(), size), BIAS), np.zeros((counts.max(), size))
    sources[place, node], weights[place, node] = source, weight
    return sources, weights, counts


class Step:
    """G nodes that share a function and can be computed together: aⱼ = f(Σᵢ wᵢⱼ aᵢ).

    `targets` has shape (G,), and `sources` and `weights` have shape (K, G).
    """

    def __init__(self, function: str, targets: Rows, sources: Rows, weights: Array) -> None:
        self.f, self.targets = FUNCTIONS[function], targets
        self.sources, self.weights = sources, weights

    def __call__(self, a: Array) -> Array:
        """a: shape (rows, S), every node's value in each of S cases. Returns shape (G, S)."""
        z = np.einsum("kg,kgs->gs", self.weights, a.take(self.sources, axis=0))
        return np.asarray(self.f(z))


class Networks:
    """A population of P genomes, laid side by side as one large graph with a row for each node.

    A feed-forward network computes its nodes layer by layer. In a recurrent one, all nodes read
    the values that the last call left behind, so a signal crosses one link at each call.
    """

    def __init__(self, genomes: Sequence[Genome], dtype: type = float) -> None:
        self.recurrent, self.dtype = genomes[0].recurrent, dtype
        given, outputs = genomes[0].given, genomes[0].output_nodes
        self.rows: list[dict[int, int]] = []  # for each genome, the row of each of its nodes
        self.size = 0
        links: list[float] = []
        groups: dict[tuple[int, str], list[int]] = defaultdict(list)
        for genome in genomes:
            row = dict(zip([*given, *genome.functions], count(self.size)))
            for source, target, weight, enabled in genome.links.values():
                if enabled:
                    links += row[source], row[target], weight
            for depth, layer in enumerate(
                [genome.functions] if self.recurrent else genome.layers()
            ):
                for node in layer:
                    groups[depth, genome.functions[node]].append(row[node])
            self.rows.append(row)
            self.size += len(row)
        sources, weights, counts = incoming(links, self.size)
        self.steps = []
        for (_, function), nodes in sorted(groups.items()):
            targets = np.array(nodes)
            K = counts[targets].max()
            w: Array = weights[:K].take(targets, axis=1).astype(dtype)
            self.steps.append(Step(function, targets, sources[:K].take(targets, axis=1), w))
        self.given = np.add.outer([row[BIAS] for row in self.rows], given)
        self.outputs = np.array([[row[node] for node in outputs] for row in self.rows])
        self.a: Array = np.zeros((self.size, 0))

    def __call__(self, inputs: ArrayLike) -> Array:
        """S cases for all, shape (S, n), or each network's own, (P, S, n). Returns (P, S, m)."""
        x = np.asarray(inputs, dtype=float)
        if self.a.shape[1] != x.shape[-2]:
            self.a = np.zeros((self.size, x.shape[-2]), self.dtype)
            self.a[self.given[:, BIAS]] = 1
        self.a[self.given[:, 1:]] = x.swapaxes(-1, -2)
        seen = self.a.copy() if self.recurrent else self.a
        for step in self.steps:
            self.a[step.targets] = step(seen)
        return self.a.take(self.outputs, axis=0).swapaxes(1, 2)


class Network:
    """One genome as a function: inputs of shape (…, n) give outputs of shape (…, m).

    >>> from course.evolution.genome import wire
    >>> Network(wire(["x", "y"], ["f"], {"f": ("square", {"x": 1, "y": 2})}))([1, 1])
    array([9.])
    """

    def __init__(self, genome: Genome, dtype: type = float) -> None:
        self.genome, self.dtype = genome, dtype

    @cached_property
    def batch(self) -> Networks:
        return Networks([self.genome], self.dtype)

    def __call__(self, inputs: ArrayLike) -> Array:
        x, n = np.asarray(inputs, dtype=float), len(self.genome.inputs)
        if x.shape[-1:] != (n,):
            raise ValueError(f"this network has {n} inputs, but was given shape {x.shape}")
        return self.batch(x.reshape(-1, n)).reshape(*x.shape[:-1], len(self.genome.outputs))

    def values(self) -> dict[int, Array]:
        """What each node computed in the last call, for each of its cases."""
        return {node: self.batch.a[row].copy() for node, row in self.batch.rows[0].items()}

    def reset(self) -> None:
        """Clear a recurrent network's memory."""
        self.batch.a = np.zeros((self.batch.size, 0))
