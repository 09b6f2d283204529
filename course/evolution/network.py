"""Runs genomes. The one evaluator serves pictures, NEAT, HyperNEAT and the maze robots."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, zip_longest

import numpy as np
from numpy.typing import ArrayLike

from course.evolution.genome import BIAS, FUNCTIONS, Array, Genome

Incoming = list[tuple[int, float]]  # the row and the weight of each of a node's sources


class Step:
    """Nodes that share a function and can be computed together: aⱼ = f(Σᵢ wᵢⱼ aᵢ).

    For G nodes of at most K links, `sources` and `weights` have shape (K, G). A node with fewer
    links is padded with links of weight 0.
    """

    def __init__(self, function: str, incoming: dict[int, Incoming], dtype: type) -> None:
        self.f, self.targets = FUNCTIONS[function], np.array(list(incoming))
        padded = zip_longest(*incoming.values(), fillvalue=(BIAS, 0.0))
        sources, weights = zip(*chain.from_iterable(padded), strict=True)
        self.sources = np.array(sources).reshape(-1, len(incoming))
        self.weights: Array = np.array(weights, dtype).reshape(-1, len(incoming))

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
        self.rows: list[dict[int, int]] = []  # for each genome, the row of each of its nodes
        self.size = 0
        groups: dict[tuple[int, str], dict[int, Incoming]] = defaultdict(dict)
        for genome in genomes:
            row = {node: r for r, node in enumerate([*genome.given, *genome.functions], self.size)}
            incoming: dict[int, Incoming] = defaultdict(list)
            for source, target, weight in genome.enabled:
                incoming[target].append((row[source], weight))
            layers = [list(genome.functions)] if self.recurrent else genome.layers()
            for depth, layer in enumerate(layers):
                for node in layer:
                    groups[depth, genome.functions[node]][row[node]] = incoming[node] or [(BIAS, 0)]
            self.rows.append(row)
            self.size += len(row)
        self.steps = [Step(f, groups[depth, f], dtype) for depth, f in sorted(groups)]
        given, outputs = genomes[0].given, genomes[0].output_nodes
        self.given = np.array([[row[node] for node in given] for row in self.rows])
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
        self.genome, self.batch = genome, Networks([genome], dtype)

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
