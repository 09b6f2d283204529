"""A network of two inputs as it learns, with each hidden unit's response to the whole plane."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from course.arrays import Array
from course.networks.mlp import MLP
from course.views.drawing.chart import Chart, example, link, shade
from course.views.drawing.replay import Frame, Replay
from course.views.drawing.shapes import Group, Image, Point, Rect, Shape, Text
from course.views.drawing.style import INK, WRONG

MAX_DRAWN, MAX_POINTS = 12, 400  # of a layer's units, and of the examples
PIXELS, TILE_STEP = 60, 3  # a hidden unit's picture takes every third pixel of the output's


def mlp_replay(
    net: MLP, X: ArrayLike, d: ArrayLike, training: Iterable[int], frames: int = 80
) -> Replay:
    """`training` must change `net` as it is looped over, as `net.train(…)` does.

    Up to about `frames` moments are kept.
    """
    X, d = np.asarray(X, dtype=float), np.asarray(d)
    if (net.sizes[0], net.sizes[-1]) != (2, 1):
        raise ValueError("only a network with two inputs and one output can be drawn")
    limits = (float(X.min() - 0.1 * np.ptp(X)), float(X.max() + 0.1 * np.ptp(X)))
    plane = Chart(620, 40, 320, 320, limits, limits)
    size, drawn = 4 if len(X) > 20 else 9, zip(X[:MAX_POINTS], d, strict=False)
    points = Group(tuple(example(*plane.at(*x), label, size) for x, label in drawn))
    grid = plane.grid(PIXELS)
    kept: list[tuple[int, float, Frame]] = []
    every = 1
    for epoch in chain([0], training):
        if epoch % every == 0:
            kept.append(_snapshot(net, X, d, epoch, plane, grid, points))
        if len(kept) > frames:  # we cannot know how long it will be, so thin out as we go
            kept, every = kept[::2], 2 * every
    if kept[-1][0] != epoch:
        kept.append(_snapshot(net, X, d, epoch, plane, grid, points))

    epochs, losses, moments = zip(*kept, strict=True)
    chart = Chart(620, 435, 320, 85, (0, max(epoch, 2)), (0, float(np.nanmax(losses)) or 1.0))
    spans = [slice(max(n - 1, 0), n + 1) for n in range(len(moments))]
    traced = [
        Frame(frame.caption, frame.shapes, [chart.curve(epochs[span], losses[span], WRONG)])
        for frame, span in zip(moments, spans, strict=True)
    ]
    stage = [
        *plane.axes("x1", "x2"),
        *chart.axes("epochs", "loss"),
        Text(10, 18, "each unit's response to (x1, x2): blue is high, orange is low", 16),
    ]
    return Replay(f"{net} learning", stage, traced, height=570, fps=8)


def _snapshot(
    net: MLP, X: Array, d: Array, epoch: int, plane: Chart, grid: Array, points: Group
) -> tuple[int, float, Frame]:
    a = net.forward(grid)
    counts = [min(size, MAX_DRAWN) for size in net.sizes]
    side = min(70, 520 / max(counts) - 5)
    xs = np.linspace(15 + side / 2, 545 - side / 2, len(counts))
    places = [
        [(float(x), 45 + 520 * (i + 0.5) / count) for i in range(count)]
        for x, count in zip(xs, counts, strict=True)
    ]
    largest = max(float(abs(W).max()) for W in net.weights) or 1
    shapes: list[Shape] = [
        link((x1 + side / 2, y1), (x2 - side / 2, y2), W[i, j] / largest)
        for W, below, above in zip(net.weights, places, places[1:], strict=False)
        for i, (x1, y1) in enumerate(below)
        for j, (x2, y2) in enumerate(above)
    ]
    kinds = ["linear", *[net.hidden] * (len(a) - 2), net.output]
    for layer, kind, column in zip(a, kinds, places, strict=True):
        for i, place in enumerate(column):
            shapes += _tile(place, side, _centred(layer[::TILE_STEP, ::TILE_STEP, i], kind))
    shapes += [Text(x, y, f"x{i}", 16, align="middle") for i, (x, y) in enumerate(places[0], 1)]
    shapes += [plane.field(0.55 * _centred(a[-1][..., 0], net.output)), points]
    loss = net.loss(X, d)
    caption = f"Epoch {epoch}: loss {loss:.4f}, {net.accuracy(X, d):.0%} right"
    return epoch, loss, Frame(caption, shapes)


def _centred(values: Array, kind: str) -> Array:
    """Activations on the colour scale's range of −1 to 1."""
    if kind in ("relu", "linear"):
        return values / (float(abs(values).max()) or 1)
    return values if kind == "tanh" else 2 * values - 1


def _tile(centre: Point, side: float, values: Array) -> list[Shape]:
    box = centre[0] - side / 2, centre[1] - side / 2, side, side
    return [Image.of(*box, shade(values)), Rect(*box, edge=INK)]
