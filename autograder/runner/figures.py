"""Renders a notebook's figures in one pass, where Jupyter draws each up to three times."""

import io
from typing import Any

from matplotlib import pyplot
from matplotlib.figure import Figure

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
    """A "tight" box costs a trial drawing, which only a figure that lays itself out needs."""
    box = "tight" if figure.get_layout_engine() else figure.get_tightbbox().padded(0.1)
    image = io.BytesIO()
    figure.savefig(image, format="png", bbox_inches=box, pil_kwargs={"compress_level": 1})
    return image.getvalue()
