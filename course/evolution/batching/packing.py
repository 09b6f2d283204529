"""Lays genomes side by side as one large graph, with a row of one table for each node.

The table starts with one bias for all. Then come each genome's inputs, and each one's other nodes.
"""

import struct
from collections.abc import Callable, Sequence
from itertools import starmap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from course.arrays import Array
from course.evolution.genome import BIAS, FUNCTIONS, Gene, Genome

type Rows = NDArray[np.intp]

LEAST_PLACES = 2  # `@` takes a slow road when it has only one term to add
GENE = np.dtype([("source", "i8"), ("target", "i8"), ("weight", "f8"), ("on", "?")], align=True)
GENE_BYTES = struct.Struct("=qqd?7x")  # the same layout

# Once Linux's allocator has been given back a large block, it keeps smaller ones for reuse. Until
# then it asks the system for each table afresh, which takes a third of HyperNEAT's time.
np.empty(2**23, np.uint8)


class NodeGroup(NamedTuple):
    """G nodes that share a function and can be computed together. Each has up to K links.

    With these shapes, `w @ a[i]` is a dot product for each node and each case, shaped like `a[j]`.
    """

    f: Callable[[Array], Array]
    j: Rows  # the nodes; shape (G, 1)
    i: Rows  # their sources; shape (G, K)
    w: Array  # the weight from each source, or 0 in an unused place; shape (G, 1, K)


class Packing:
    """Where the nodes of P genomes are in the table, and the order in which to compute them.

    numbers, rows: every node's number, and its row in each genome (or −1). Shapes (N,) and (P, N).
    outputs: the rows of those nodes. Shape (P, m).
    groups: every computed node, once. Without recurrent links, a group reads only earlier ones.
    """

    def __init__(self, genomes: Sequence[Genome], dtype: type) -> None:
        P, self.n, each = len(genomes), len(genomes[0].inputs), np.arange(len(genomes))
        nodes: list[int] = []
        functions: list[str] = []
        genes: list[Gene] = []
        for genome in genomes:
            nodes += genome.functions
            functions += genome.functions.values()
            genes += genome.links.values()

        first, self.size = 1 + P * self.n, 1 + P * self.n + len(nodes)
        self.numbers = np.array(sorted({*genomes[0].given, *nodes}))
        self.rows = np.full((P, len(self.numbers)), -1)
        self.rows[:, 0], self.rows[:, 1 : 1 + self.n] = BIAS, np.arange(1, first).reshape(P, self.n)
        owners = each.repeat([len(genome.functions) for genome in genomes])
        self.rows[owners, self.numbers.searchsorted(nodes)] = np.arange(first, self.size)
        self.outputs = self.rows[:, self.numbers.searchsorted(genomes[0].output_nodes)]

        links, owners = _records(genes), each.repeat([len(genome.links) for genome in genomes])
        source, target = self._find(owners, np.array([links["source"], links["target"]]))
        longest = 0 if genomes[0].recurrent else len(self.numbers)
        depths = _depths(source, target, self.size, longest)
        if depths is None or np.count_nonzero((source < 0) | (target < first)):
            for genome in genomes:
                genome.checked()  # which says what is wrong
        assert depths is not None

        [on] = links["on"].nonzero()
        weight = links["weight"][on].astype(dtype, copy=False)
        i, w, counts = _incoming(source[on], target[on] - first, weight, len(nodes))
        names = sorted(set(functions))
        kinds = depths[first:] * len(names) + list(map(names.index, functions))
        self.groups = []
        for kind in sorted(set(kinds.tolist())):  # by depth, and then by function
            [j] = (kinds == kind).nonzero()
            f, K = FUNCTIONS[names[kind % len(names)]], max(LEAST_PLACES, *counts[j].tolist())
            self.groups.append(NodeGroup(f, first + j[:, None], i[j, :K], w[j, None, :K]))

    def inputs(self, a: Array) -> Array:
        """The part of the table that holds the inputs. Shape (P, n, S)."""
        return a[1 : 1 + len(self.rows) * self.n].reshape(len(self.rows), self.n, a.shape[1])

    def _find(self, owners: Rows, nodes: Rows) -> Rows:
        """The row of each node in the genome that owns it, or −1 if that has no such node."""
        places = self.numbers.searchsorted(nodes, "right") - 1
        rows: Rows = self.rows.ravel()[owners * len(self.numbers) + places]
        rows[self.numbers[places] != nodes] = -1
        return rows


def _records(genes: list[Gene]) -> NDArray[Any]:
    """The genes as one array of `GENE`. By way of bytes, it takes half the time."""
    try:
        return np.frombuffer(b"".join(starmap(GENE_BYTES.pack, genes)), GENE)
    except struct.error:  # a student's operator may give a node's number as 3.0
        return np.array([tuple(gene) for gene in genes], GENE)


def _depths(source: Rows, target: Rows, size: int, most: int) -> Rows | None:
    """The longest path into each row, or None if there is a cycle. With `most` = 0, all are 0."""
    depths = np.zeros(size, np.intp)
    for _ in range(most):
        before = depths.tobytes()
        np.maximum.at(depths, target, (depths + 1)[source])
        if depths.tobytes() == before:
            return depths
    return None if most else depths


def _incoming(source: Rows, target: Rows, weight: Array, size: int) -> tuple[Rows, Array, Rows]:
    """From the links: the sources and weights of each node, and how many it has.

    The first two have shape (size, K), for nodes of at most K links. Unused places have weight 0.
    """
    order, counts = target.argsort(kind="stable"), np.bincount(target, minlength=size)
    used = np.arange(counts.max(initial=LEAST_PLACES)) < counts[:, None]
    sources, weights = np.full(used.shape, BIAS), np.zeros(used.shape, weight.dtype)
    sources[used], weights[used] = source[order], weight[order]
    return sources, weights, counts
