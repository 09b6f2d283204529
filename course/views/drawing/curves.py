"""A plain line plot in the course's style."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike

from course.views.drawing.picture import Picture, label
from course.views.drawing.style import DASHES, FONT_SIZE, SERIES


def draw_curves(
    curves: Mapping[str, ArrayLike],
    x_label: str,
    y_label: str,
    x: ArrayLike | None = None,
    ticks: Sequence[str] = (),
    log: bool = False,
) -> Picture:
    """One line for each name. `x` defaults to 1, 2, 3, …, and `ticks` names each point."""
    picture = Picture(f"{y_label} against {x_label}, for {', '.join(curves)}", 9, 3.8)
    axes = picture.subplots()
    for (name, values), colour, dashes in zip(curves.items(), cycle(SERIES), cycle(DASHES)):
        ys = np.asarray(values)
        xs = np.arange(1, len(ys) + 1) if x is None else x
        marker = "o" if ticks else ""
        axes.plot(xs, ys, label=name, color=colour, linestyle=dashes, linewidth=2.5, marker=marker)
    if ticks:
        axes.set_xticks(range(1, len(ticks) + 1), ticks)
    if len(curves) > 1:
        axes.legend(fontsize=FONT_SIZE - 1, loc="upper left", bbox_to_anchor=(1, 1))
    axes.set_yscale("log" if log else "linear")
    label(axes, x_label, y_label)
    return picture
