"""The threshold logic unit: the simplest model of a neuron."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Vector = NDArray[np.float64]

# In binary arithmetic 0.1 + 0.7 falls just short of 0.8. On paper that is a tie, and a tie
# fires, so a sum may miss θ by this share of the size of its terms.
ROUNDING = 1e-14


def reaches(w: Vector, x: Vector, θ: float) -> Any:
    """Whether w·x ≥ θ. w has shape (n,), and x is one input or a table with one in each row."""
    slack = ROUNDING * (abs(x) @ abs(w))
    return x @ w >= θ - slack


class TLU:
    """A unit that fires when its weighted sum reaches its threshold: y = 1 if w·x ≥ θ, else 0.

    >>> both = TLU([1, 1], threshold=2)
    >>> both([1, 0]), both([1, 1])
    (0, 1)
    """

    def __init__(self, weights: ArrayLike, threshold: float) -> None:
        self.weights: Vector = np.array(weights, dtype=float)
        self.threshold = float(threshold)
        if self.weights.ndim != 1 or not np.isfinite([*self.weights, self.threshold]).all():
            raise ValueError("a TLU needs a list of finite weights and one finite threshold")

    @property
    def n(self) -> int:
        """The number of inputs."""
        return len(self.weights)

    def __call__(self, inputs: ArrayLike) -> Any:
        """One input, shape (n,), gives 0 or 1. Many inputs, shape (m, n), give shape (m,)."""
        x = np.asarray(inputs, dtype=float)
        if x.shape[-1:] != self.weights.shape:
            raise ValueError(f"this unit has {self.n} inputs, but was given shape {x.shape}")
        y = reaches(self.weights, x, self.threshold).astype(int)
        return y if y.ndim else int(y)

    def folded(self) -> Vector:
        """The weights with the threshold folded in as w₀ = −θ. Shape (n + 1,).

        >>> TLU([1, 1], threshold=2).folded().tolist()
        [-2.0, 1.0, 1.0]
        """
        return np.concatenate([[0 - self.threshold], self.weights])  # 0 − θ is never −0.0

    def __repr__(self) -> str:
        weights = ", ".join(f"{w:.12g}" for w in self.weights)
        return f"TLU(weights=[{weights}], threshold={self.threshold:.12g})"


def augment(inputs: ArrayLike) -> Vector:
    """Put x₀ = 1 in front of each input, to go with folded weights. Shape (…, n) → (…, n + 1)."""
    x = np.asarray(inputs, dtype=float)
    return np.concatenate([np.ones((*x.shape[:-1], 1)), x], axis=-1)
