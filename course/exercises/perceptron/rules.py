"""Exercises 1 to 6: three learning rules, the loop that applies them, and a feature for XOR."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks import Checks, Handle, Wrong, drive, require_callable
from autograder.checks.compare import expect, form_hint, same
from autograder.checks.function import Case, FunctionExercise
from course.arrays import Array
from course.networks import all_inputs, augment, perceptron
from course.networks.activations import sigmoid
from course.networks.perceptron import error_correction, generalised_delta, widrow_hoff

check = Checks(open=True, deterministic=True)
type Rule = Callable[..., Array]
BACKWARDS = "Your weights move the wrong way. The error is desired minus actual."


def example(rng: Generator, sums: list[float], rates: list[float]) -> Case:
    """Weights and an input, in halves so that a tie is exact, whose sum is one of `sums`."""
    n = int(rng.integers(2, 5))
    x, w = augment(rng.choice([-2, -1, 1, 2], n)), rng.integers(-4, 5, n + 1) / 2
    w[0] += rng.choice(sums) - w @ x
    return w, x, int(rng.integers(2)), float(rng.choice(rates))


def by_hand(w: list[float], x: list[float], d: int, c: float = 1.0) -> Case:
    return np.array(w, dtype=float), np.array(x, dtype=float), d, c


def is_example(w: Array, x: Array, d: int, c: float) -> bool:
    """w and x are equally long, x starts with x0 = 1, d is 0 or 1, and c is above 0."""
    return len(w) == len(x) > 1 and x[0] == 1 and d in (0, 1) and c > 0


def learning_rule(rule: Rule) -> FunctionExercise:
    """The exercise of writing `rule`, with the mistakes that can be made in any rule."""

    def separately(w: Array, x: Array, d: int, c: float) -> list[float]:
        return [rule(w[[i]], x[[i]], d, c)[0] for i in range(len(w))]

    def in_turn(w: Array, x: Array, d: int, c: float) -> Array:
        for i in range(len(w)):
            w[i] = rule(w, x, d, c)[i]
        return w

    exercise = check.function(
        rule.__name__, rule, valid=is_example, in_place="w", forbid=[perceptron]
    )
    exercise.mistake(BACKWARDS, lambda w, x, d, c: 2 * w - rule(w, x, d, c))
    exercise.mistake("You left out the learning rate, c.", lambda w, x, d, c: rule(w, x, d))
    exercise.mistake(
        "You return only the change. Add it to w.", lambda w, x, d, c: rule(w, x, d, c) - w
    )
    exercise.mistake("`w * x` is an array of products. Their sum, w·x, is `w @ x`.", separately)
    exercise.mistake("Work out w·x once, before you change any of the weights.", in_turn)
    return exercise


# 1. Error correction

correcting = learning_rule(error_correction)
correcting.cases(
    "right and wrong outputs",
    by_hand([-1, 0, 0], [1, 1, 0], 1),
    by_hand([1, 0, 0], [1, 1, 0], 0),
    by_hand([2, 0, 0], [1, 1, 0], 1),
    draw=partial(example, sums=[-2, -0.5, 0.5, 2], rates=[1]),
    hint="Work out the output y, which is 0 or 1. Then add (d − y) times x to the weights.",
)
correcting.cases(
    "ties, and other learning rates",
    by_hand([0, 0, 0], [1, 1, 0], 0),
    by_hand([-1, 0, 0], [1, 1, 0], 1, 0.5),
    draw=partial(example, sums=[-1, 0, 0, 1], rates=[0.1, 0.5, 2]),
    hint="A sum of exactly 0 fires, and the whole change is multiplied by c.",
)
correcting.mistake(
    "Your unit stays off when the sum is exactly 0. A tie fires.",
    lambda w, x, d, c: w + c * (d - (w @ x > 0)) * x,
)
correcting.mistake(
    "You used the weighted sum as y. In this rule y is the unit's output, 0 or 1.",
    lambda w, x, d, c: w + c * (d - w @ x) * x,
)
correcting.mistake(
    "Every weight changed by the same amount. Each one's change is multiplied by its own input.",
    lambda w, x, d, c: w + c * (d - (w @ x >= 0)),
)
correcting.mistake(
    "You count the threshold twice. It is already in the sum, as `w[0]`, so compare with 0.",
    lambda w, x, d, c: w + c * (d - (w @ x >= -w[0])) * x,
)


# 2. One epoch by hand


@dataclass(frozen=True, repr=False)
class Worksheet:
    w: tuple[int, ...]
    rows: tuple[tuple[int, ...], ...]  # x1, x2, d

    def __repr__(self) -> str:
        rows = (f"{x1:3} {x2:3} {d:3}" for x1, x2, d in self.rows)
        return "\n".join([f"Start from (w0, w1, w2) = {self.w}, with c = 1.", " x1  x2   d", *rows])


def after(sheet: Worksheet, rule: Rule) -> list[float]:
    w = np.array(sheet.w, dtype=float)
    for *x, d in sheet.rows:
        w = rule(w, augment(x), d)
    return list(w)


def slips(sheet: Worksheet) -> dict[str, list[float]]:
    start = np.array(sheet.w)
    return {
        "You let the unit stay off on a sum of exactly 0. A tie fires.": after(
            sheet, lambda w, x, d: w + (d - (w @ x > 0)) * x
        ),
        "You worked out every output from the starting weights. Each row uses the weights "
        "that the row before it left.": after(
            sheet, lambda w, x, d: w + (d - (start @ x >= 0)) * x
        ),
        "You never changed w0. Its input, x0, is always 1.": after(
            sheet, lambda w, x, d: w + (d - (w @ x >= 0)) * x * [0, 1, 1]
        ),
        BACKWARDS: after(sheet, lambda w, x, d: w - (d - (w @ x >= 0)) * x),
    }


def personal_worksheet(rng: random.Random) -> Worksheet:
    """Four examples on which each of the usual slips gives a different answer."""
    while True:
        points = rng.sample(list(product(range(-2, 4), repeat=2)), 4)
        rows = tuple((*point, rng.randrange(2)) for point in points)
        sheet = Worksheet(tuple(rng.randrange(-2, 3) for _ in range(3)), rows)
        answers = [after(sheet, error_correction), *slips(sheet).values()]
        if len({sheet.w, *(tuple(answer) for answer in answers)}) > len(answers):
            return sheet


PRACTICE = Worksheet((0, 0, 0), ((0, 0, 0), (0, 1, 1), (1, 0, 1), (2, 1, 0)))
epoch = check.paper("practice_weights", "my_weights", numbers=PRACTICE, draw=personal_worksheet)


@epoch.stage("three weights", weight=0)
def three_weights(weights: Any, sheet: Worksheet) -> None:
    if form_hint(weights, sheet.w):
        raise Wrong("Give the three weights as a list, `[w0, w1, w2]`.", yours=weights)


@epoch.stage("the right weights")
def right_weights(weights: Any, sheet: Worksheet) -> None:
    hint = "Take one row at a time: the sum, then y, then d − y, then the new weights."
    w0, w1, w2 = right = after(sheet, error_correction)
    threshold = {"Your first number is the threshold θ. Give w0, which is −θ.": [-w0, w1, w2]}
    unfinished = {
        f"Those are the weights after row {n}. Go on from there, to the last row.": after(
            Worksheet(sheet.w, sheet.rows[:n]), error_correction
        )
        for n in range(len(sheet.rows) - 1, 0, -1)
    }
    expect(weights, right, hint, mistakes=slips(sheet) | threshold | unfinished)


# 3 and 4. Two rules that follow a gradient

widrow = learning_rule(widrow_hoff)
widrow.cases(
    "both labels",
    by_hand([0.5, 0, 0], [1, 2, 0], 1),
    by_hand([0.5, 0, 0], [1, 2, 0], 0),
    draw=partial(example, sums=[-2, -0.5, 0.5, 2], rates=[1]),
    hint="Turn d into a target of −1 or +1, and compare that with the weighted sum itself.",
)
widrow.cases(
    "other learning rates",
    draw=partial(example, sums=[-2, 0, 0.5], rates=[0.01, 0.1]),
    hint="The whole change is multiplied by c.",
)
widrow.mistake("A label of 0 means a target of −1.", lambda w, x, d, c: w + c * (d - w @ x) * x)
widrow.mistake(
    "You thresholded the sum. This rule uses the sum itself.",
    lambda w, x, d, c: w + 2 * c * (d - (w @ x >= 0)) * x,
)

delta = learning_rule(generalised_delta)
delta.cases(
    "a sum of 0, where y is ½",
    by_hand([0, 0, 0], [1, 2, 0], 1),
    draw=partial(example, sums=[0], rates=[0.5, 1]),
    hint="With y = ½, the change is c times (d − ½) times ¼ times x.",
)
delta.cases(
    "any sum",
    by_hand([1, 0, 0], [1, 2, 0], 1),
    draw=partial(example, sums=[-3, -1, 0.5, 2], rates=[0.1, 1]),
    hint="y is 1 / (1 + exp(−z)), where z is the weighted sum.",
    weight=2,
)
delta.mistake(
    "You left out the slope of the sigmoid, y (1 − y).",
    lambda w, x, d, c: w + c * (d - sigmoid(w @ x)) * x,
)
delta.mistake(
    "The slope is y (1 − y), of the output y. You used the weighted sum.",
    lambda w, x, d, c: w + c * (d - sigmoid(w @ x)) * (w @ x) * (1 - w @ x) * x,
)
delta.mistake(
    "Your sigmoid falls where it should rise. The exponent is minus the sum.",
    lambda w, x, d, c: 2 * w + generalised_delta(-w, x, d, c),
)
delta.mistake(
    "The sigmoid gives 0 to 1, so the target is d itself. Only Widrow-Hoff aims at −1.",
    lambda w, x, d, c: generalised_delta(w, x, 2 * d - 1, c),
)
delta.mistake(
    "`1 / 1 + e` means `(1 / 1) + e`. Put brackets round the whole of the denominator.",
    lambda w, x, d, c: w + c * (d - (f := 1 + np.exp(-w @ x))) * f * (1 - f) * x,
)


# 5. The training loop


def correction(w: Any, x: Any, label: int) -> Array:
    """The rule that the student's loop is given. It takes lists as well as arrays."""
    w, x = np.asarray(w, dtype=float), np.asarray(x, dtype=float)
    if x.ndim != 1 or np.ndim(label) != 0:
        raise ValueError("`rule` takes one row of X and one label at a time")
    if w.shape != x.shape:
        raise ValueError("`rule` needs one weight for each column of X")
    return error_correction(w, x, label)


