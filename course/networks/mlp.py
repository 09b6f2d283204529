"""The multilayer perceptron, trained by backpropagation."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course.arrays import Array
from course.networks.activations import HIDDEN, OUTPUT


class MLP:
    """Layers of units, each fed by the layer before: z = a[l] @ W[l] + b[l]; a[l + 1] = f(z).

    `sizes` counts the units in each layer, inputs first. W[l] has shape (sizes[l], sizes[l + 1]).
    Weights start within ±`spread`, which by default suits each layer's size. An input has shape
    (n,) for one example, or (m, n) for a batch. With `decay` λ, learning also lowers ½ λ Σ W².

    >>> net = MLP([2, 3, 1])
    >>> [a.shape for a in net.forward([[0, 1], [1, 1]])]
    [(2, 2), (2, 3), (2, 1)]
    """

    def __init__(
        self,
        sizes: Sequence[int],
        hidden: str = "sigmoid",
        output: str = "sigmoid",
        rate: float = 0.5,
        momentum: float = 0.0,
        spread: float | None = None,
        seed: int = 0,
        decay: float = 0.0,
    ) -> None:
        if len(sizes) < 2 or min(sizes) < 1:
            raise ValueError("sizes needs at least two layers, each with at least one unit")
        if hidden not in HIDDEN or output not in OUTPUT:
            raise ValueError(f"hidden is one of {list(HIDDEN)}, and output one of {list(OUTPUT)}")
        self.sizes, self.hidden, self.output = list(sizes), hidden, output
        self.rate, self.momentum, self.decay = rate, momentum, decay
        self.functions = [HIDDEN[hidden]] * (len(sizes) - 2) + [OUTPUT[output]]
        self.rng = np.random.default_rng(seed)
        self.weights: list[Array] = []
        self.biases: list[Array] = []
        for n_in, n_out in pairwise(sizes):
            limit = np.sqrt(6 / (n_in + n_out)) if spread is None else spread
            self.weights.append(self.rng.uniform(-limit, limit, (n_in, n_out)))
            self.biases.append(self.rng.uniform(-limit, limit, n_out))
        self.velocities = [np.zeros_like(array) for array in self.weights + self.biases]
        self.activations: list[Array] = []  # from the last forward pass

    def forward(self, x: ArrayLike) -> list[Array]:
        """Every layer's activations, from the input a[0] to the output a[-1]."""
        a = [np.asarray(x, dtype=float)]
        if a[0].shape[-1:] != (self.sizes[0],):
            raise ValueError(f"this network has {self.sizes[0]} inputs, but got shape {a[0].shape}")
        for W, b, function in zip(self.weights, self.biases, self.functions, strict=True):
            z = a[-1] @ W + b
            a.append(function.f(z))
        self.activations = a
        return a

    def backward(self, a: list[Array], d: ArrayLike) -> tuple[list[Array], list[Array]]:
        """The gradients of `loss` for the weights and the biases, given a forward pass.

        δ = ∂E/∂z for one layer at a time, from the output back. `slope` gives f′(z) from a = f(z).
        """
        a = [layer.reshape(-1, layer.shape[-1]) for layer in a]  # one example is a batch of one
        y, W, f = a[-1], self.weights, self.functions
        d = np.asarray(d).reshape(y.shape)
        δ = (y - d) / len(y) * f[-1].slope(y)  # 1. an output unit: δ = (y − d) f′(z)
        dW: list[Array] = []
        db: list[Array] = []
        for layer in reversed(range(len(W))):
            dW.insert(0, a[layer].T.dot(δ))  # 3. a weight: ∂E/∂W = a δ
            db.insert(0, δ.sum(axis=0))  # and a bias: ∂E/∂b = δ
            if layer > 0:  # 2. a hidden unit: δ = f′(z) Σ W δ
                δ = f[layer - 1].slope(a[layer]) * δ.dot(W[layer].T)
        return dW, db

    def learn(self, a: list[Array], d: ArrayLike) -> None:
        """One step downhill from a forward pass: v ← μ v − c ∂E/∂w, then w ← w + v."""
        dW, db = self.backward(a, d)
        if self.decay:  # the penalty's slope is λ W, and the biases go free
            dW = [gradient + self.decay * W for gradient, W in zip(dW, self.weights, strict=True)]
        parameters, c = self.weights + self.biases, self.rate
        for w, v, gradient in zip(parameters, self.velocities, dW + db, strict=True):
            if self.momentum:
                v *= self.momentum
                v -= c * gradient
                w += v
            else:  # the same step, with no v to keep
                w -= c * gradient

    def train(self, X: ArrayLike, D: ArrayLike, epochs: int, batch: int = 1) -> Iterator[int]:
        """Learn from batches, and yield each epoch's number. `batch=1` is online learning.

        D holds the targets d for each row of X. An MLP shuffles the examples, and an SRN takes them
        in order. Nothing happens until you loop over it, so you can watch, or stop early.
        """
        X, D = np.asarray(X, dtype=float), np.asarray(D, dtype=float)
        if D.size != len(X) * self.sizes[-1] or len(D) != len(X) or batch < 1:
            raise ValueError(f"D needs {self.sizes[-1]} targets for each row of X, and batch ≥ 1")
        for epoch in range(1, epochs + 1):
            self._epoch(X, D, batch)
            yield epoch

    def _epoch(self, X: Array, D: Array, batch: int) -> None:
        order = self.rng.permutation(len(X))
        for start in range(0, len(X), batch):
            rows = order[start : start + batch]
            self.learn(self.forward(X[rows]), D[rows])

    def fit(self, X: ArrayLike, D: ArrayLike, epochs: int, batch: int = 1) -> list[float]:
        """Train to the end. Returns the loss after each epoch."""
        return [self.loss(X, D) for _ in self.train(X, D, epochs, batch)]

    def __call__(self, x: ArrayLike) -> Array:
        """The output layer's activations."""
        return self.forward(x)[-1]

    def loss(self, X: ArrayLike, D: ArrayLike) -> float:
        """The mean over examples of ½ Σ (y − d)², or for softmax of −Σ d log y."""
        y = self(X)
        d = np.reshape(D, y.shape)
        terms = -d * np.log(np.maximum(y, 1e-300)) if self.output == "softmax" else (y - d) ** 2 / 2
        return float(terms.sum(axis=-1).mean())

    def accuracy(self, X: ArrayLike, D: ArrayLike) -> float:
        """The share that is right, taking the largest output, or a single one's side of ½."""
        y = self(X)
        d = np.reshape(D, y.shape)
        right = y.argmax(axis=-1) == d.argmax(axis=-1) if self.sizes[-1] > 1 else (y >= 0.5) == d
        return float(np.mean(right))

    def __repr__(self) -> str:
        functions = f"hidden={self.hidden!r}, output={self.output!r}"
        return f"{type(self).__name__}({self.sizes}, {functions})"


def numerical_gradient(loss: Callable[[Array], Any], w: ArrayLike, eps: float = 1e-5) -> Array:
    """The slope of `loss` along each element of w: (loss(w + ε) − loss(w − ε)) / 2ε.

    It needs two forward passes for every weight, so it is only for checking `backward`.
    """
    w = np.asarray(w, dtype=float)
    gradient = np.zeros(w.shape)
    for index in np.ndindex(w.shape):
        nudge = np.zeros(w.shape)
        nudge[index] = eps
        gradient[index] = (loss(w + nudge) - loss(w - nudge)) / (2 * eps)
    return gradient
