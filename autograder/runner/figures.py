"""Renders a notebook's figures in one pass, where Jupyter draws each up to three times.

matplotlib's own tight box makes a submission with one plot take a tenth longer.
"""

import io
from typing import Any

from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.spines import Spine
from matplotlib.text import Text
from matplotlib.transforms import BboxBase
from PIL import Image

from autograder.runner.shell import Shell

WARM_UP = "__import__('matplotlib.pyplot').pyplot.plot([0, 1], 'o-');"


def prepare(shell: Shell) -> None:
    shell.run("__import__('matplotlib.pyplot').pyplot.figure();")  # starts the inline backend
    formatters: Any = shell.display_formatter
    formatters.formatters["image/png"].for_type(Figure, png)
    # pyplot redraws open figures after each cell. Put that last, when those shown are closed.
    pyplot.uninstall_repl_displayhook()
    pyplot.install_repl_displayhook()
    shell.run(WARM_UP)


def png(figure: Figure) -> bytes:
    image = io.BytesIO()
    if isinstance(canvas := figure.canvas, FigureCanvasAgg):
        canvas.draw()
        if _fits(figure, canvas.get_renderer()):
            pixels: Any = canvas.buffer_rgba()
            height, width, _ = pixels.shape
            Image.frombuffer("RGBA", (width, height), pixels).save(image, "png", compress_level=1)
            return image.getvalue()
    figure.savefig(image, format="png", bbox_inches="tight")
    return image.getvalue()


def _fits(figure: Figure, renderer: Any) -> bool:
    """Whether nothing sticks out of a figure that has just been drawn.

    The exact test lays out every tick again, so it is kept for doubtful cases. In the quick one an
    axis's label, which lies beyond the ticks even if it is empty, stands in for them.
    """
    parts = [a for a in figure.get_default_bbox_extra_artists() if not isinstance(a, Axes | Spine)]
    boxes = [part.get_tightbbox(renderer) for part in parts]
    for axes in figure.axes:
        texts = [child for child in axes.get_children() if isinstance(child, Text)]
        texts += [axes.xaxis.label, axes.yaxis.label]
        boxes += [text.get_window_extent(renderer) for text in texts]
    if all(_inside(box, figure.bbox) for box in boxes if box and box.width >= 0):
        return True
    return _inside(figure.get_tightbbox(renderer), figure.bbox_inches)


def _inside(box: BboxBase, page: BboxBase) -> bool:
    return page.contains(box.x0, box.y0) and page.contains(box.x1, box.y1)