def bold_correction(w: Any, x: Any, label: int) -> Array:
    """Twice the step, to see that the student's loop uses the rule that it is given."""
    return correction(w, 2 * np.asarray(x), label)


def train(
    X: Array, d: Array, rule: Rule, epochs: int, done: Callable[[Array, Array], Any] | None = None
) -> tuple[Array, bool]:
    """`done(before, w)` is a mistaken test for stopping, on the weights around an epoch."""
    w = np.zeros(X.shape[1])
    for _ in range(epochs):
        before = w
        for x, label in zip(X, d, strict=True):
            w = rule(w, x, label)
        if done(before, w) if done else same(X @ w >= 0, d):
            return w, True
    return w, False


def is_training_set(X: Array, d: Array, rule: Rule, epochs: int) -> bool:
    """Each row starts with 1, and has a label. Training does not end in the last two epochs."""
    fits = X.shape[1] > 1 and len(X) == len(d) and (X[:, 0] == 1).all() and set(d) <= {0, 1}
    # Near the last epoch, two sound tests for stopping could disagree.
    return (
        bool(fits)
        and epochs > 2
        and train(X, d, rule, epochs - 2)[1] == train(X, d, rule, epochs)[1]
    )


def training_set(rng: Generator, converges: bool, rule: Rule = correction) -> Case:
    while True:
        X = augment(rng.integers(-3, 4, (6, int(rng.integers(2, 4)))))
        d, epochs = rng.integers(0, 2, len(X)), int(rng.integers(6, 12))
        w, done = train(X, d, rule, epochs)
        is_slow = not same(w, train(X, d, rule, 1)[0])
        if done == converges and is_slow and is_training_set(X, d, rule, epochs):
            return X, d, rule, epochs


