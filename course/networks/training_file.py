"""Reads a training set from a CSV file, as people and spreadsheets save one."""

import csv
import math
import re
import unicodedata
from pathlib import Path

import numpy as np

from course.networks.problems import Examples
from course.reading import read_bytes, to_text

MAX_BYTES = 20 * 2**20
LABEL_HEADINGS = {"label", "class", "target", "output", "d"}
ROW_NUMBER_HEADINGS = {"", "id", "index", "row", "#"}
TRUTH = {"true": 1, "yes": 1, "t": 1, "y": 1, "false": 0, "no": 0, "f": 0, "n": 0}
type Row = tuple[int, list[str]]  # a line's number, and its cells


def read_examples(path: Path | str) -> tuple[Examples, str]:
    """One example a row, with its label last, or under a heading such as `label`.

    Also returns the label that was taken as 1: the larger of two numbers, true or yes, or else
    the later of two words.
    """
    path = Path(path)
    try:
        return _examples(to_text(read_bytes(path, MAX_BYTES)))
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path.name}: {error}") from error


def _examples(text: str) -> tuple[Examples, str]:
    rows = _rows(unicodedata.normalize("NFKC", text).splitlines())
    start = next((i for i, (_, cells) in enumerate(rows) if _is_data(cells)), None)
    if start is None:
        raise ValueError("found no rows of numbers with a label")
    width = max(len(cells) for _, cells in rows[start:])
    heading = [cell.lower() for cell in rows[start - 1][1]] if start else []
    if len(heading) == width + 1 and heading[-1] in LABEL_HEADINGS:
        raise ValueError(f"the column {heading[-1]!r} has no values")
    if len(heading) == width - 1 > 1 and [c[0] for _, c in rows[start:][:3]] == ["1", "2", "3"]:
        heading.insert(0, "")  # R leaves its row numbers without a heading
    if len(heading) != width:
        heading = ["?"] * width
    rows = [(line, cells + [""] * (width - len(cells))) for line, cells in rows[start:]]
    rows = [(line, cells) for line, cells in rows if [cell.lower() for cell in cells] != heading]
    columns = [j for j in range(width) if any(cells[j] for _, cells in rows)]
    if heading[columns[0]] in ROW_NUMBER_HEADINGS:
        columns.pop(0)
    label = next((j for j in reversed(columns) if heading[j] in LABEL_HEADINGS), columns[-1])
    columns.remove(label)
    if not columns:
        raise ValueError("each row needs at least one input and a label")
    for line, cells in rows:
        for j in [*columns, label]:
            if not cells[j] or (j != label and _number(cells[j]) is None):
                found = f"{cells[j][:20]!r}, which is not a number" if cells[j] else "no value"
                raise ValueError(f"line {line}, column {j + 1} has {found}")
    _refuse_ambiguous_commas(rows, columns)
    X = np.array([[_number(cells[j]) for j in columns] for _, cells in rows])
    d, positive = _labels([cells[label] for _, cells in rows])
    return Examples(X, np.array(d)), positive


def _rows(lines: list[str]) -> list[Row]:
    """Split on the first separator that most lines have. Commas may be decimal, so they go last."""
    kept = [(n, line) for n, line in enumerate(lines, 1) if re.search(r"\w", line)]
    kept = [(n, line) for n, line in kept if not line.lstrip().startswith(("# ", "sep="))]
    separator = next(
        (s for s in ";\t|," if 2 * sum(s in line.strip() for _, line in kept) > len(kept)), " "
    )
    rows = []
    for n, line in kept:
        line = line.strip() if separator == " " else line
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        rows.append((n, cells))
    return rows


def _is_data(cells: list[str]) -> bool:
    """Titles and headings are mostly words, and examples mostly numbers."""
    filled = [cell for cell in cells if cell]
    numbers = sum(_number(cell) is not None for cell in filled)
    counting = [str(n) for n in range(max(len(filled), 3))] == filled  # a data frame's 0, 1, 2, …
    return len(filled) > 1 and 2 * numbers >= len(filled) and not counting


def _number(cell: str) -> float | None:
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return TRUTH[cell.lower()] if cell.lower() in ("true", "false") else None
    return value if math.isfinite(value) else None


def _refuse_ambiguous_commas(rows: list[Row], columns: list[int]) -> None:
    """1,234 is a decimal only if some other value, such as 0,5, shows that commas are decimal."""
    commas = [(line, cells[j]) for line, cells in rows for j in columns if "," in cells[j]]
    if commas and all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell) for _, cell in commas):
        line, cell = commas[0]
        raise ValueError(f"line {line} has {cell}, which could be a decimal or thousands")


def _labels(cells: list[str]) -> tuple[list[int], str]:
    values = [TRUTH.get(cell.lower(), _number(cell)) for cell in cells]
    keys = [cell.lower() for cell in cells] if None in values else values
    kinds = sorted(set(keys))  # type: ignore[type-var]
    if len(kinds) > 2:
        some = ", ".join(list(dict.fromkeys(cells))[:4])
        raise ValueError(f"a perceptron needs two labels, and there are {len(kinds)}: {some}")
    if len(kinds) == 1:
        return [int(kinds == [1])] * len(cells), "1"
    return [int(key == kinds[1]) for key in keys], cells[keys.index(kinds[1])]  # type: ignore[arg-type]
