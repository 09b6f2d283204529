"""Renders a notebook's figures in one pass, where Jupyter draws each up to three times."""

import io
from typing import Any

from matplotlib import pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from autograder.runner.shell import Shell

WARM_UP = "__import__('matplotlib.pyplot').pyplot.plot([0, 1], 'o-');"


def prepare(shell: Shell) -> None:
    shell.run(WARM_UP)  # this switches on the inline backend, and with it Jupyter's renderer
    formatters: Any = shell.display_formatter
    formatters.formatters["image/png"].for_type(Figure, png)
    # pyplot redraws open figures after each cell. Put that last, when those shown are closed.
    pyplot.uninstall_repl_displayhook()
    pyplot.install_repl_displayhook()
    shell.run(WARM_UP)


def png(figure: Figure) -> bytes:
    image = io.BytesIO()
    canvas: Any = figure.canvas
    if isinstance(canvas, FigureCanvasAgg):
        canvas.draw()
        renderer = canvas.get_renderer()
        used, page = figure.get_tightbbox(renderer), figure.bbox_inches
        if page.contains(used.x0, used.y0) and page.contains(used.x1, used.y1):
            size = int(renderer.width), int(renderer.height)
            Image.frombuffer("RGBA", size, renderer.buffer_rgba()).save(
                image, "png", compress_level=1
            )
            return image.getvalue()
    figure.savefig(image, format="png", bbox_inches="tight")  # something sticks out of the page
    return image.getvalue()
