"""Hierarchical clustering, for seeing which things a network treats as alike."""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from course.arrays import Array


class Tree(NamedTuple):
    """A cluster: one leaf, or two branches joined."""

    leaves: list[str]
    branches: tuple[Tree, ...] = ()
    distance: float = 0.0  # between the two branches

    def has_branch(self, leaves: list[str]) -> bool:
        """Whether some branch holds just these leaves."""
        return set(self.leaves) == set(leaves) or any(b.has_branch(leaves) for b in self.branches)


def cluster(vectors: Mapping[str, Array]) -> Tree:
    """Keep joining the two clusters whose members are closest on average."""
    gaps = {(a, b): np.linalg.norm(vectors[a] - vectors[b]) for a in vectors for b in vectors}

    def distance(pair: tuple[Tree, Tree]) -> float:
        return float(np.mean([gaps[a, b] for a in pair[0].leaves for b in pair[1].leaves]))

    trees = [Tree([name]) for name in vectors]
    while len(trees) > 1:
        a, b = pair = min(combinations(trees, 2), key=distance)
        trees = [tree for tree in trees if tree not in pair]
        trees.append(Tree(a.leaves + b.leaves, pair, distance(pair)))
    return trees[0]
