"""Exercises 1 to 8: writing a unit, reading its logic, and building networks of units."""

import random
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks import Checks, Wrong
from autograder.checks.function import Case
from course.networks import TLU, BooleanFunction, TwoLayerNetwork, all_inputs
from course.networks.logic import separability, two_layer
from course.networks.logic.boolean import row_name
from course.networks.tlu import reaches

check = Checks(open=True, deterministic=True)


def bits(rng: Generator, n: int) -> list[int]:
    return [int(bit) for bit in rng.integers(0, 2, n)]


def are_bits(values: Any, n: int) -> bool:
    return len(values) == n > 0 and set(values) <= {0, 1}


def halves(rng: Generator, n: int, low: int = -8) -> list[float]:
    """Multiples of ½, which binary arithmetic adds exactly: a tie is a tie in any right answer."""
    return [float(k / 2) for k in rng.integers(low, 9, n)]


# 1. The warm-up


def table_and_weights(rng: Generator, square: bool = False) -> Case:
    m, n = map(int, rng.choice(np.arange(2, 7), 2, replace=False))
    X = rng.integers(-3, 4, (n if square else m, n)).astype(float)
    return X, np.array(halves(rng, n, low=1)) if square else rng.normal(size=n).round(2)


sums = check.function(
    "weighted_sums", lambda X, w: X @ w, valid=lambda X, w: X.shape[1:] == w.shape
)
sums.cases(
    "a table to do by hand",
    (np.array([[1.0, 0], [0, 1], [1, 1]]), np.array([2.0, -3.0])),
    draw=table_and_weights,
    hint="Multiply each row by `w`, element by element, and add up the products of that row.",
)
sums.cases(
    "square tables and single rows",
    (np.array([[1.0, 2], [3, 4]]), np.array([1.0, 10.0])),
    (np.array([[1.0, 2, 3]]), np.array([1.0, 1.0, 1.0])),
    draw=lambda rng: table_and_weights(rng, square=True),
    hint="There should be one sum for each row, whatever the shape of the table.",
)
sums.mistake("`X * w` gives the products, but does not add up each row's.", lambda X, w: X * w)
sums.mistake(
    "You added up the whole table. Give `sum` an `axis`, to get one sum a row.",
    lambda X, w: (X * w).sum(),
)
sums.mistake(
    "You added down the columns. `axis=1` adds along each row.", lambda X, w: (X * w).sum(axis=0)
)
sums.mistake("You added up the inputs without their weights.", lambda X, w: X.sum(axis=1))
sums.mistake(
    "Your total carries over from one row to the next. Start it from 0 for each row.",
    lambda X, w: np.cumsum(X @ w),
)


# 2. The unit


def unit_and_input(rng: Generator, gaps: list[float], low: int, real: bool = False) -> Case:
    """A case whose weighted sum is one of `gaps` above the threshold."""
    n = int(rng.integers(2, 6))
    weights, x = halves(rng, n, low), halves(rng, n) if real else bits(rng, n)
    return weights, float(np.dot(weights, x) - rng.choice(gaps)), x


def is_input(weights: list[float], threshold: float, x: list[float]) -> bool:
    """There is at least one input, and a weight for each."""
    return len(weights) == len(x) > 0


unit = check.function(
    "tlu",
    lambda weights, threshold, x: TLU(weights, threshold)(x),
    valid=is_input,
    forbid=[TLU.__call__, reaches],
)
unit.cases(
    "small cases to do by hand",
    ([1, 1], 1.5, [1, 1]),
    ([1, 1], 1.5, [1, 0]),
    ([2, 1], 1.5, [1, 0]),
    draw=lambda rng: unit_and_input(rng, [-1.25, -0.25, 0.25, 1.25], low=1),
    hint="Add up weight times input. Return 1 if that reaches the threshold, and 0 if not.",
)
unit.cases(
    "the boundary",
    ([1, 1], 2, [1, 1]),
    ([1, 1], 0, [0, 0]),
    draw=lambda rng: unit_and_input(rng, [0, 0, -0.25], low=1),
    hint="Look at what your unit does when the weighted sum is at or just under the threshold.",
)
unit.cases(
    "any weights and inputs",
    ([-2, 1], 0.5, [1, 1]),
    ([1, 1], 1.5, [2, 0]),
    draw=lambda rng: unit_and_input(rng, [-2, -0.25, 0, 0.25, 2], low=-8, real=True),
    hint="Weights and thresholds can be negative, and inputs need not be 0 or 1.",
)
unit.mistake(
    "Your unit stays off when the weighted sum equals the threshold. A TLU fires on a tie.",
    lambda w, θ, x: int(np.dot(w, x) > θ),
)
unit.mistake(
    "You return the weighted sum. Compare it with the threshold, and return 0 or 1.",
    lambda w, θ, x: np.dot(w, x),
)
unit.mistake(
    "You compare the sum with 0. Compare it with the threshold.",
    lambda w, θ, x: int(np.dot(w, x) >= 0),
)
unit.mistake(
    "You add up the inputs without multiplying each by its weight.",
    lambda w, θ, x: int(sum(x) >= θ),
)
unit.mistake(
    "Your unit says −1 for off. Ours says 0.", lambda w, θ, x: 1 if np.dot(w, x) >= θ else -1
)
unit.mistake(
    "Your comparison is the wrong way round: a TLU fires when the sum is large enough.",
    lambda w, θ, x: int(np.dot(w, x) <= θ),
)
unit.mistake(
    "You return nothing when the unit stays off. Return 0.",
    lambda w, θ, x: 1 if np.dot(w, x) >= θ else None,
)
unit.mistake(
    "You compare before the sum is finished. A negative product can still bring it back down.",
    lambda w, θ, x: int(np.cumsum(np.multiply(w, x)).max() >= θ),
)
unit.mistake(
    "You skip the first input. Python counts from 0, so x₁ is `x[0]`.",
    lambda w, θ, x: int(np.dot(w[1:], x[1:]) >= θ),
)


