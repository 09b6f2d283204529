"""Unit 1: what does a threshold unit compute?"""

from collections.abc import Iterator, Sequence

import numpy as np

from course import views
from course.experiments import Demo
from course.experiments.results import TUTORIAL, Row, verdict
from course.networks import TLU, BooleanFunction, all_inputs, network_for, separate


def demo(weights: Sequence[float], threshold: float) -> Demo:
    unit = TLU(weights, threshold)
    f = BooleanFunction.of(unit)
    formula = f.formula()
    figures = {"true_rows": list(f.true_rows), "formula": formula}
    return Demo(figures, f"{unit} computes {formula}", lambda: views.tlu.draw_unit(unit))


def count_threshold_functions(n: int) -> int:
    """Try every function of n inputs.

    Turning an input on can only raise a TLU's sum, or only lower it. That rules out most
    functions at once, and `separate` decides the rest.
    """
    tables = (np.arange(2**2**n)[:, None] >> np.arange(2**n)) & 1  # a function in each row
    possible = np.ones(len(tables), dtype=bool)
    for column in all_inputs(n).T:
        change = tables[:, column == 1] - tables[:, column == 0]
        possible &= (change >= 0).all(axis=1) | (change <= 0).all(axis=1)
    answers = (separate(BooleanFunction.from_outputs(n, table)) for table in tables[possible])
    return sum(isinstance(answer, TLU) for answer in answers)


def reproduce() -> Iterator[Row]:
    published, counts = [2, 4, 14, 104, 1882], [count_threshold_functions(n) for n in range(5)]
    claim = "the number of functions of 0 to 4 inputs that one TLU can compute"
    yield Row(claim, "OEIS A000609", str(published), str(counts), verdict(counts == published))

    f = BooleanFunction.of(TLU([1.3, 0.5, -2.2], threshold=1))
    ours = f"true on {' and '.join(f.true_rows)}: {f.formula()}"
    theirs = "true on 100 and 110: x1 ∧ ¬x3"
    claim = "the function of the weights (1.3, 0.5, −2.2) with threshold 1"
    yield Row(claim, TUTORIAL, theirs, ours, verdict(ours == theirs))

    proof = separate(BooleanFunction(2, ("01", "10")))
    rows = () if isinstance(proof, TLU) else proof.true_rows + proof.false_rows
    ours = f"the rows {', '.join(rows)} contradict each other" if rows else repr(proof)
    theirs = "four inequalities that contradict each other"
    yield Row("XOR is not linearly separable", TUTORIAL, theirs, ours, verdict(len(rows) == 4))

    tables = all_inputs(8)
    networks = (network_for(BooleanFunction.from_outputs(3, table)) for table in tables)
    right = sum((net(all_inputs(3)) == t).all() for net, t in zip(networks, tables, strict=True))
    claim = "networks of TLUs can compute any Boolean function"
    ours = f"{right} of the 256 of 3 inputs"
    yield Row(claim, TUTORIAL, "all of them", ours, verdict(right == len(tables)))
