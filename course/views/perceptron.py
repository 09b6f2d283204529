"""A perceptron as it learns, update by update."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from course.networks.activations import Array
from course.networks.perceptron import Update
from course.networks.tlu import augment, reaches
from course.views import style
from course.views.chart import Chart, example
from course.views.replay import Frame, Replay
from course.views.shapes import Circle, Line, Rect, Shape, Text, path
from course.views.style import INK, NEGATIVE, POSITIVE, QUIET, WRONG, number

MAX_POINTS, MAX_FRAMES, MAX_BARS = 200, 300, 40


def perceptron_replay(X: ArrayLike, d: ArrayLike, history: Sequence[Update]) -> Replay:
    """With two inputs, the line moves. With more, each example's weighted sum does."""
    x, labels = augment(X), np.asarray(d)
    updates = [Update(-1, np.zeros(x.shape[1])), *history[:MAX_FRAMES]]
    weights = np.array([update.w for update in updates], dtype=float)
    wrong = [int((reaches(w, x, 0) != labels).sum()) for w in weights]
    mistakes = Chart(600, 330, 330, 150, (0, max(len(updates) - 1, 2)), (0, max(*wrong, 2)))
    bars = Chart(600, 50, 330, 190, (-0.5, x.shape[1] - 0.5), _both_ways(weights))
    flat = x.shape[1] == 3
    if flat:
        main = Chart(70, 50, 430, 430, _padded(x[:, 1]), _padded(x[:, 2]))
    else:
        main = Chart(
            70,
            50,
            430,
            430,
            _both_ways(x[:MAX_POINTS] @ weights.T),
            (0, min(len(x), MAX_POINTS) + 1),
        )

    frames = []
    for n, (row, w) in enumerate(updates):
        places = x[:, 1:] if flat else np.column_stack([x @ w, np.arange(1, len(x) + 1)])
        shapes = _half_plane(main, w if flat else np.array([0, 1, 0]))
        shapes += [
            example(*main.at(*p), label)
            for p, label in zip(places[:MAX_POINTS], labels, strict=False)
        ]
        if 0 <= row < MAX_POINTS:
            shapes.append(Circle(*main.at(*places[row]), 14, edge=WRONG, line=3))
        cause = f"Update {n}, on example {row + 1} (ringed)" if n else "All weights start at 0"
        step = mistakes.curve([max(n - 1, 0), n], [wrong[max(n - 1, 0)], wrong[n]], WRONG)
        frames.append(
            Frame(f"{cause}: {wrong[n]} of {len(x)} wrong", shapes + _bars(bars, w), [step])
        )
    stage = [
        *(
            main.axes("x1", "x2")
            if flat
            else main.axes("weighted sum, less the threshold", "example")
        ),
        Text(500, 34, "fires on the blue side", 16, POSITIVE, "end"),
        *mistakes.axes("updates", "examples wrong"),
        Text(600, 34, "weights (w0 = −θ)", 16),
    ]
    return Replay("A perceptron learning", stage, frames, fps=2 if len(frames) < 40 else 6)


def _padded(values: Array) -> tuple[float, float]:
    margin = 0.2 * (float(np.ptp(values)) or 1)
    return float(values.min()) - margin, float(values.max()) + margin


def _both_ways(values: Array) -> tuple[float, float]:
    reach = 1.1 * float(abs(values).max()) or 1.0
    return -reach, reach


def _half_plane(chart: Chart, w: Array) -> list[Shape]:
    """The chart's box, cut along w·x = 0."""
    (left, right), (low, high) = chart.xs, chart.ys
    corners = np.array([(left, low), (right, low), (right, high), (left, high)])
    sums = augment(corners) @ w
    region, crossings = [], []
    for i in range(4):
        if (sums[i - 1] >= 0) != (sums[i] >= 0):
            share = sums[i - 1] / (sums[i - 1] - sums[i])
            crossings.append(chart.at(*(corners[i - 1] + share * (corners[i] - corners[i - 1]))))
            region.append(crossings[-1])
        if sums[i] >= 0:
            region.append(chart.at(*corners[i]))
    box = Rect(chart.x, chart.y, chart.width, chart.height, style.NEGATIVE_TINT)
    return [box, Line(path(region), "", 0, style.POSITIVE_TINT), Line(path(crossings), INK, 3)]


def _bars(chart: Chart, w: Array) -> list[Shape]:
    shapes: list[Shape] = [chart.curve(chart.xs, [0, 0], QUIET, 1)]
    width = 0.7 * chart.width / len(w)
    for i, weight in enumerate(w[:MAX_BARS]):
        (x, y), (_, zero) = chart.at(i, weight), chart.at(i, 0)
        colour = POSITIVE if weight >= 0 else NEGATIVE
        shapes.append(Rect(x - width / 2, min(y, zero), width, abs(y - zero), colour))
        if len(w) <= 10:
            size, below = 16 if len(w) <= 6 else 12, chart.y + chart.height
            shapes.append(Text(x, below + 10, f"w{i}", size, QUIET, "middle"))
            shapes.append(
                Text(
                    x,
                    below + 30,
                    number(float(f"{weight:.2g}") if len(w) <= 6 else round(weight, 1)),
                    size,
                    INK,
                    "middle",
                )
            )
    return shapes
