"""The record that is kept of a perceptron's training, and its report."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from course.networks.tlu import TLU, Vector, reaches

type Outcome = Literal["converged", "cycling", "diverged", "out of epochs"]
MAX_HISTORY, MAX_WEIGHT = 1000, 1e100


class Update(NamedTuple):
    """One change of the weights."""

    example: int  # the row that caused it
    w: Vector  # the weights after it


@dataclass(frozen=True, repr=False)
class Training:
    """What `train` gives back: the unit, and how it was reached."""

    unit: TLU
    outcome: Outcome
    updates: int
    epochs: int
    mistakes: int  # the examples that the final unit gets wrong
    history: list[Update]  # the first MAX_HISTORY updates

    @property
    def converged(self) -> bool:
        """Whether the unit ended with every example right."""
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


class Record:
    """Follows the weights from their start at w, as they learn the examples X with labels d."""

    def __init__(self, w: Vector, X: Vector, d: Vector) -> None:
        self.X, self.d, self.diverged = X, d, False
        self.w, self.updates, self.history = w, 0, list[Update]()
        self.starts = {w.tobytes()}  # of the epochs so far

    def note(self, update: Update) -> None:
        """Count the weights after an example if they are new, unless they have blown up."""
        if update.w.tobytes() == self.w.tobytes():
            return
        self.diverged = not abs(update.w).max() < MAX_WEIGHT
        if not self.diverged:
            self.w, self.updates = update.w, self.updates + 1
            if self.updates <= MAX_HISTORY:
                self.history.append(update)

    def repeats(self) -> bool:
        """At the end of an epoch: whether one has started from these weights before."""
        known = self.w.tobytes() in self.starts
        self.starts.add(self.w.tobytes())
        return known

    def report(self, outcome: Outcome, epochs: int) -> Training:
        unit = TLU(self.w[1:], 0 - self.w[0])
        mistakes = int((reaches(self.w, self.X, 0) != self.d).sum())
        return Training(unit, outcome, self.updates, epochs, mistakes, self.history)
