"""Exercises 1 to 6: the forward pass, the backward pass and the gradient check."""

import random
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from autograder.checks import Checks, Wrong, expect, form_hint, shown_as
from autograder.checks.function import Case
from course.arrays import Array
from course.networks import activations, mlp
from course.networks.activations import sigmoid, softmax

check = Checks(open=True, deterministic=True)


# 1 and 2. Activation functions

slope = check.function(
    "sigmoid_slope", lambda a: a * (1 - a), valid=lambda a: (abs(a - 0.5) < 0.5).all()
)
slope.cases(
    "outputs between 0 and 1",
    (np.array([0.5, 0.9, 0.2]),),
    draw=lambda rng: (rng.uniform(0.01, 0.99, rng.integers(1, 4, 2).tolist()).round(2),),
    count=10,
    hint="The slope is a (1 − a), element by element.",
)
slope.mistake(
    "You applied the sigmoid again. `a` is already the sigmoid's output.",
    lambda a: sigmoid(a) * (1 - sigmoid(a)),
)
slope.mistake("That is the slope of tanh.", lambda a: 1 - a**2)
slope.mistake("Your slope is negative, but the sigmoid always rises.", lambda a: a * (a - 1))
slope.mistake("`a * 1 - a` is always 0. Put brackets round 1 − a.", lambda a: 0 * a)


def scores(rng: Generator, rows: int, offset: float = 0) -> Case:
    return (rng.normal(0, 2, (rows, 3)).round(1) + offset * rng.choice([-1, 1], (rows, 1)),)


softening = check.function(
    "softmax", lambda Z: softmax(Z), valid=lambda Z: Z.size > 0, forbid=[activations.softmax]
)
softening.cases(
    "each row adds up to 1",
    (np.array([[0.0, 0.0], [0.0, 1.0]]),),
    draw=lambda rng: scores(rng, int(rng.integers(2, 5))),
    count=10,
    hint="Take exp of each score, and divide by the sum of the exps in the same row.",
)
softening.cases(
    "very large and very small scores",
    (np.array([[1000.0, 1001.0], [-1000.0, -1000.0]]),),
    (np.array([[-1000.0, 1000, -1000, -1000], [1000, 999, 998, -1000]]),),
    draw=lambda rng: scores(rng, 3, offset=1000),
    count=10,
    hint="exp(1000) overflows, and exp(−1000) is 0. First take each row's own largest score off "
    "that row: the result is the same.",
)
softening.mistake(
    "Your whole table adds up to 1. Each row should: sum along `axis=1`.",
    lambda Z: softmax(Z.ravel()).reshape(Z.shape),
)
softening.mistake("Your columns add up to 1. Each row should.", lambda Z: softmax(Z.T).T)


def row_sums(Z: Array) -> Array:
    return Z.sum(axis=1, keepdims=True)


def divided(top: Callable[[Array], Any], total: Callable[[Array, Array], Array], Z: Array) -> Array:
    """A softmax that takes `top(Z)` off the scores, and divides their exps by `total(Z, exps)`."""
    with np.errstate(all="ignore"):
        exps: Array = np.exp(Z - top(Z))
        return exps / total(Z, exps)


KEEPDIMS = "A row's `{}` needs `keepdims=True`, or NumPy lines it up with the columns."
for top in (np.zeros_like, np.max, partial(np.max, axis=1, keepdims=True)):
    softening.mistake(KEEPDIMS.format("sum"), partial(divided, top, lambda Z, E: E.sum(axis=1)))
    softening.mistake(
        "You divide by the sum of the scores. Divide by the sum of their exps.",
        partial(divided, top, lambda Z, E: row_sums(Z)),
    )
for total in (lambda Z, E: row_sums(E), lambda Z, E: E.sum(axis=1)):
    softening.mistake(KEEPDIMS.format("max"), partial(divided, partial(np.max, axis=1), total))


# 3. The forward pass


def random_network(rng: Generator, layers: int, m: int) -> tuple[list[Array], list[Array], Array]:
    sizes = rng.integers(2, 5, layers + 1)
    weights = [rng.normal(size=shape).round(1) for shape in pairwise(sizes)]
    biases = [rng.normal(size=size).round(1) for size in sizes[1:]]
    return weights, biases, rng.normal(size=(m, sizes[0])).round(1)


