"""Activation functions, each beside its slope.

A slope is written in terms of the unit's output a = f(z), which the forward pass already has.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from course.arrays import Array


def sigmoid(z: Any) -> Any:
    """1 / (1 + e⁻ᶻ), in an equal form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * z)


def softmax(z: Array) -> Any:
    """eᶻ / Σ eᶻ along the last axis. Taking the largest z off them all avoids overflow."""
    e = np.exp(z - z.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1, keepdims=True)


class Activation(NamedTuple):
    f: Callable[[Array], Any]
    slope: Callable[[Array], Any]


HIDDEN = {
    "sigmoid": Activation(sigmoid, lambda a: a * (1 - a)),
    "tanh": Activation(np.tanh, lambda a: 1 - a * a),
    "relu": Activation(lambda z: np.maximum(z, 0), lambda a: a > 0),
    "linear": Activation(lambda z: z, lambda a: 1),
}
OUTPUT = HIDDEN | {
    # Softmax is trained on cross-entropy, whose gradient cancels its slope and leaves y − d.
    "softmax": Activation(softmax, lambda a: 1),
    # A step has no useful slope. Passing the error straight through is the perceptron rule.
    "step": Activation(lambda z: (z >= 0) * 1.0, lambda a: 1),
}
