"""A plain line plot in the course's style."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from course.views import style
from course.views.picture import Picture, label

COLOURS = (style.POSITIVE, style.NEGATIVE, style.GREEN, style.PURPLE, style.WRONG, style.QUIET)
DASHES = ("-", "--", "-.", ":")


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
    for i, (name, values) in enumerate(curves.items()):
        ys = np.asarray(values)
        xs = np.arange(1, len(ys) + 1) if x is None else x
        look = {"color": COLOURS[i % len(COLOURS)], "linestyle": DASHES[i % len(DASHES)]}
        axes.plot(xs, ys, label=name, linewidth=2.5, marker="o" if ticks else "", **look)  # type: ignore[arg-type]
    if ticks:
        axes.set_xticks(range(1, len(ticks) + 1), ticks)
    if len(curves) > 1:
        axes.legend(fontsize=style.FONT_SIZE - 1, loc="upper left", bbox_to_anchor=(1, 1))
    axes.set_yscale("log" if log else "linear")
    label(axes, x_label, y_label)
    return picture
