"""Shapes as SVG. A still is these elements as text, and the player puts the same ones on a page."""

import math
import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from html import escape

from course.views.drawing.page import address
from course.views.drawing.shapes import BASELINE, Circle, Group, Image, Line, Rect, Shape, Text
from course.views.drawing.style import DASHES

type Attributes = dict[str, str | float]

FONT = "'DejaVu Sans', Verdana, sans-serif"
# What holds for every shape that does not say otherwise.
ROOT: Attributes = {
    "fill": "none",
    "stroke-linecap": "round",
    "stroke-linejoin": "round",
    "font-family": FONT,
}
NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def element(shape: Rect | Circle | Line | Text | Image) -> tuple[str, Attributes]:
    """A shape's tag and attributes."""
    match shape:
        case Rect():
            return "rect", _box(shape) | _paint(shape)
        case Circle(x, y, radius):
            return "circle", {"cx": short(x), "cy": short(y), "r": short(radius)} | _paint(shape)
        case Line(points, _, line, fill, dashed):
            look = _paint(shape) | {"points": " ".join(f"{short(x)},{short(y)}" for x, y in points)}
            if dashed:
                look["stroke-dasharray"] = " ".join(str(short(n * line)) for n in DASHES[dashed])
            return "polygon" if fill else "polyline", look
        case Text(x, y, _, size, colour, align, bold, turned):
            look = {"x": short(x), "y": short(y + BASELINE * size), "font-size": short(size)}
            look |= {"fill": colour, "text-anchor": align}
            if bold:
                look["font-weight"] = "bold"
            if turned:
                look["transform"] = f"rotate(-90 {short(x)} {short(y)})"
            return "text", look
        case Image():
            look = {"href": _address(shape), "preserveAspectRatio": "none"}
            look["style"] = f"image-rendering:{'auto' if shape.smooth else 'pixelated'}"
            return "image", _box(shape) | look


def document(shapes: Iterable[Shape], width: int, height: int, shown: Collection[str] = ()) -> str:
    """On white. `shown` names the switches that are on, and the choice that is made."""
    size: Attributes = {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
    body = "".join(_markup([Rect(0, 0, width, height, "#fff"), *shapes], shown))
    start = f'<svg xmlns="http://www.w3.org/2000/svg"{_written(size | ROOT)}>'
    return f"{start}<style>text{{white-space:pre}}</style>{body}</svg>"


def short(value: float) -> float:
    """To a tenth of a pixel."""
    tenths = round(10 * float(value)) if math.isfinite(value) else 0
    return tenths / 10 if tenths % 10 else tenths // 10


@lru_cache(maxsize=32)  # a still is laid out twice, for a laptop and for a phone
def _address(image: Image) -> str:
    rgb, grey = image.pixels, image.pixels[..., :1]  # which makes a much smaller file
    return address(grey if (rgb == grey).all() else rgb)


def _box(shape: Rect | Image) -> Attributes:
    return dict(zip(("x", "y", "width", "height"), map(short, shape[:4]), strict=True))


def _paint(shape: Rect | Circle | Line) -> Attributes:
    edge: Attributes = {"stroke": shape.edge, "stroke-width": short(shape.line)}
    return (edge if shape.edge else {}) | ({"fill": shape.fill} if shape.fill else {})


def _markup(shapes: Iterable[Shape], shown: Collection[str]) -> Iterator[str]:
    for shape in shapes:
        if not isinstance(shape, Group):
            tag, attributes = element(shape)
            text = NOT_IN_XML.sub("\ufffd", shape.text) if isinstance(shape, Text) else ""
            yield f"<{tag}{_written(attributes)}" + (f">{escape(text)}</{tag}>" if text else "/>")
        elif not shape.when or shape.when in shown:
            inside, x, y = "".join(_markup(shape.shapes, shown)), short(shape.x), short(shape.y)
            yield f'<g transform="translate({x} {y})">{inside}</g>' if x or y else inside


def _written(attributes: Attributes) -> str:
    return "".join(f' {name}="{escape(str(value))}"' for name, value in attributes.items())