training = check.function(
    "train",
    lambda X, d, rule, epochs: train(X, d, rule, epochs),
    valid=is_training_set,
    forbid=[perceptron.train, train],
)
training.cases(
    "examples that can be learnt",
    (augment(all_inputs(2)), np.array([0, 1, 1, 1]), correction, 10),
    draw=partial(training_set, converges=True),
    count=6,
    hint="Start from zeros. In each epoch, pass each example to the rule in turn, and keep the "
    "weights that it returns. Stop only when all of the examples are right.",
    weight=2,
)
training.cases(
    "examples that cannot, and another rule",
    (augment(all_inputs(2)), np.array([0, 1, 1, 0]), correction, 10),
    draw=partial(training_set, converges=False, rule=bold_correction),
    count=6,
    hint="Use the `rule` that you are given. After exactly `epochs` epochs, give up and say False.",
)
training.mistake(
    "Your weights never change. The rule returns the new ones: keep them.",
    lambda X, d, rule, epochs: (np.zeros(X.shape[1]), False),
)
training.mistake(
    "Your weights are those after one epoch. Do you `return` too early, or go back to zeros in "
    "every epoch?",
    lambda X, d, rule, epochs: train(X, d, rule, 1),
)
training.mistake(
    "You run one epoch too few. `range(epochs)` counts from 0.",
    lambda X, d, rule, epochs: train(X, d, rule, epochs - 1),
)
training.mistake(
    "Your weights are right, but you never notice. Compare each label with the unit's output, "
    "0 or 1, and not with its weighted sum.",
    lambda *case: (train(*case)[0], False),
)
training.mistake(
    "Your test for stopping counts a sum of exactly 0 as off. A tie fires.",
    lambda X, d, rule, epochs: train(X, d, rule, epochs, lambda _, w: same(X @ w > 0, d)),
)
training.mistake(
    "The same weights after an epoch do not mean success: on XOR the updates cancel out. Test "
    "whether every example is right.",
    partial(train, done=same),
)
training.mistake(
    "You say that it converged even when the epochs ran out.",
    lambda *case: (train(*case)[0], True),
)


