"""Axes and colour scales for a picture."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from course.views.drawing.shapes import (
    Circle,
    Image,
    Line,
    Point,
    Rect,
    Shape,
    Text,
    channels,
    path,
)
from course.views.drawing.style import (
    INK,
    NEGATIVE,
    NEGATIVE_TINT,
    POSITIVE,
    POSITIVE_TINT,
    QUIET,
    WHITE,
    number,
)

type Ticks = Sequence[tuple[float, str]]  # each place on an axis, and its label


def shade(values: ArrayLike) -> NDArray[np.uint8]:
    """Orange at −1, white at 0 and blue at +1. Shape (…) → (…, 3)."""
    v = np.clip(np.nan_to_num(np.asarray(values, dtype=float)), -1, 1)[..., None]
    blue, orange = (np.array(channels(colour)) for colour in (POSITIVE, NEGATIVE))
    return np.array(np.round(255 + abs(v) * (np.where(v > 0, blue, orange) - 255)), np.uint8)


SCALE: list[str] = ["#" + rgb.tobytes().hex() for rgb in shade(np.linspace(-1, 1, 41))]


def colour_of(value: float) -> str:
    """The same scale for one value, in steps of 0.05 so that shapes recur."""
    return SCALE[20 + round(20 * min(1.0, max(-1.0, float(value))))]


def unit(x: float, y: float, value: float, radius: float = 12) -> Circle:
    """A unit of a network, shaded by its activation."""
    return Circle(x, y, radius, colour_of(value), INK)


def link(start: Point, end: Point, weight: float) -> Line:
    """Colour is the sign, and width the size, up to ±1."""
    width = round(0.3 + 3.7 * min(abs(float(weight)), 1), 1)
    return Line((start, end), POSITIVE if weight >= 0 else NEGATIVE, width)


@dataclass(frozen=True)
class Chart:
    """A box of the scene that shows data. Leave 55 pixels to the left and below, and 30 above."""

    x: float
    y: float
    width: float
    height: float
    xs: tuple[float, float]
    ys: tuple[float, float]

    def at(self, x: float, y: float) -> Point:
        """Where a data point is in the scene. One that is out of range stays on the edge."""
        across = (x - self.xs[0]) / ((self.xs[1] - self.xs[0]) or 1)
        up = (y - self.ys[0]) / ((self.ys[1] - self.ys[0]) or 1)
        across, up = min(max(float(across), 0), 1), min(max(float(up), 0), 1)
        return self.x + across * self.width, self.y + (1 - up) * self.height

    def data(self, x: float, y: float) -> Point:
        """The opposite of `at`: the data point at a place in the scene."""
        across, up = (x - self.x) / self.width, 1 - (y - self.y) / self.height
        return float(np.interp(across, [0, 1], self.xs)), float(np.interp(up, [0, 1], self.ys))

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.x <= self.width and 0 <= y - self.y <= self.height

    def curve(self, xs: ArrayLike, ys: ArrayLike, colour: str = INK, line: float = 2.5) -> Line:
        points = zip(np.ravel(xs), np.ravel(ys), strict=True)
        return Line(path(self.at(x, y) for x, y in points), colour, line)

    def grid(self, size: int) -> NDArray[np.float64]:
        """The data point in the middle of each of size × size pixels. Shape (size, size, 2)."""
        middles = (np.arange(size) + 0.5) / size
        xs, ys = np.interp(middles, [0, 1], self.xs), np.interp(middles, [0, 1], self.ys)
        return np.stack(np.meshgrid(xs, ys[::-1]), axis=-1)

    def field(self, values: ArrayLike) -> Image:
        """Values from −1 to 1, one for each point of `grid`, as the chart's background."""
        return Image.of(self.x, self.y, self.width, self.height, shade(values))

    def axes(
        self, x_label: str, y_label: str, x_ticks: Ticks | None = None, y_ticks: Ticks | None = None
    ) -> list[Shape]:
        """The frame, the ticks and the labels. The y label goes on top, where it reads level."""
        bottom, middle = self.y + self.height, self.x + self.width / 2
        shapes: list[Shape] = [
            Rect(self.x, self.y, self.width, self.height, edge=QUIET),
            Text(middle, bottom + 38, x_label, 16, align="middle"),
            Text(self.x, self.y - 16, y_label, 16),
        ]
        for x, text in round_ticks(self.xs, self.width / 80) if x_ticks is None else x_ticks:
            shapes.append(Text(self.at(x, 0)[0], bottom + 14, text, 14, QUIET, "middle"))
        for y, text in round_ticks(self.ys, self.height / 50) if y_ticks is None else y_ticks:
            shapes.append(Text(self.x - 6, self.at(0, y)[1], text, 14, QUIET, "end"))
        return shapes

    def bar(self, x: float, y: float, colour: str, width: float = 0.8) -> Rect:
        """From 0 up or down to y."""
        (left, top), (right, bottom) = (
            self.at(x - width / 2, max(y, 0)),
            self.at(x + width / 2, min(y, 0)),
        )
        return Rect(left, top, right - left, bottom - top, colour)


def round_ticks(limits: tuple[float, float], count: float) -> Ticks:
    """Round numbers: about `count` at most, and at least two. Whole limits get whole ones."""
    low, high = sorted(limits)
    whole = isinstance(low, int) and isinstance(high, int) and high - low > 1
    least = max((high - low) / max(2, int(count)), whole)
    if not 1e-300 < least < math.inf:
        return [(low, number(low))]
    power = 10.0 ** math.floor(math.log10(least))
    steps = [power * k for k in (0.2, 0.5, 1, 2, 5, 10)]
    first = next(n for n, step in enumerate(steps) if step >= least * (1 - 1e-9))
    for step in steps[first::-1]:
        multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        if len(multiples) > 1:
            break
    return [(n * step, number(n * step)) for n in multiples]


def half_plane(chart: Chart, w: NDArray[np.float64]) -> tuple[Rect, Line, Line]:
    """The chart's box, the part of it where w₀ + w₁x + w₂y ≥ 0, and the line that cuts it."""
    (left, right), (low, high) = chart.xs, chart.ys
    corners = np.array([(left, low), (right, low), (right, high), (left, high)])
    sums = w[0] + corners @ w[1:]
    region, crossings = [], []
    for i in range(4):
        if (sums[i - 1] >= 0) != (sums[i] >= 0):
            share = sums[i - 1] / (sums[i - 1] - sums[i])
            crossings.append(chart.at(*(corners[i - 1] + share * (corners[i] - corners[i - 1]))))
            region.append(crossings[-1])
        if sums[i] >= 0:
            region.append(chart.at(*corners[i]))
    box = Rect(chart.x, chart.y, chart.width, chart.height, NEGATIVE_TINT)
    return box, Line(path(region), "", 0, POSITIVE_TINT), Line(path(crossings), INK, 3)


def example(x: float, y: float, label: int, size: float = 6) -> Shape:
    """A training example: a blue disc for 1, and an orange square for 0."""
    if label:
        return Circle(x, y, size, POSITIVE, WHITE)
    return Rect(x - 0.9 * size, y - 0.9 * size, 1.8 * size, 1.8 * size, NEGATIVE, INK, 0.6)
