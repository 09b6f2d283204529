"""Two layers of TLUs can compute any Boolean function: a layer of ANDs, then one OR."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course.networks.logic.boolean import BooleanFunction
from course.networks.logic.formulas import Term, prime_terms
from course.networks.tlu import TLU


@dataclass(frozen=True)
class TwoLayerNetwork:
    """Each hidden unit sees the inputs, and the output unit sees the hidden units."""

    hidden: list[TLU]
    output: TLU

    def __call__(self, inputs: ArrayLike) -> Any:
        """One input, shape (n,), gives 0 or 1. Many inputs, shape (m, n), give shape (m,)."""
        h = np.zeros((*np.shape(inputs)[:-1], len(self.hidden)))
        for j, unit in enumerate(self.hidden):
            h[..., j] = unit(inputs)
        return self.output(h)


def detector(term: Term) -> TLU:
    """The unit that fires on just the rows of one term.

    The sum reaches the number of 1s in the term only if all of those are on and no 0 is.

    >>> detector("1-0")
    TLU(weights=[1, 0, -1], threshold=1)
    """
    return TLU([{"1": 1, "0": -1, "-": 0}[letter] for letter in term], threshold=term.count("1"))


def network_for(f: BooleanFunction) -> TwoLayerNetwork:
    """A hidden unit for each prime term of f, and an output that fires if any of them does."""
    hidden = [detector(term) for term in prime_terms(f.true_rows)]
    return TwoLayerNetwork(hidden, output=TLU(np.ones(len(hidden)), threshold=1))
