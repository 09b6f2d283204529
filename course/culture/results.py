"""What a sweep measured: as arrays, as confidence bands, and as a table."""

import csv
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from autograder.userfiles.spreadsheet import escape_formula
from course.culture.body import Floats, Integers
from course.culture.settings import SocietySettings
from course.culture.society import Society

MEASURES = ("mean_fitness", "diversity")


class Band(NamedTuple):
    """A mean, and the limits of its confidence interval."""

    mean: Any
    low: Any
    high: Any

    def __repr__(self) -> str:
        if np.ndim(self.mean):
            return f"Band(mean={self.mean!r}, low={self.low!r}, high={self.high!r})"
        return f"{self.mean:.2f} ({self.low:.2f} to {self.high:.2f})"


def band(values: ArrayLike, level: float = 0.95) -> Band:
    """The mean over runs, which are the first axis, with Student's confidence interval for it.

    One run says nothing about the spread, so its limits are NaN.

    >>> band([4, 5, 6])
    5.00 (2.52 to 7.48)
    """
    v = np.asarray(values, dtype=float)
    if not (0 < level < 1 and v.ndim and len(v)):
        raise ValueError("a band needs a value for each run, and a level between 0 and 1")
    n, mean = len(v), v.mean(axis=0)
    reach = _student_t(n - 1, level) * v.std(axis=0, ddof=1) / np.sqrt(n) if n > 1 else np.nan
    return Band(mean, mean - reach, mean + reach)


def _student_t(ν: int, level: float) -> float:
    """Write t = √ν tan θ. Then θ's density goes as cos^(ν − 1) θ, which we add up to `level`."""
    edges = np.linspace(0, np.arctan(10 / np.sqrt(ν)) if ν > 50 else np.pi / 2, 10_001)
    area = np.cumsum([0, *np.cos((edges[:-1] + edges[1:]) / 2) ** (ν - 1)])
    return float(np.sqrt(ν) * np.tan(np.interp(level * area[-1], area, edges)))


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """All the runs of one society. Each measure has shape (runs, iterations + 1)."""

    labels: dict[str, Any]  # the settings that the sweep varied
    settings: SocietySettings
    mean_fitness: Floats
    diversity: Integers

    @classmethod
    def blank(
        cls, labels: dict[str, Any], settings: SocietySettings, runs: int, iterations: int
    ) -> History:
        """A history of zeros, for `record` to fill in."""
        shape = runs, iterations + 1
        return cls(labels, settings, np.zeros(shape), np.zeros(shape, dtype=int))

    def record(self, society: Society, first_run: int = 0) -> None:
        """Note the society's present iteration, in the rows from `first_run` on."""
        now = slice(first_run, first_run + society.runs), society.iteration
        self.mean_fitness[now], self.diversity[now] = society.mean_fitness(), society.diversity()

    @property
    def name(self) -> str:
        """The settings that were varied, as a legend shows them."""
        shown = {k: f"{v:g}" if isinstance(v, float) else v for k, v in self.labels.items()}
        return ", ".join(f"{name}={label}" for name, label in shown.items()) or "the society"

    def __repr__(self) -> str:
        fitness, diversity = band(self.mean_fitness[:, -1]), band(self.diversity[:, -1])
        return (
            f"{self.name} ends with mean fitness {fitness.mean:.2f} ± "
            f"{fitness.high - fitness.mean:.2f} and diversity {diversity.mean:.1f} ± "
            f"{diversity.high - diversity.mean:.1f}"
        ).replace(" ± nan", "")


class Results(list[History]):
    """A `History` for each society. Both of its tables go to `pandas.DataFrame` as they are."""

    def table(self) -> dict[str, list[Any]]:
        """Columns, with a row for each society, run and iteration."""
        blocks = []
        for history in self:
            run, iteration = np.indices(history.diversity.shape)
            measures = {name: getattr(history, name) for name in MEASURES}
            blocks.append({"run": run, "iteration": iteration, **measures})
        return self._stacked(blocks)

    def summary(self, level: float = 0.95) -> dict[str, list[Any]]:
        """Columns, with a row for each society and iteration: means over the runs, and bands."""
        blocks = []
        for history in self:
            block = {"iteration": np.arange(history.diversity.shape[1])}
            for name in MEASURES:
                mean, low, high = band(getattr(history, name), level)
                block |= {name: mean, f"{name}_low": low, f"{name}_high": high}
            blocks.append(block)
        return self._stacked(blocks)

    def to_csv(self, path: Path | str, summary: bool = False) -> None:
        """Write `table()`, or `summary()`, for a spreadsheet."""
        columns = self.summary() if summary else self.table()
        with Path(path).open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(columns)
            writer.writerows(map(_cell, row) for row in zip(*columns.values(), strict=True))

    def _stacked(self, blocks: list[dict[str, Any]]) -> dict[str, list[Any]]:
        """Each society's block under the last, with its labels in front."""
        names = dict.fromkeys(name for history in self for name in history.labels)
        columns: dict[str, list[Any]] = {name: [] for name in names}
        for history, block in zip(self, blocks, strict=True):
            for name in names:
                label = history.labels.get(name, getattr(history.settings, name))
                columns[name] += [label] * block["iteration"].size
            for name, values in block.items():
                columns.setdefault(name, []).extend(values.ravel().tolist())
        return columns

    def __repr__(self) -> str:
        return "\n".join(map(repr, self))


def _cell(value: Any) -> Any:
    return "" if isinstance(value, float) and np.isnan(value) else escape_formula(value)
