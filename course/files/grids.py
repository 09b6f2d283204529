"""Reads a grid maze from its picture, as in a .lay file."""

import re
import textwrap
from pathlib import Path
from typing import NamedTuple

from autograder.userfiles.text import read_text

MAX_SIDE, MAX_BYTES = 200, 1_000_000
FOREIGN = re.compile(r"[^%#.oPG\d ]", re.IGNORECASE)


class Grid(NamedTuple):
    width: int
    height: int
    walls: frozenset[tuple[int, int]]
    dots: frozenset[tuple[int, int]]
    start: tuple[int, int]


def read_grid(path: Path | str) -> Grid:
    try:
        return parse_grid(read_text(path, MAX_BYTES))
    except ValueError as error:
        raise ValueError(f"{Path(path).name}: {error}") from error


def parse_grid(text: str) -> Grid:
    lines = [(n, line.rstrip()) for n, line in enumerate(text.splitlines(), 1) if line]
    inside = [i for i, (_, line) in enumerate(lines) if line and not _is_title(line)]
    lines = lines[inside[0] : inside[-1] + 1] if inside else []
    for n, line in lines:
        if foreign := FOREIGN.search(line):
            raise ValueError(f"line {n} has {foreign[0]!r}; a maze is made of % . P and spaces")
    rows = textwrap.dedent("\n".join(line for _, line in lines)).upper().split("\n")
    width = max(map(len, rows))
    if max(width, len(rows)) > MAX_SIDE:
        raise ValueError(f"a maze can be up to {MAX_SIDE} cells each way")

    def where(marks: str) -> list[tuple[int, int]]:
        return [(x, y) for y, row in enumerate(rows) for x, m in enumerate(row) if m in marks]

    if len(starts := where("P")) != 1:
        raise ValueError(f"a maze needs one P for the start, and this has {len(starts)}")
    return Grid(width, len(rows), frozenset(where("%#")), frozenset(where(".")), starts[0])


def _is_title(line: str) -> bool:
    """A line of words above or below the maze."""
    return bool(re.search(r"[^\W\doOpPgG]", line)) and not line.endswith("%")
