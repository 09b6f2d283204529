"""A recorded run: it plays in a notebook, and saves as one HTML file, a GIF or a still."""

import base64
import gzip
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from course.views.drawing import svg
from course.views.drawing.page import image, page, svg_address
from course.views.drawing.shapes import Group, Shape, Text

if TYPE_CHECKING:
    from PIL.Image import Image as Bitmap

PLAYER = "".join(Path(__file__).with_name(f).read_text("utf-8") for f in ("panels.js", "player.js"))
CAPTION_HEIGHT = 40
MAX_GIF_FRAMES = 150


@dataclass(frozen=True)
class Frame:
    """`shapes` show in this frame alone. `traces`, such as a step of a trail, stay from now on."""

    caption: str
    shapes: Sequence[Shape] = ()
    traces: Sequence[Shape] = ()


@dataclass(frozen=True, repr=False)
class Replay:
    """Each frame is drawn as the stage, then all the traces so far, then its own shapes."""

    title: str
    stage: Sequence[Shape]
    frames: Sequence[Frame]
    width: int = 960
    height: int = 540
    fps: float = 5
    switches: Mapping[str, bool] = field(default_factory=dict)  # each name, and whether it is on
    chosen: str = ""  # the choice that is made at the start
    poster: int = -1  # the frame for the still

    def __repr__(self) -> str:
        return f"{self.title}. {self.frames[-1].caption}"

    def svg(self) -> str:
        """The still. A failed check shows it this way."""
        frames = self.frames[: self.poster % len(self.frames) + 1]
        traces = (shape for frame in frames for shape in frame.traces)
        shapes = *self.stage, *traces, *self._captioned(frames[-1])
        return svg.document(shapes, self.width, self.height + CAPTION_HEIGHT, self._shown())

    def bitmaps(self, wanted: Iterable[int], scale: float = 1) -> Iterator[Bitmap]:
        """Some of the frames as Pillow images, in order, each with its caption."""
        from course.views.drawing.raster import Raster

        canvas = Raster(self.width, self.height + CAPTION_HEIGHT, self._shown(), scale)
        canvas.draw(self.stage)
        numbers = {number % len(self.frames) for number in wanted}
        for number, frame in enumerate(self.frames[: max(numbers) + 1]):
            canvas.draw(frame.traces)
            if number in numbers:
                behind = canvas.pixels().copy()
                canvas.draw(self._captioned(frame))
                yield canvas.bitmap()
                canvas.pixels()[:] = behind

    def still(self, scale: float = 1) -> Bitmap:
        return next(self.bitmaps([self.poster], scale))

    def html(self, packed: str = "") -> str:
        """The player, round a still that stays in sight wherever scripts are not allowed."""
        packed = packed or self.packed()
        return (
            f'<div class="course-replay" data-lm-suppress-shortcuts data-run="{packed}">'
            f"{image(svg_address(self.svg()), repr(self))}</div>"
            f"<script>(() => {{{PLAYER} startAll();}})()</script>"
        )

    def packed(self) -> str:
        """What the player loads: JSON, gzipped, in base64."""
        data = gzip.compress(json.dumps(self._data()).encode(), 6, mtime=0)
        return base64.b64encode(data).decode()

    def save(self, path: Path | str) -> None:
        """As an .html page that needs no other file, an animated .gif, or a still."""
        path = Path(path)
        if path.suffix.lower() == ".html":
            path.write_text(page(self.title, self.html()), encoding="utf-8")
        elif path.suffix.lower() == ".svg":
            path.write_text(self.svg(), encoding="utf-8")
        elif path.suffix.lower() == ".gif":
            from PIL.Image import Quantize

            spread = np.linspace(0, len(self.frames) - 1, MAX_GIF_FRAMES).round().astype(int)
            method = Quantize.FASTOCTREE
            first, *rest = (bitmap.quantize(method=method) for bitmap in self.bitmaps(spread))
            times = [1000 / self.fps] * len(rest) + [2000]  # a pause before it starts again
            first.save(path, save_all=True, append_images=rest, duration=times, loop=0)
        else:
            self.still(scale=1.5).save(path)

    def savefig(self, file: Any, **_: Any) -> None:
        """The still, as a matplotlib figure would write it, for a platform's quiz."""
        self.still(scale=1.5).save(file, format="png")

    def _repr_html_(self) -> str:
        return self.html()

    def _shown(self) -> set[str]:
        return {self.chosen, *(name for name, on in self.switches.items() if on)}

    def _captioned(self, frame: Frame) -> list[Shape]:
        size = min(18, 1.7 * self.width / max(len(frame.caption), 1))
        middle = self.width / 2, self.height + CAPTION_HEIGHT / 2
        return [*frame.shapes, Text(*middle, frame.caption, size, align="middle")]

    def _data(self) -> dict[str, Any]:
        """For the browser: the distinct SVG elements, and frames that refer to them by number."""
        table: list[dict[str, Any]] = []
        numbers: dict[Any, int] = {}

        def number(shape: Shape) -> int:
            inside = each(shape.shapes) if isinstance(shape, Group) else None
            key = type(shape), shape if inside is None else (inside, *shape[1:])
            if key not in numbers:
                numbers[key] = len(table)
                table.append(_entry(shape) | ({} if inside is None else {"shapes": inside}))
            return numbers[key]

        def each(shapes: Iterable[Shape]) -> tuple[int, ...]:
            return tuple(map(number, shapes))

        frames = [[frame.caption, each(frame.shapes), each(frame.traces)] for frame in self.frames]
        plain = {k: getattr(self, k) for k in ("title", "width", "height", "fps", "chosen")}
        drawing = {"stage": each(self.stage), "frames": frames, "shapes": table, "root": svg.ROOT}
        return plain | drawing | {"switches": dict(self.switches), "poster": self.poster}


def _entry(shape: Shape) -> dict[str, Any]:
    if isinstance(shape, Group):
        place = {"x": svg.short(shape.x), "y": svg.short(shape.y)}
        return {"tag": "g", **place, "when": shape.when, "chooses": shape.chooses}
    tag, attributes = svg.element(shape)
    return {"tag": tag, "is": attributes} | (
        {"text": shape.text} if isinstance(shape, Text) else {}
    )