def network_of(weights: list[Array], biases: list[Array]) -> mlp.MLP:
    net = mlp.MLP([len(weights[0]), *(W.shape[1] for W in weights)])
    net.weights, net.biases = weights, biases
    return net


def forward(weights: list[Array], biases: list[Array], X: Array) -> list[Array]:
    return network_of(weights, biases).forward(X)


def with_layer(layer: Callable[[Array, Array, Array], Array]) -> Callable[..., list[Array]]:
    """A forward pass whose layers compute `layer(a, W, b)`."""

    def mistaken(weights: list[Array], biases: list[Array], X: Array) -> list[Array]:
        a = [X]
        for W, b in zip(weights, biases, strict=True):
            a.append(layer(a[-1], W, b))
        return a

    return mistaken


def fit_together(weights: list[Array], biases: list[Array], X: Array) -> bool:
    """Each layer has a row of weights for each of its inputs, and a column for each bias."""
    sizes = [X.shape[1], *map(len, biases)]
    return len(weights) > 0 and [W.shape for W in weights] == list(pairwise(sizes))


forwards = check.function("forward", forward, valid=fit_together, forbid=[mlp, forward])
forwards.cases(
    "one layer",
    ([np.array([[1.0], [2.0]])], [np.array([-1.0])], np.array([[1.0, 0.0]])),
    draw=lambda rng: random_network(rng, 1, 2),
    count=8,
    hint="The list starts with X. The next item is sigmoid(X @ W + b).",
)
forwards.cases(
    "any depth",
    ([np.array([[1.0]]), np.array([[2.0]])], [np.zeros(1), -np.ones(1)], np.array([[0.0]])),
    draw=lambda rng: random_network(rng, int(rng.integers(2, 5)), 3),
    count=8,
    hint="Each layer takes the activations of the layer before it as its input.",
    weight=2,
)
forwards.mistake(
    "The list should start with the input, a[0] = X.", lambda *case: forward(*case)[1:]
)
forwards.mistake(
    "Return a list of every layer, not just the output. The backward pass needs them all.",
    lambda *case: forward(*case)[-1],
)
forwards.mistake("You left out the biases.", with_layer(lambda a, W, b: sigmoid(a @ W)))
forwards.mistake(
    "You subtract the biases, as if they were thresholds. A bias is added.",
    with_layer(lambda a, W, b: sigmoid(a @ W - b)),
)
forwards.mistake(
    "You left out the sigmoid. Without it, any number of layers does no more than one.",
    with_layer(lambda a, W, b: a @ W + b),
)
forwards.mistake(
    "The bias is part of the sum, so it goes inside the sigmoid.",
    with_layer(lambda a, W, b: sigmoid(a @ W) + b),
)
forwards.mistake(
    "The sums are the matrix product `a @ W`, in that order. `*` works element by element.",
    with_layer(lambda a, W, b: sigmoid(a * W + b)),
)


# 4. Backpropagation by hand


class Chain(NamedTuple):
    """x → h = sigmoid(u x + b) → y = v h, on numbers for which h is exactly ½."""

    x: int
    u: int
    b: int
    v: int
    d: int


def error(chain: Chain) -> float:
    return chain.v / 2 - chain.d


def gradients(chain: Chain) -> list[float]:
    return [error(chain) / 2, error(chain) * chain.v * chain.x / 4]


def personal_chain(rng: random.Random) -> Chain:
    while True:
        x, u = rng.choice([-3, -2, 2, 3, 5]), rng.choice([-2, -1, 1, 2])
        chain = Chain(x, u, -u * x, rng.choice([-6, -4, -2, 2, 4, 6, 8]), rng.randrange(-4, 5))
        if error(chain) and chain.v != chain.x:
            return chain


chained = check.paper(
    "practice_gradients", "my_gradients", numbers=Chain(2, 1, -2, 6, 1), draw=personal_chain
)


@chained.stage("two numbers", weight=0)
def two_numbers(answer: Any, chain: Chain) -> None:
    if form_hint(answer, gradients(chain)):
        raise Wrong("Give two numbers in a list: `[gradient for v, gradient for u]`.", yours=answer)


