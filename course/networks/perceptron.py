"""The perceptron: a TLU that learns its weights from examples.

Every rule moves the weights along the input, by an amount that depends on the error. In all of
them w and x have shape (n + 1,), augmented so that w[0] = −θ and x[0] = 1; d is the desired
output, 0 or 1; and c is the learning rate.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from course.networks.activations import sigmoid
from course.networks.tlu import TLU, Vector, augment, reaches

type Rule = Callable[[Vector, Vector, int, float], Vector]
type Outcome = Literal["converged", "cycling", "diverged", "out of epochs"]
MAX_HISTORY = 1000


def error_correction(w: Vector, x: Vector, d: int, c: float = 1.0) -> Vector:
    """w ← w + c (d − f) x, where f is the unit's output. A right answer changes nothing."""
    f = int(reaches(w, x, 0))
    return w + c * (d - f) * x


def widrow_hoff(w: Vector, x: Vector, d: int, c: float = 1.0) -> Vector:
    """w ← w + c (t − f) x, where f = w·x has no threshold, and the target t is −1 or +1."""
    t, f = 2 * d - 1, float(w @ x)
    return w + c * (t - f) * x


def generalised_delta(w: Vector, x: Vector, d: int, c: float = 1.0) -> Vector:
    """w ← w + c (d − f) f (1 − f) x, where f = sigmoid(w·x) is a smooth step."""
    f = float(sigmoid(w @ x))
    return w + c * (d - f) * f * (1 - f) * x


RULES: dict[str, tuple[Rule, float]] = {  # each with a rate that suits inputs of about ±1
    "error-correction": (error_correction, 1.0),
    "widrow-hoff": (widrow_hoff, 0.05),
    "delta": (generalised_delta, 1.0),
}


class Update(NamedTuple):
    example: int  # the row that caused it
    w: Vector  # the weights after it


@dataclass(frozen=True, repr=False)
class Training:
    unit: TLU
    outcome: Outcome
    updates: int
    epochs: int
    mistakes: int  # the examples that the final unit gets wrong
    history: list[Update]  # the first MAX_HISTORY updates

    @property
    def converged(self) -> bool:
        return self.outcome == "converged"

    def __repr__(self) -> str:
        why = {
            "converged": "Converged",
            "cycling": "Cycling: the weights came back to earlier values, and always will. Stopped",
            "diverged": "Diverged: the learning rate is too high. Stopped",
            "out of epochs": "Not converged. Stopped",
        }[self.outcome]
        counts = f"{self.updates} update{'s' * (self.updates != 1)} in "
        counts += f"{self.epochs} epoch{'s' * (self.epochs != 1)}"
        return f"{why} after {counts}, with {self.mistakes} wrong.\n{self.unit}"


def train(
    X: ArrayLike, d: ArrayLike, rule: Rule = error_correction, c: float = 1.0, epochs: int = 1000
) -> Training:
    """Start from zero weights, and apply the rule to each example in turn until all are right.

    X has shape (m, n), and d shape (m,). An epoch is one pass through the examples.
    """
    examples, labels = augment(X), np.asarray(d)
    if examples.ndim != 2 or labels.shape != examples.shape[:1] or not set(labels) <= {0, 1}:
        raise ValueError("train needs a table of inputs, and a label of 0 or 1 for each row")
    w, updates, history = np.zeros(examples.shape[1]), 0, list[Update]()
    seen = {w.tobytes()}

    def result(outcome: Outcome) -> Training:
        mistakes = int((reaches(w, examples, 0) != labels).sum())
        return Training(TLU(w[1:], 0 - w[0]), outcome, updates, len(seen), mistakes, history)

    while True:
        for i, (x, label) in enumerate(zip(examples, labels.tolist(), strict=True)):
            new = np.asarray(rule(w.copy(), x, label, c), dtype=float)
            if new.tobytes() != w.tobytes():
                if not abs(new).max() < 1e100:
                    return result("diverged")
                w, updates = new, updates + 1
                history += [Update(i, w)] if updates <= MAX_HISTORY else []
        if (reaches(w, examples, 0) == labels).all():
            return result("converged")
        if w.tobytes() in seen:  # the same start gives the same epoch again
            return result("cycling")
        if len(seen) >= epochs:
            return result("out of epochs")
        seen.add(w.tobytes())