# 3. Folding the threshold in

folding = check.function(
    "fold",
    lambda weights, threshold: TLU(weights, threshold).folded(),
    valid=lambda weights, threshold: len(weights) > 0,
    forbid=[TLU.folded],
)
folding.cases(
    "whole numbers",
    ([3, 4], 2),
    draw=lambda rng: (rng.integers(1, 9, rng.integers(1, 6)).tolist(), int(rng.integers(1, 9))),
    hint="Put one new weight in front of the others. Move θ across the ≥ sign to see which.",
)
folding.cases(
    "any threshold",
    ([1, 1], 1.5),
    ([-1, -1], -1.5),
    draw=lambda rng: (halves(rng, int(rng.integers(1, 6))), round(float(rng.normal()), 2)),
    hint="The threshold can be a fraction, and it can be negative.",
)
folding.mistake(
    "The new weight has the wrong sign: θ changes sign as it crosses the ≥.",
    lambda w, θ: [θ, *w],
)
folding.mistake("The new weight is w₀, so it goes in front.", lambda w, θ: [*w, -θ])
folding.mistake("The 1 is the new input, x₀. What is its weight?", lambda w, θ: [1, *w])
folding.mistake(
    "With an array, `+` adds to every element. To join arrays, use `np.concatenate`.",
    lambda w, θ: np.array(w) - θ,
)
folding.mistake(
    "Your array holds whole numbers, so the threshold was cut down to one. Use `dtype=float`.",
    lambda w, θ: np.insert(w, 0, -θ),
)
folding.mistake(
    "Your function gave back nothing. `weights.insert(…)` changes the list but returns None, so "
    "`return` the list on a line of its own.",
    lambda w, θ: None,
)


# 4 and 5. From weights to a truth table to a formula

TUTORIAL_UNIT = TLU([1.3, 0.5, -2.2], threshold=1)
EXTRA_ROW = "Your answer is true on a row where the unit stays off."
MISSING_ROW = "Your answer misses a row on which the unit fires."


def personal_unit(rng: random.Random) -> TLU:
    """A unit of four inputs that has a tie, a negative weight that matters, and no symmetry."""
    while True:
        weights = [k / 2 for k in rng.sample([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6], 4)]
        drawn = TLU(weights, threshold=rng.randrange(1, 7) / 2)
        if drawn.threshold not in all_inputs(4) @ weights or drawn(all_inputs(4)).sum() > 7:
            continue
        formula = (f := BooleanFunction.of(drawn)).formula()
        if all(part in formula for part in ("¬", "∨", "x1", "x2", "x3", "x4")):
            slips = slips_in_reading(drawn).values()
            if len({f, *slips}) == len(slips) + 1:
                return drawn


def slips_in_reading(unit: TLU) -> dict[str, BooleanFunction]:
    """The functions that one gets by the usual slips, each under its hint."""
    w, θ = unit.weights, unit.threshold
    misread = {
        "You left out a row whose sum equals the threshold. A TLU fires on a tie.": (w, θ + 1e-6),
        "You lost a minus sign: a negative weight takes away from the sum.": (abs(w), θ),
        "You read the rows backwards. The first digit is x1.": (w[::-1], θ),
        "Those are the rows on which the unit stays off.": (-w, 1e-6 - θ),
        "You compared the sums with 0, not with the threshold.": (w, 0),
    }
    return {hint: BooleanFunction.of(TLU(*numbers)) for hint, numbers in misread.items()}


