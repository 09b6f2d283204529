"""Elman's simple recurrent network: an MLP that is also shown its own last hidden state."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course.networks.activations import Array
from course.networks.mlp import MLP


class SRN(MLP):
    """h(t) = f([x(t), h(t − 1)] @ W + b). The units that hold h(t − 1) are the context.

    To backpropagation they are just more inputs: no error flows back through time.
    """

    def __init__(self, n_inputs: int, n_hidden: int, n_outputs: int, **options: Any) -> None:
        super().__init__([n_inputs + n_hidden, n_hidden, n_outputs], **options)
        self.context: Array = np.zeros(n_hidden)

    def step(self, x: ArrayLike, target: ArrayLike | None = None) -> Array:
        """One trial: respond to x, learn if there is a target, and copy hidden to context."""
        a = self.forward(np.concatenate([x, self.context]))
        if target is not None:
            self.learn(a, target)
        self.context = a[1]
        return a[-1]

    def clear(self) -> None:
        """Forget the sequence so far, but not the weights."""
        self.context = np.zeros_like(self.context)


class Forgetful(SRN):
    """The control experiment: the same network with its context always empty."""

    def step(self, x: ArrayLike, target: ArrayLike | None = None) -> Array:
        y = super().step(x, target)
        self.clear()
        return y