@chained.stage("the gradient for v")
def gradient_for_v(answer: Any, chain: Chain) -> None:
    right, for_u = gradients(chain)
    slips = {
        "That is the gradient for u. The one for v comes first.": for_u,
        "That is the way downhill. The gradient points uphill: it starts from y − d.": -right,
        "y − d is the gradient for y. Multiply by how much y changes with v.": error(chain),
    }
    expect(answer[0], right, "∂E/∂v = (y − d) h. First find h, then y.", mistakes=slips)


@chained.stage("the gradient for u")
def gradient_for_u(answer: Any, chain: Chain) -> None:
    right = gradients(chain)[1]
    slips = {
        "You left out the slope of the sigmoid, h (1 − h).": 4 * right,
        "Yours is twice too large. The sigmoid's slope is h (1 − h), not h alone.": 2 * right,
        "The error reaches h through the weight v, so multiply by v.": right / chain.v,
        "That is the gradient for b. For u, multiply by its input, x.": right / chain.x,
    }
    expect(answer[1], right, "Follow the chain back: E, y, h, the sum, then u.", mistakes=slips)


# 5. The backward pass


def backward(weights: list[Array], a: list[Array], D: Array, flat: slice = slice(0)) -> Case:
    """With `flat`, some layers' slopes are left out, as a student might."""
    net = network_of(weights, [])
    net.functions[flat] = [activations.HIDDEN["linear"]] * len(net.functions[flat])
    return net.backward(a, D)


def after_forward(rng: Generator, layers: int, m: int) -> Case:
    weights, biases, X = random_network(rng, layers, m)
    a = forward(weights, biases, X)
    return weights, a, rng.integers(0, 2, a[-1].shape).astype(float)


def is_forward_pass(weights: list[Array], a: list[Array], D: Array) -> bool:
    """The shapes fit, each layer has a row for each example, and outputs lie between 0 and 1."""
    return (
        {len(layer) for layer in a} == {len(D)}
        and D.shape == a[-1].shape
        and fit_together(weights, [layer[0] for layer in a[1:]], a[0])
        and all((abs(layer - 0.5) < 0.5).all() for layer in a[1:])
        and bool((abs(D - 0.5) <= 0.5).all())
    )


def scaled(factor: Callable[[Array], float]) -> Callable[..., Any]:
    """A backward pass whose gradients are all `factor(D)` times too large."""
    return lambda W, a, D: [[factor(D) * g for g in part] for part in backward(W, a, D)]


def with_db(change: Callable[[Array, int], Any]) -> Callable[..., Any]:
    """A backward pass that gives `change(gradient, m)` for each layer's biases."""

    def mistaken(weights: list[Array], a: list[Array], D: Array) -> Case:
        dW, db = backward(weights, a, D)
        return dW, [change(gradient, len(D)) for gradient in db]

    return mistaken


def by_hand(weights: list[Any], a: list[Any], D: list[Any]) -> Case:
    arrays = [[np.array(layer, float) for layer in layers] for layers in (weights, a)]
    return *arrays, np.array(D, float)


backwards = check.function(
    "backward",
    lambda weights, a, D: backward(weights, a, D),
    valid=is_forward_pass,
    forbid=[mlp, backward],
)
backwards.cases(
    "one layer, one example",
    by_hand([[[0], [0]]], a=[[[2, 4]], [[0.5]]], D=[[1]]),
    draw=partial(after_forward, layers=1, m=1),
    count=6,
    hint="Here m, which is `len(D)`, is 1, so δ is (y − D) y (1 − y). Then dW is `a[0].T @ δ`, "
    "and db is `δ.sum(axis=0)`.",
)
backwards.cases(
    "a batch",
    by_hand([[[0]]], a=[[[2], [4]], [[0.5], [0.5]]], D=[[1], [1]]),
    draw=partial(after_forward, layers=1, m=3),
    count=6,
    hint="Divide δ by m, once. Then `a.T @ δ` and the sum of δ's rows are already means.",
)
backwards.cases(
    "hidden layers",
    by_hand([[[0], [0]], [[2]]], a=[[[2, 4]], [[0.5]], [[0.5]]], D=[[1]]),
    draw=lambda rng: after_forward(rng, int(rng.integers(2, 5)), 3),
    count=8,
    hint="A hidden layer's δ is the next layer's δ @ W.T, times that hidden layer's a (1 − a).",
    weight=3,
)
backwards.mistake("Your gradients have the wrong sign. Start from y − D.", scaled(lambda D: -1))
backwards.mistake("You added the examples up. The loss is their mean, so divide by m.", scaled(len))
backwards.mistake(
    "Your db is divided by m twice. δ already holds the 1/m, so add up its rows.",
    with_db(lambda gradient, m: gradient / m),
)
backwards.mistake(
    "Each db should have the shape of its biases, (units,). Leave out `keepdims` here.",
    with_db(lambda gradient, m: [gradient]),
)
backwards.mistake(
    "You added up the whole of δ. `axis=0` gives one sum for each unit.",
    with_db(lambda gradient, m: gradient.sum()),
)
backwards.mistake(
    "You divide by the number of targets. m is the number of examples, `len(D)`.",
    scaled(lambda D: 1 / D.shape[1]),
)
backwards.mistake(
    "Your loop stops before layer 0. A `range` leaves out its end.",
    lambda *case: [part[1:] for part in backward(*case)],
)
backwards.mistake(
    "You left out the slope of the output units, y (1 − y).",
    partial(backward, flat=slice(-1, None)),
)
backwards.mistake(
    "You left out the slope of the hidden units, a (1 − a).", partial(backward, flat=slice(-1))
)
backwards.mistake(
    "Your lists run from the output back. dW[0] belongs to the first layer.",
    lambda *case: [part[::-1] for part in backward(*case)],
)