def compare_with_unit(f: BooleanFunction, unit: TLU, slips: dict[str, BooleanFunction]) -> None:
    right = BooleanFunction.of(unit)
    if f != right:
        extra = set(f.true_rows) - set(right.true_rows)
        row = min(extra or set(right.true_rows) - set(f.true_rows))
        general = EXTRA_ROW if extra else MISSING_ROW
        total = np.dot([int(bit) for bit in row], unit.weights)
        raise Wrong(
            next((hint for hint, slip in slips.items() if slip == f), general),
            case=f"on row {row} the sum is {total:g}, and the threshold is {unit.threshold:g}",
            yours=int(bool(extra)),
            expected=int(not extra),
        )


def read_rows(rows: Any, n: int) -> BooleanFunction:
    """Rows as text or as lists of bits, in any order."""
    try:
        listed = re.findall(r"\w+", rows) if isinstance(rows, str) else list(rows)
        names = [re.sub(r"[\s,]", "", r) if isinstance(r, str) else row_name(r) for r in listed]
        return BooleanFunction(n, tuple(names))
    except TypeError, ValueError, OverflowError:
        example = f'["{"0" * (n - 1)}1", "{"1" * n}"]'
        hint = f"Give a list of rows, each of {n} digits and in quotes, such as `{example}`."
        raise Wrong(hint, yours=rows) from None


def read_formula(formula: Any, n: int) -> BooleanFunction:
    if not isinstance(formula, str):
        raise Wrong('Give the formula as text, in quotes, such as `"x1 or not x2"`.', yours=formula)
    try:
        return BooleanFunction.parse(formula, n)
    except ValueError as error:
        hint = f"The formula could not be read. Use x1 to x{n}, `and`, `or`, `not` and brackets."
        raise Wrong(hint, case=str(error)[:200], yours=formula) from None


table = check.paper("practice_rows", "my_rows", numbers=TUTORIAL_UNIT, draw=personal_unit)
formula = check.paper("practice_formula", "my_formula", numbers=TUTORIAL_UNIT, draw=personal_unit)


@table.stage("a list of rows", weight=0)
def rows_are_readable(rows: Any, unit: TLU) -> None:
    read_rows(rows, unit.n)


@table.stage("the right rows")
def rows_are_right(rows: Any, unit: TLU) -> None:
    compare_with_unit(read_rows(rows, unit.n), unit, slips_in_reading(unit))


@formula.stage("a formula", weight=0)
def formula_is_readable(text: Any, unit: TLU) -> None:
    read_formula(text, unit.n)


@formula.stage("the same function as the unit")
def formula_is_right(text: Any, unit: TLU) -> None:
    right = BooleanFunction.of(unit).formula()
    slips = {
        "An input with a negative weight works against firing, so it needs a `not`.": (
            right.replace("¬", "")
        ),
        "You swapped `and` and `or`. Inputs that are needed together are joined by `and`.": (
            right.translate(str.maketrans("∧∨", "∨∧"))
        ),
        "Your formula is never true. No input fits two rows, so join the rows with `or`.": (
            "x1 and not x1"
        ),
    }
    parsed = {hint: BooleanFunction.parse(slip, unit.n) for hint, slip in slips.items()}
    compare_with_unit(read_formula(text, unit.n), unit, parsed | slips_in_reading(unit))


# 6. A unit for one row

type Pair = tuple[list[float], float]
NOT_A_PAIR = "Return a pair `(weights, threshold)`: a weight for each input, and one number."


def as_unit(pair: Any, n: int) -> TLU | None:
    try:
        weights, threshold = pair
        unit = TLU(weights, threshold)
    except TypeError, ValueError:
        return None
    return unit if unit.n == n and not isinstance(threshold, str) else None


def row_detector(row: list[int]) -> Pair:
    if np.ndim(row) != 1:
        raise ValueError("`detector` takes one row at a time, such as [0, 1]")
    found = two_layer.detector(row_name(row))
    return found.weights.tolist(), found.threshold


