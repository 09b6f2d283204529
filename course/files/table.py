"""Finds the rows and the headings in a CSV file, as people and spreadsheets save one."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import batched
from typing import NamedTuple

from course.files.cells import is_word, number

MAX_LINE, MAX_COLUMNS = 1_000_000, 20_000
SAMPLE_LINES, SAMPLE_CHARACTERS = 200, 2 * MAX_LINE  # the layout is worked out from the first lines
BLOCK_CELLS = 100_000
LABEL_HEADINGS = {"label", "labels", "target"}
LIKELY_LABEL_HEADINGS = {"class", "output", "outcome", "d", "y"}
NAME_HEADINGS = {"id", "index", "row", "#", "name"}
KNOWN_HEADINGS = LABEL_HEADINGS | LIKELY_LABEL_HEADINGS | NAME_HEADINGS


class Row(NamedTuple):
    line: int
    cells: list[str]


class Table:
    """Keeps only the text: as Python strings, its cells would take many times the memory."""

    def __init__(self, text: str) -> None:
        self.text = unicodedata.normalize("NFKC", text)
        lines = list(self._sample())
        self.separator = _separator([line for _, line in lines])
        rows = [self._split(*line) for line in lines]
        lengths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        self.width = max(lengths, key=lambda length: (lengths[length], length), default=0)
        start = _first_example(rows, self.width)
        self.first_line = rows[start].line
        self.headings = self._headings(rows[:start], rows[start:])  # empty where there are none
        self.width = len(self.headings) or self.width

    def blocks(self) -> Iterator[tuple[tuple[int, ...], list[tuple[str, ...]]]]:
        """The examples, some at a time: the numbers of their lines, and each column's cells."""
        for rows in batched(self._examples(), BLOCK_CELLS // self.width, strict=False):
            lines, cells = zip(*rows, strict=True)
            yield lines, list(zip(*cells, strict=True))

    def _examples(self) -> Iterator[Row]:
        for n, line in self._lines():
            if n >= self.first_line:
                cells = self._split(n, line).cells
                if not self.width <= 2 * len(cells) <= 2 * self.width:
                    raise ValueError(f"line {n} should have {self.width} values, not {len(cells)}")
                cells += [""] * (self.width - len(cells))
                if cells != self.headings:  # they are repeated where files were joined
                    yield Row(n, cells)

    def _lines(self) -> Iterator[tuple[int, str]]:
        """Without comments, empty rows and rules such as ---."""
        has_content = re.compile(r"[\w?]").search
        for n, match in enumerate(re.finditer(r"([^\r\n]*)(?:\r\n?|\n|$)", self.text), 1):
            if len(line := match[1]) > MAX_LINE:
                raise ValueError(f"line {n} has more than {MAX_LINE:,} characters")
            if has_content(line) and not line.lstrip().startswith(("# ", "sep=")):
                yield n, line

    def _sample(self) -> Iterator[tuple[int, str]]:
        size = 0
        for count, (n, line) in enumerate(self._lines()):
            if count == SAMPLE_LINES or (size := size + len(line)) > SAMPLE_CHARACTERS:
                return
            yield n, line

    def _split(self, n: int, line: str) -> Row:
        """A line at a time, so that an unclosed quote cannot swallow the rows below."""
        line = line.strip() if self.separator == " " else line
        if '"' in line or self.separator == " ":
            fields = next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))
        else:  # the same, and faster
            fields = line.split(self.separator)
        cells = list(map(str.strip, fields))
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > MAX_COLUMNS:
            raise ValueError(f"line {n} has more than {MAX_COLUMNS:,} values")
        return Row(n, cells)

    def _headings(self, above: list[Row], examples: list[Row]) -> list[str]:
        """Titles may come before the headings, and units after them."""
        widest = self.width if self.separator == " " else 2 * self.width  # a column may be empty
        fitting = [cells for _, cells in above if self.width <= len(cells) <= widest]
        numbered = [cells[:1] for _, cells in examples[:3]] == [["1"], ["2"], ["3"]]
        if numbered and not fitting:  # R leaves its row numbers without a heading
            fitting = [["", *cells] for _, cells in above if len(cells) == self.width - 1 > 1]
        known = [cells for cells in fitting if KNOWN_HEADINGS & set(map(str.lower, cells))]
        return (known or fitting or [[]])[-1]


def _separator(lines: list[str]) -> str:
    """The first that most lines have. csv.Sniffer is misled by titles and by decimal commas."""
    return next(
        (s for s in ";\t|," if 2 * sum(s in line.strip() for line in lines) > len(lines)), " "
    )


def _first_example(rows: list[Row], width: int) -> int:
    """Titles and headings have words where the rows below have numbers.

    A row that merely lacks numbers is an example, so that it is refused and not passed over.
    """
    columns = [[cells[j] for _, cells in rows[1:] or rows if j < len(cells)] for j in range(width)]
    numeric = [any(number(cell) is not None for cell in column) for column in columns]
    for i, (_, cells) in enumerate(rows if any(numeric) else []):
        values = [cell for cell, is_numeric in zip(cells, numeric, strict=False) if is_numeric]
        words = {cell.lower() for cell in values if is_word(cell)}
        is_full = len(cells) >= width
        if words:
            has_numbers = any(number(cell) is not None for cell in values)
            is_example = is_full and has_numbers and not words & KNOWN_HEADINGS
        else:
            is_example = (is_full or any(values)) and not _counts_columns(cells, rows[i + 1 :])
        if is_example:
            return i
    raise ValueError("found no rows of numbers with a label")


def _counts_columns(cells: list[str], below: list[Row]) -> bool:
    """A data frame's default headings, 0, 1, 2, …, unless the last of them is also a label."""
    filled = [cell for cell in cells if cell]
    is_counting = filled == [str(n) for n in range(max(len(filled), 3))]
    return is_counting and all(row.cells[-1:] != cells[-1:] for row in below)
