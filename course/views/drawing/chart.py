"""Axes and colour scales for a replay."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike, NDArray

from course.views.drawing.shapes import Circle, Image, Line, Point, Rect, Shape, Text, path
from course.views.drawing.style import INK, NEGATIVE, POSITIVE, QUIET, WHITE, number


def shade(values: ArrayLike) -> NDArray[np.uint8]:
    """Orange at −1, white at 0 and blue at +1. Shape (…) → (…, 3)."""
    v = np.clip(np.nan_to_num(np.asarray(values, dtype=float)), -1, 1)[..., None]
    blue, orange = (np.array(list(bytes.fromhex(colour[1:]))) for colour in (POSITIVE, NEGATIVE))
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

    def axes(self, x_label: str, y_label: str) -> list[Shape]:
        """The frame, the ticks and the labels. The y label goes on top, where it reads level."""
        bottom, middle = self.y + self.height, self.x + self.width / 2
        shapes: list[Shape] = [
            Rect(self.x, self.y, self.width, self.height, edge=QUIET),
            Text(middle, bottom + 38, x_label, 16, align="middle"),
            Text(self.x, self.y - 16, y_label, 16),
        ]
        for tick in _ticks(self.xs, self.width / 80):
            shapes.append(Text(self.at(tick, 0)[0], bottom + 14, number(tick), 14, QUIET, "middle"))
        for tick in _ticks(self.ys, self.height / 50):
            shapes.append(Text(self.x - 6, self.at(0, tick)[1], number(tick), 14, QUIET, "end"))
        return shapes


def _ticks(limits: tuple[float, float], count: float) -> Sequence[float]:
    whole = all(isinstance(limit, int) for limit in limits) and limits[1] - limits[0] > 1
    locator = MaxNLocator(max(2, int(count)), steps=[1, 2, 5, 10], integer=whole)
    return [t for t in locator.tick_values(*limits) if limits[0] - 1e-9 <= t <= limits[1] + 1e-9]


def example(x: float, y: float, label: int, size: float = 6) -> Shape:
    """A training example: a blue disc for 1, and an orange square for 0."""
    if label:
        return Circle(x, y, size, POSITIVE, WHITE)
    return Rect(x - 0.9 * size, y - 0.9 * size, 1.8 * size, 1.8 * size, NEGATIVE, INK, 0.6)