def judge_detector(pair: Any, row: list[int]) -> str | Wrong | None:
    if (unit := as_unit(pair, len(row))) is None:
        return NOT_A_PAIR

    def on(x: Any, hint: str) -> Wrong:
        sums = f"the sum is {unit.weights @ x:g}, and the threshold is {unit.threshold:g}"
        return Wrong(hint, witness=f"On row {row_name(x)} {sums}.")

    if not unit(row):
        return on(row, "Your unit stays off on its own row. Is the threshold above that row's sum?")
    x = all_inputs(len(row))
    others = x[(unit(x) == 1) & (x != row).any(axis=1)]
    if not len(others):
        return None
    if (others >= row).all():
        hint = "Your unit still fires when an extra input is on. That input must count against it."
        return on(others[0], hint)
    hint = "Your unit still fires when one of the row's 1s is missing. Is the threshold too low?"
    return on(others[(others < row).any(axis=1)][0], hint)


def draw_detector(pair: Any, row: list[int]) -> Any:
    from course.views.tlu import draw_line

    unit = as_unit(pair, len(row))
    return draw_line(unit, BooleanFunction(2, (row_name(row),))) if unit and unit.n == 2 else None


detecting = check.function(
    "row_detector",
    row_detector,
    judge=judge_detector,
    valid=lambda row: are_bits(row, len(row)) and len(row) <= 8,
    picture=draw_detector,
    forbid=[two_layer, row_detector, separability],
)
detecting.cases(
    "rows of 1s", ([1, 1],), ([1],), draw=lambda rng: ([1] * int(rng.integers(3, 9)),), count=6
)
detecting.cases(
    "any row",
    ([1, 0],),
    ([0, 1],),
    ([0, 0],),
    draw=lambda rng: (bits(rng, int(rng.integers(3, 9))),),
    weight=3,
)


# 8. A network for any function

NOT_A_NETWORK = (
    "Give a pair `(hidden, output)`: a list of units, and one unit that is not in a list. "
    "Each unit is `(weights, threshold)`."
)


def build_network(true_rows: list[list[int]], detector: Callable[[list[int]], Pair]) -> Any:
    return list(map(detector, true_rows)), ([1] * len(true_rows), 1)


def as_network(network: Any, n: int) -> TwoLayerNetwork | str:
    """The network of n inputs that an answer describes, or else a hint."""
    match network:
        case [[*pairs], [_, _] as last]:
            hidden = [unit for pair in pairs if (unit := as_unit(pair, n))]
        case _:
            return NOT_A_NETWORK
    if len(hidden) != len(pairs):
        return NOT_A_NETWORK
    if (output := as_unit(last, len(hidden))) is None:
        return "The output unit sees the hidden units, so it needs one weight for each of them."
    return TwoLayerNetwork(hidden, output)


def judge_network(answer: Any, true_rows: list[list[int]], detector: object) -> str | Wrong | None:
    n = len(true_rows[0])
    if isinstance(network := as_network(answer, n), str):
        return network
    wanted = BooleanFunction(n, tuple(map(row_name, true_rows))).outputs
    yours = network(all_inputs(n))
    if (yours == wanted).all():
        return None
    faults = yours > wanted
    if yours.all():
        hint = (
            "Your network fires on every row. Its output should stay off if no hidden unit fires."
        )
    elif faults.any():
        hint = "Your network fires on a row that is not one of the true rows."
    elif yours.any():
        hint = "Your network misses some of the true rows. Does each of them have a hidden unit?"
    else:
        hint = "Your network never fires. Only one detector is on at a time: that must be enough."
    x = all_inputs(n)[(faults if faults.any() else yours < wanted).argmax()]
    fired = f"your hidden units give {[int(unit(x)) for unit in network.hidden]}"
    return Wrong(
        hint, witness=f"On row {row_name(x)} {fired}, and the output is {int(faults.any())}."
    )


def is_truth_table(true_rows: list[list[int]], detector: object) -> bool:
    """The rows are all different, and have the same number of bits: at most 8."""
    n = min(len(true_rows[0]), 8)
    distinct = len(set(map(tuple, true_rows))) == len(true_rows)
    return distinct and all(are_bits(row, n) for row in true_rows)


def some_rows(rng: Generator, fewest: int, most: int) -> Case:
    x = all_inputs(int(rng.integers(3, 6)))
    return rng.permutation(x)[: rng.integers(fewest, most + 1)].tolist(), row_detector


building = check.function(
    "build_network",
    build_network,
    judge=judge_network,
    valid=is_truth_table,
    forbid=[two_layer.network_for, build_network],
)
building.cases(
    "XOR, and other pairs of rows",
    ([[0, 1], [1, 0]], row_detector),
    draw=lambda rng: some_rows(rng, 2, 2),
    count=15,
)
building.cases(
    "any function",
    ([[1, 0, 1]], row_detector),
    ([[0, 0], [0, 1], [1, 0], [1, 1]], row_detector),
    draw=lambda rng: some_rows(rng, 1, 7),
    weight=2,
)
