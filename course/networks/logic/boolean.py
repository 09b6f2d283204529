"""Boolean functions, held as truth tables."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from course.networks.logic import formulas
from course.networks.tlu import TLU

MAX_INPUTS = 10  # the table doubles with each input


def all_inputs(n: int) -> NDArray[np.int64]:
    """Every row of n bits, counting up from 0…0. Shape (2ⁿ, n).

    >>> all_inputs(2).tolist()
    [[0, 0], [0, 1], [1, 0], [1, 1]]
    """
    if not 0 <= n <= MAX_INPUTS:
        raise ValueError(f"a truth table can have up to {MAX_INPUTS} inputs, not {n}")
    return np.array(list(product([0, 1], repeat=n)), dtype=np.int64)


def row_name(x: Iterable[int]) -> str:
    """An input as it is written in a truth table: [1, 0, 0] is "100"."""
    return "".join(str(int(bit)) for bit in x)


@dataclass(frozen=True)
class BooleanFunction:
    """A function of n bits, given by the rows on which it is 1.

    >>> f = BooleanFunction.of(TLU([1.3, 0.5, -2.2], threshold=1))
    >>> f.true_rows, f.formula()
    (('100', '110'), 'x1 ∧ ¬x3')
    """

    n: int
    true_rows: tuple[str, ...]

    def __post_init__(self) -> None:
        for row in self.true_rows:
            if not isinstance(row, str) or len(row) != self.n or set(row) - {"0", "1"}:
                raise ValueError(f"{row!r} is not a row of {self.n} bits, written as text")
        object.__setattr__(self, "true_rows", tuple(sorted(set(self.true_rows))))

    @classmethod
    def from_outputs(cls, n: int, outputs: Iterable[int]) -> BooleanFunction:
        """From the last column of a truth table, in the order of `all_inputs(n)`."""
        return cls(n, tuple(row_name(x) for x, f in zip(all_inputs(n), outputs, strict=True) if f))

    @classmethod
    def of(cls, unit: TLU) -> BooleanFunction:
        """The function that a unit computes."""
        return cls.from_outputs(unit.n, unit(all_inputs(unit.n)))

    @classmethod
    def parse(cls, formula: str, n: int) -> BooleanFunction:
        """From a formula in x1 … xn, such as "x1 and not x3"."""
        return cls.from_outputs(n, formulas.evaluate(formula, all_inputs(n)))

    @property
    def outputs(self) -> NDArray[np.int64]:
        """The last column of the truth table. Shape (2ⁿ,)."""
        true = set(self.true_rows)
        return np.array([row_name(x) in true for x in all_inputs(self.n)], dtype=np.int64)

    def formula(self) -> str:
        """A shortest OR of ANDs. For a function that is no TLU's, this is slow past 6 inputs."""
        return formulas.write(formulas.minimal_terms(self.true_rows))
