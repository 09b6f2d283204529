"""The few shapes that a frame is made of. `svg` draws them, and `raster` for files.

Coordinates are pixels of the scene, with y running down. A colour is "#rrggbb" or "#rrggbbaa",
and "" means none. Shapes are values: one that recurs is stored once in a saved replay.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from course.views.drawing.style import INK

type Point = tuple[float, float]

BASELINE = 0.35  # how far below the middle of a line of text its baseline is, in font sizes
LETTER = 0.6  # the width of a typical letter, in font sizes


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    fill: str = ""
    edge: str = ""
    line: float = 1


class Circle(NamedTuple):
    x: float
    y: float
    radius: float
    fill: str = ""
    edge: str = ""
    line: float = 1


class Line(NamedTuple):
    """A line through some points. With a fill, it is a polygon."""

    points: tuple[Point, ...]
    edge: str = INK
    line: float = 2
    fill: str = ""
    dashed: int = 0  # which of the style's DASHES


class Text(NamedTuple):
    """One line of text, centred on y."""

    x: float
    y: float
    text: str
    size: float = 18
    colour: str = INK
    align: Literal["start", "middle", "end"] = "start"
    bold: bool = False
    turned: bool = False  # so that it reads upward


class Image(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    columns: int
    rgb: bytes
    smooth: bool = True

    @classmethod
    def of(
        cls, x: float, y: float, width: float, height: float, pixels: ArrayLike, smooth: bool = True
    ) -> Image:
        """From an array of shape (rows, columns, 3), with values from 0 to 255."""
        rgb = np.asarray(pixels, dtype=np.uint8)
        return cls(x, y, width, height, rgb.shape[1], rgb.tobytes(), smooth)

    @property
    def pixels(self) -> NDArray[np.uint8]:
        return np.frombuffer(self.rgb, np.uint8).reshape(-1, self.columns, 3)


class Group(NamedTuple):
    """Shapes moved by (x, y).

    With `when`, they show only while that switch is on or that choice is made. With `chooses`,
    clicking them makes that choice.
    """

    shapes: tuple[Shape, ...]
    x: float = 0
    y: float = 0
    when: str = ""
    chooses: str = ""


Shape = Rect | Circle | Line | Text | Image | Group


def path(points: Iterable[Iterable[float]]) -> tuple[Point, ...]:
    """Points for a `Line`, from any pairs of numbers."""
    return tuple((float(x), float(y)) for x, y in points)


def arrow(start: Point, end: Point, colour: str = INK, line: float = 3) -> Group:
    step = complex(*end) - complex(*start)
    back = -3.5 * line * step / (abs(step) or 1)
    tip = complex(*end)
    head = [tip, tip + back * (1 + 0.5j), tip + back * (1 - 0.5j)]
    shaft = Line((start, ((tip + back).real, (tip + back).imag)), colour, line)
    return Group((shaft, Line(path((z.real, z.imag) for z in head), "", 0, colour)))


def channels(colour: str) -> list[int]:
    """The red, green and blue of `#rrggbb`, each from 0 to 255."""
    return list(bytes.fromhex(colour[1:]))
