"""What it takes to move many agents at once. No rule of the model is in here."""

from typing import Any

import numpy as np
from numpy.random import Generator

from course.culture.body import Floats, Integers


class Weights:
    """The matrices W of n networks, while each learns from one input u. Shapes (n, 6, 12), (n, 12).

    Changes of the form e uᵀ add up to one change δ uᵀ, and (W + δ uᵀ) u = W u + δ |u|². So only
    δ is kept, and a pass takes 6 numbers a network where it would take 72.
    """

    def __init__(self, W: Floats, u: Floats) -> None:
        self.W, self.u = W, u
        self.Wu, self.length2 = np.einsum("nij,nj->ni", W, u), (u * u).sum(axis=1, keepdims=True)
        self.δ = np.zeros_like(self.Wu)

    def times_u(self, which: Integers) -> Floats:
        """W u, for some of the networks."""
        return self.Wu[which] + self.δ[which] * self.length2[which]

    def add_times_u(self, which: Integers, e: Floats) -> None:
        """W ← W + e uᵀ, for some of the networks."""
        self.δ[which] += e

    def matrices(self) -> Floats:
        return self.W + self.δ[:, :, None] * self.u[:, None, :]


def any_one_of(eligible: Any, rng: Generator) -> Any:
    """For each row, the place of a random true entry: the one with the highest lottery ticket."""
    return (eligible + rng.random(eligible.shape)).argmax(axis=1)


def picked(table: Any, places: Integers) -> Any:
    """table[row, places[row]], for each row."""
    return table[np.arange(len(places)), places]
