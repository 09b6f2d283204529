"""Reads a training set from a CSV file."""

import csv
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from autograder.userfiles.text import read_text
from course.files.cells import number
from course.files.columns import (
    NAME_IT,
    Column,
    is_aside,
    likely_label,
    listed,
    named_label,
    survey,
)
from course.files.table import Table
from course.networks.problems import Examples

MAX_BYTES = 20 * 2**20
THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True, repr=False)
class Interpretation:
    """How a file was read, for its owner to check."""

    label: Column
    positive: str  # the label that was taken as 1
    left_out: list[Column]

    def __repr__(self) -> str:
        left_out = f" Left out: {listed(self.left_out)}." if self.left_out else ""
        return f"The label is {self.label}, and 1 stands for {self.positive}.{left_out}"


def read_examples(
    path: Path | str, label: str | int | None = None
) -> tuple[Examples, Interpretation]:
    """One example a row. `label` is the heading of the label's column, or its number from 1.

    Without it the label is last, or under a heading such as `label`. The larger of two numbers
    is taken as 1, as is true or yes, or else the later of two words.
    """
    try:
        table = Table(read_text(path, MAX_BYTES))
        columns = survey(table)
        target = likely_label(columns) if label is None else named_label(columns, label)
        classes, positive = _classes(target)
        left_out = [c for c in columns if c is not target and is_aside(c, target)]
        inputs = [c for c in columns if c is not target and c not in left_out]
        if not inputs:
            raise ValueError("each row needs at least one input and a label")
        examples = _examples(table, inputs, target, classes)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{Path(path).name}: {error}") from error
    return examples, Interpretation(target, positive, left_out)


def _classes(label: Column) -> tuple[dict[str, int], str]:
    """The 0 or 1 of each cell, and a cell that is 1."""
    if not label.filled:
        raise ValueError(f"{label} has no values")
    if label.kinds > 2:
        some = ", ".join(cell[:20] for cell in list(label.cells)[:4])
        raise ValueError(
            f"a perceptron needs two labels, and {label} has more ({some}); if it is an input, "
            + NAME_IT
        )
    classes = label.classes
    if label.kinds < 2:
        return {cell: int(value == 1) for cell, value in classes.items()}, "1"
    positive = max(classes, key=classes.__getitem__)
    return {cell: int(value == classes[positive]) for cell, value in classes.items()}, positive


def _examples(
    table: Table, inputs: list[Column], label: Column, classes: dict[str, int]
) -> Examples:
    X, d = [], []
    doubtful, has_decimal_commas = "", False  # 1,234 is a decimal only beside a value such as 0,5
    for lines, block in table.blocks():
        X.append(np.empty((len(lines), len(inputs))))
        for j, column in enumerate(inputs):
            cells = block[column.index]
            values = {cell: number(cell) for cell in dict.fromkeys(cells)}
            X[-1][:, j] = _looked_up(values, cells, lines, column, "a number")
            for cell in (cell for cell in values if "," in cell):
                if not THOUSANDS.fullmatch(cell):
                    has_decimal_commas = True
                elif not doubtful:
                    doubtful = f"line {lines[cells.index(cell)]} has {cell}"
        d.append(np.array(_looked_up(classes, block[label.index], lines, label, "a label")))
    if doubtful and not has_decimal_commas:
        raise ValueError(f"{doubtful}, which could be a decimal or thousands")
    return Examples(np.concatenate(X), np.concatenate(d))


def _looked_up(
    values: Mapping[str, float | None],
    cells: tuple[str, ...],
    lines: tuple[int, ...],
    column: Column,
    what: str,
) -> list[float | None]:
    found = list(map(values.get, cells))
    if None in found:
        cell = cells[row := found.index(None)]
        problem = f"{cell[:20]!r}, which is not {what}" if cell else "no value"
        raise ValueError(f"line {lines[row]}, {column} has {problem}")
    return found
