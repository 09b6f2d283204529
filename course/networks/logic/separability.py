"""Can one TLU compute a function? Either way, the answer comes with its proof.

Each row of the truth table is an inequality in the weights: w·x ≥ θ if the row is true, and
w·x < θ if it is false. Either some weights satisfy them all, or some of them add up to a
contradiction (Gordan's theorem). Linear programming finds whichever it is.
"""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course.networks.logic.boolean import BooleanFunction, all_inputs, row_name
from course.networks.tlu import TLU, augment


@dataclass(frozen=True)
class Contradiction:
    """As many true rows as false ones, with the same sum. A row may be used more than once."""

    true_rows: tuple[str, ...]
    false_rows: tuple[str, ...]

    def __repr__(self) -> str:
        lines = ["No TLU computes this function:"]
        total = _weighted_sum(self.true_rows)
        for rows, state, sign in [(self.true_rows, "true", "≥"), (self.false_rows, "false", "<")]:
            for row in rows:
                lines.append(f"  {row} is {state + ',':6} so {_weighted_sum((row,))} {sign} θ")
            lines.append(f"    added up: {total} {sign} {len(rows)}θ")
        return "\n".join([*lines, "The two totals contradict each other."])


def separate(f: BooleanFunction) -> TLU | Contradiction:
    """A TLU with whole-number weights that computes f, or the proof that there is none.

    >>> separate(BooleanFunction.parse("x1 and x2", n=2))
    TLU(weights=[1, 1], threshold=2)
    """
    x, d = all_inputs(f.n), f.outputs
    a = (augment(x) * (2 * d - 1)[:, None]).astype(int)  # we want a @ w > 0, for folded weights w
    balanced, numbers = _balance_or_separate(a)
    if balanced:
        rows = [row_name(row) for row, times in zip(x, numbers, strict=True) for _ in range(times)]
        true = tuple(row for row in rows if row in f.true_rows)
        return Contradiction(true, tuple(row for row in rows if row not in true))
    w = np.array(_whole(numbers[1:]), dtype=int)
    sums = x @ w
    return TLU(w, threshold=sums[d == 1].min() if d.any() else sums.max() + 1)


def _balance_or_separate(a: NDArray[np.int64]) -> tuple[bool, list[int]]:
    """(True, λ) with λ ≥ 0, λ ≠ 0 and λ @ a = 0; or else (False, w) with a @ w > 0.

    This is the first phase of the simplex method on "λ @ a = 0, Σλ = 1", in exact fractions.
    Each equation gets a slack variable, and we drive the sum of the slacks towards 0.
    """
    m, k = len(a), a.shape[1] + 1
    equations = np.hstack([np.vstack([a.T, np.ones(m)]), np.eye(k), np.eye(k)[:, -1:]])
    costs = np.concatenate([np.zeros(m), np.ones(k), [0]]) - equations.sum(axis=0)
    table: NDArray[Any] = np.vstack([equations, costs]).astype(int).astype(object) * Fraction(1)
    basis = list(range(m, m + k))
    while (improving := np.flatnonzero(table[-1, :m] < 0)).size:
        column = int(improving[0])  # always the first, and ties by basis: this never cycles
        rows = [i for i in range(k) if table[i, column] > 0]
        row = min(rows, key=lambda i: (table[i, -1] / table[i, column], basis[i]))
        pivot = table[row] / table[row, column]
        table -= np.outer(table[:, column], pivot)
        table[row], basis[row] = pivot, column
    if table[-1, -1] == 0:
        value = dict(zip(basis, table[:-1, -1], strict=True))
        return True, _whole([value.get(i, 0) for i in range(m)])
    return False, _whole(list(table[-1, m : m + k - 1] - 1))  # the final costs hold the weights


def _whole(numbers: list[Any]) -> list[int]:
    """The smallest whole numbers in the same proportions."""
    scale = math.lcm(*(number.denominator for number in numbers))
    whole = [int(number * scale) for number in numbers]
    return [number // (math.gcd(*whole) or 1) for number in whole]


def _weighted_sum(rows: tuple[str, ...]) -> str:
    """The sum of w·x over some rows, as text: ("10", "11") gives "2w1 + w2"."""
    counts = Counter(i for row in rows for i, bit in enumerate(row, 1) if bit == "1")
    return " + ".join(f"{c if c > 1 else ''}w{i}" for i, c in sorted(counts.items())) or "0"
