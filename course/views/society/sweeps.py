"""The results of a sweep, as means over the runs with their 95% confidence bands."""

from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from course.culture import History, band
from course.views.drawing.picture import Picture, label
from course.views.drawing.style import DASHES, FONT_SIZE, SERIES

MAX_LINES = 12


def draw_histories(results: Sequence[History]) -> Picture:
    """Mean fitness and diversity over time, with a line for each society."""
    if not 1 <= len(results) <= MAX_LINES:
        raise ValueError(f"draw from 1 to {MAX_LINES} societies at a time, or use draw_effect")
    picture = Picture(f"Fitness and diversity over time: {'; '.join(map(repr, results))}", 11, 4.5)
    titles = {"mean_fitness": "mean fitness", "diversity": "diversity (different actions)"}
    for axes, (measure, title) in zip(picture.subplots(1, 2), titles.items(), strict=True):
        lines = {h.name: (range(h.diversity.shape[1]), *band(getattr(h, measure))) for h in results}
        _draw_lines(picture, axes, lines)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        label(axes, "iteration", title)
    return picture


def draw_effect(
    results: Sequence[History], setting: str, score: Callable[[History], Any], title: str
) -> Picture:
    """`score(history)`, a number for each run, against one setting. Other settings get lines."""
    if not results or not all(setting in history.labels for history in results):
        raise ValueError(f"this sweep did not vary {setting}")
    points: dict[str, list[tuple[Any, ...]]] = {}
    for history in results:
        name = ", ".join(f"{k}={v}" for k, v in history.labels.items() if k != setting)
        points.setdefault(name, []).append((history.labels[setting], *band(score(history))))
    picture = Picture(f"{title} against {setting}", 8, 4.5)
    axes = picture.subplots()
    _draw_lines(picture, axes, {k: tuple(zip(*v, strict=True)) for k, v in points.items()}, "o")
    label(axes, setting, title)
    return picture


def _draw_lines(picture: Picture, axes: Any, lines: dict[str, Any], marker: str = "") -> None:
    for (name, line), colour, dashes in zip(lines.items(), cycle(SERIES), cycle(DASHES)):
        x, mean, low, high = map(np.array, line)
        text = name.replace("$", r"\$")  # or matplotlib would read it as mathematics
        axes.plot(x, mean, color=colour, linestyle=dashes, linewidth=2.2, marker=marker, label=text)
        axes.fill_between(x, low, high, color=colour, alpha=0.25, linewidth=0)
    if len(lines) > 1 and not picture.legends:
        columns = 4 if max(map(len, lines)) < 18 else 2
        picture.legend(loc="outside upper center", ncols=columns, fontsize=FONT_SIZE, frameon=False)