def count_steps(loop: Callable[..., Any], X: Array, d: Array, epochs: int) -> int:
    steps = 0

    def rule(w: Any, x: Any, label: int) -> Array:
        nonlocal steps
        steps += 1
        return correction(w, x, label)

    loop(X, d, rule, epochs)
    return steps


@training.stage("it stops once it has learnt")
def stops_early(loop: Handle, rng: Generator) -> None:
    X, d, _, enough = training_set(rng, converges=True)
    epochs = 10 * enough
    case = training.written((X, d, correction, epochs))
    if (steps := drive(count_steps, loop, X, d, epochs, case=case)) >= epochs * len(X):
        raise Wrong(
            "You go on training when every example is right. Test after each epoch.",
            case=case,
            witness=f"You call rule {steps} times, but {enough} epochs of {len(X)} are enough.",
        )


# 6. A feature that makes XOR separable

lifting = check.exercise("extra_feature", stand_in=lambda x1, x2: x1 * x2)


@lifting.stage("one number", weight=0)
def one_number(feature: Handle, rng: Generator) -> None:
    if hint := form_hint(value := require_callable(feature)(1, 1), 0):
        raise Wrong(hint, case="extra_feature(1, 1)", yours=value)


@lifting.stage("XOR becomes separable")
def separates(feature: Handle, rng: Generator) -> None:
    values = [feature(*x) for x in all_inputs(2).tolist()]
    case = "extra_feature on 00, 01, 10 and 11"
    if form_hint(values, [0] * 4) or not np.isfinite(np.array(values, dtype=float)).all():
        raise Wrong("The feature should be a finite number on every row.", case=case, yours=values)
    if same(values[0] + values[3], values[1] + values[2]):  # then the diagonals still cross
        hint = (
            "A constant adds nothing: the unit already has x0 = 1."
            if len(set(values)) == 1
            else "On these four rows your feature is a weighted sum of 1, x1 and x2, which the "
            "unit could already make. Let the two inputs act together."
        )
        raise Wrong(hint, case=case, yours=values)
