"""Exercise 7: backpropagation through time, for a layer of sigmoid units."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from autograder.checks.function import Case
from course.arrays import Array
from course.exercises.srn.book import check
from course.networks import bptt
from course.networks.activations import sigmoid

type Answer = tuple[Array, Array]  # δh, and the gradient
type Signal = Callable[[Array, Array, Array], Array]  # from now, later and h(t), to δh(t)
type Later = Callable[[Array, Array, Array], Array]  # from δh(t), now and later, to what W_h takes
type Gradient = Callable[[Array, Array], Array]  # from h and δh


def signal(now: Array, later: Array, h: Array) -> Array:
    return np.asarray((now + later) * h * (1 - h))


def shares(h: Array, δ: Array) -> Array:
    return np.asarray(h[:-1].T @ δ[1:])


def backward_with(
    h: Array,
    δy: Array,
    Wh: Array,
    Wy: Array,
    signal: Signal = signal,
    shares: Gradient = shares,
    sent: Later = lambda δ, now, later: δ,
) -> Answer:
    """The options are for mistakes."""
    δ, later = np.zeros((len(h), len(Wh))), np.zeros(len(Wh))
    for t in reversed(range(len(h))):
        δ[t] = signal(now := δy[t] @ Wy.T, later, h[t])
        later = sent(δ[t], now, later) @ Wh.T
    return δ, shares(h, δ)


def through_time(h: Array, delta_y: Array, W_h: Array, W_y: Array) -> Answer:
    return backward_with(h, delta_y, W_h, W_y)


def forwards(h: Array, δy: Array, Wh: Array, Wy: Array) -> Answer:
    δ = through_time(h[::-1], δy[::-1], Wh, Wy)[0][::-1]
    return δ, shares(h, δ)


def one_step_back(h: Array, δy: Array, Wh: Array, Wy: Array) -> Answer:
    δ = through_time(h, δy, 0 * Wh, Wy)[0]
    δ[:-1] += δ[1:] @ Wh.T * (h * (1 - h))[:-1]
    return δ, shares(h, δ)


def only(steps: slice, h: Array, δy: Array, Wh: Array, Wy: Array) -> Answer:
    δ = np.zeros(h.shape)
    δ[steps] = through_time(h[steps], δy[steps], Wh, Wy)[0]
    return δ, shares(h, δ)


def a_pass(rng: Generator, units: list[int], loop: float = 1) -> Case:
    steps, n, k = int(rng.integers(2, 6)), int(rng.choice(units)), int(rng.integers(1, 4))
    δy, Wh, Wy = (rng.integers(-4, 5, shape) / 2 for shape in [(steps, k), (n, n), (n, k)])
    return rng.integers(1, 10, (steps, n)) / 10, δy, loop * Wh + 0.0, Wy


def tables(*lists: list[list[float]]) -> Case:
    return tuple(np.array(rows, dtype=float) for rows in lists)


backward = check.function(
    "through_time",
    through_time,
    forbid=[bptt, backward_with],
    errors={
        "out of bounds": "An index is past the end. Each step is a row, from 0 to T − 1, so the "
        "last has no row t + 1: its later term is zeros.",
        "matmul": "The shapes in an `@` do not fit. A row of `delta_y` goes back through `W_y.T`, "
        "and one of `delta_h` through `W_h.T`. A share of the gradient is `np.outer` of two rows.",
    },
)
backward.cases(
    "with W_h = 0, so nothing comes from later",
    tables([[0.5, 0.2], [0.5, 0.5], [0.8, 0.5]], [[0], [4], [2]], [[0, 0], [0, 0]], [[1], [2]]),
    draw=lambda rng: a_pass(rng, [2, 3], loop=0),
    count=8,
    hint="Compare item [0], the signals, first: here each row is `delta_y[t] @ W_y.T` times the "
    "slope h (1 − h). If those agree, look at item [1], which adds up `np.outer` of the step "
    "before's h and each signal.",
)
backward.cases(
    "one hidden unit",
    tables([[0.5], [0.5]], [[0], [4]], [[2]], [[1]]),
    draw=lambda rng: a_pass(rng, [1]),
    count=8,
    hint="Your code is right while nothing comes from later, so look at the later term. It is the "
    "finished signal of step t + 1 times W_h, and is added to the now term before the slope.",
)
backward.cases(
    "a whole layer",
    tables([[0.5, 0.5], [0.5, 0.5]], [[0], [4]], [[0, 2], [0, 0]], [[0], [1]]),
    draw=lambda rng: a_pass(rng, [2, 3]),
    count=8,
    hint="The later term is a matrix product, `@`, of the next step's signals and `W_h.T`.",
)
WRONG_SIGNALS: dict[str, Signal] = {
    "That is Elman's rule: your later term is absent, or always 0. It needs the signals of step "
    "t + 1, so work those out first, by looping from the last step.": (
        lambda now, later, h: signal(now, 0 * later, h)
    ),
    "The slope multiplies both terms. Add now and later first, in brackets.": (
        lambda now, later, h: now * h * (1 - h) + later
    ),
    "The slope multiplies the now term too. Add now and later first, in brackets.": (
        lambda now, later, h: now + later * h * (1 - h)
    ),
    "Add the later term. You subtract it.": lambda now, later, h: signal(now, -later, h),
    "1 − h² is the slope of tanh. These units are sigmoids, with the slope h (1 − h).": (
        lambda now, later, h: (now + later) * (1 - h**2)
    ),
    "The slope is one number for each unit, so multiply by it with `*`, and not `@`.": (
        lambda now, later, h: (now + later) @ h * (1 - h)
    ),
    "Your signals are cut to whole numbers. Keep them in an array of floats.": (
        lambda now, later, h: np.trunc(signal(now, later, h))
    ),
    "You leave out the sigmoid's slope, h (1 − h).": lambda now, later, h: now + later,
    "`h` has been through the sigmoid already, so the slope is just h (1 − h).": (
        lambda now, later, h: signal(now, later, sigmoid(h))
    ),
}
SENDER = "The sender of W_h at step t is h(t − 1), and you use h(t)."
WRONG_SHARES: dict[str, Gradient] = {
    SENDER: lambda h, δ: h.T @ δ,
    "On two rows `@` gives one number, with or without `.T`. For the table, use `np.outer`.": (
        lambda h, δ: np.full((h.shape[1],) * 2, np.trace(shares(h, δ)))
    ),
    "The first step's context is zeros, but `h[-1]` is the last step's h.": (
        lambda h, δ: np.roll(h, 1, axis=0).T @ δ
    ),
    "The gradient is transposed. Senders are rows, so h comes first in `np.outer`.": (
        lambda h, δ: shares(h, δ).T
    ),
    "`*` multiplies two rows element by element. For the table, use `np.outer`.": (
        lambda h, δ: np.tile((h[:-1] * δ[1:]).sum(axis=0), (h.shape[1], 1))
    ),
    "You pair each h with the signal of the step before. It sends to the step after.": (
        lambda h, δ: h[1:].T @ δ[:-1]
    ),
    "Your gradient has the wrong sign. Add the shares: only an update subtracts.": (
        lambda h, δ: -shares(h, δ)
    ),
    "You leave out the share of row 1, whose sender is `h[0]`. Only row 0 has none.": (
        lambda h, δ: shares(h[1:], δ[1:])
    ),
    "You leave out the last step's share.": lambda h, δ: shares(h[:-1], δ[:-1]),
    "Add the steps' shares up. Do not take their mean.": lambda h, δ: shares(h, δ) / len(h),
    "You keep only the last step's share. Add them all up.": lambda h, δ: shares(h[-2:], δ[-2:]),
    "You keep only the earliest share. Add them all up.": lambda h, δ: shares(h[:2], δ[:2]),
}
WRONG_LATERS: dict[str, Later] = {
    "What goes back through W_h is the finished signal, after its slope.": (
        lambda δ, now, later: now + later
    ),
    "The later term comes from the next step's hidden signal, and not from its `delta_y`.": (
        lambda δ, now, later: now
    ),
}
WRONG_STEPS = {
    "Your loop stops before row 0. The first step has a signal too.": slice(1, None),
    "Your loop leaves out the last step. It has a now term, though no later one.": slice(-1),
    "Only the last step gets a signal. Is your `return` inside the loop?": slice(-1, None),
}
for hint, wrong_later in WRONG_LATERS.items():
    backward.mistake(hint, partial(backward_with, sent=wrong_later))
for hint, wrong_steps in WRONG_STEPS.items():
    backward.mistake(hint, partial(only, wrong_steps))
for hint, wrong_signal in WRONG_SIGNALS.items():
    backward.mistake(hint, partial(backward_with, signal=wrong_signal))
for hint, wrong_shares in WRONG_SHARES.items():
    backward.mistake(f"Your signals are right. {hint}", partial(backward_with, shares=wrong_shares))
backward.mistake(
    f"Your signals are right. {SENDER}", partial(backward_with, shares=lambda h, δ: h[1:].T @ δ[1:])
)
backward.mistake(
    "The error goes back along the links, so the later term needs the transpose, `W_h.T`.",
    lambda h, δy, Wh, Wy: through_time(h, δy, Wh.T, Wy),
)
backward.mistake(
    "You add the next step's signals as they are. They come back through the weights, `W_h.T`.",
    lambda h, δy, Wh, Wy: through_time(h, δy, np.eye(len(Wh)), Wy),
)
backward.mistake("Your error goes forwards in time. Step t needs step t + 1's signals.", forwards)
backward.mistake(
    "Your error goes back one step only. Loop from the last step to the first, so that step "
    "t + 1's signal is complete, with its own later term, when you use it.",
    one_step_back,
)
backward.mistake(
    "Your signals are listed from the last step to the first. Row 0 is the first step.",
    lambda *case: (through_time(*case)[0][::-1], through_time(*case)[1]),
)