# 6. The gradient check


def waves(w: Array, k: float = 1) -> float:
    """A loss in which every weight's slope depends on the others."""
    return float(np.sum(np.sin(k * np.asarray(w))) + np.sum(w) ** 2)


def squares(w: Array) -> float:
    return float(np.sum(np.square(w)))


def loss_and_weights(rng: Generator, dimensions: int) -> Case:
    w = rng.normal(size=rng.integers(2, 4, dimensions).tolist()).round(1)
    k = int(rng.integers(1, 5))
    return shown_as(f"sum(sin({k} w)) + sum(w)²", waves, k=k), w, float(rng.choice([0.01, 0.1]))


def one_sided(loss: Callable[[Array], float], w: Array, eps: float) -> Array:
    nudges = eps * np.eye(w.size).reshape(-1, *w.shape)
    return np.reshape([(loss(w + nudge) - loss(w)) / eps for nudge in nudges], w.shape)


def each_alone(loss: Callable[[Array], float], w: Array, eps: float) -> Array:
    return np.reshape([mlp.numerical_gradient(loss, one, eps) for one in w.flat], w.shape)


checking = check.function(
    "numerical_gradient",
    mlp.numerical_gradient,
    valid=lambda loss, w, eps: 0 < eps <= 0.5,
    forbid=[mlp],
)
checking.cases(
    "a vector of weights",
    (shown_as("sum(w²)", squares), np.array([1.0, 3.0]), 0.1),
    draw=partial(loss_and_weights, dimensions=1),
    count=8,
    hint="Nudge one weight at a time, up and down by eps, and put it back before the next.",
    weight=2,
)
checking.cases(
    "a matrix of weights",
    draw=partial(loss_and_weights, dimensions=2),
    count=8,
    hint="Nudge one element at a time, not a whole row. `np.ndindex(w.shape)` visits each.",
)
checking.mistake("You nudged upwards only. Going both ways is far more accurate.", one_sided)
checking.mistake(
    "Your slopes are twice too large: the two points are 2 eps apart.",
    lambda *case: 2 * mlp.numerical_gradient(*case),
)
checking.mistake(
    "You nudged all of the weights at once. Nudge one at a time, to get a slope for each.",
    lambda loss, w, eps: (loss(w + eps) - loss(w - eps)) / (2 * eps),
)
checking.mistake(
    "`/ 2 * eps` multiplies by eps. Put brackets round 2 eps.",
    lambda loss, w, eps: eps**2 * mlp.numerical_gradient(loss, w, eps),
)
checking.mistake(
    "Your two losses are always equal. `up = w` is another name for the same array: use "
    "`w.copy()`.",
    lambda loss, w, eps: 0 * w,
)
checking.mistake(
    "After a nudge up, taking eps off only gets you back to the start. Take off 2 eps.",
    lambda *case: one_sided(*case) / 2,
)
checking.mistake("Give `loss` the whole array, with just one element nudged.", each_alone)
