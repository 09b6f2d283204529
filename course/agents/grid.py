"""The grid world: walls, dots to eat, and what a robot can sense."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path

from course.files.grids import parse_grid, read_grid

type Cell = tuple[int, int]  # column, then row; rows count downwards
type Percept = tuple[int, ...]  # 1 for each sensor that is blocked

MOVES = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
# s1 s2 s3
# s8  ·  s4
# s7 s6 s5
CLOCKWISE = (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)
SENSORS = dict(enumerate(CLOCKWISE, 1))
SIDES = (2, 4, 6, 8)  # the sensors to the north, east, south and west


def beside(cell: Cell, offset: Cell) -> Cell:
    return cell[0] + offset[0], cell[1] + offset[1]


def connected(start: Cell, offsets: Iterable[Cell], belongs: Callable[[Cell], bool]) -> set[Cell]:
    """All the cells that can be reached from `start` by those steps, through cells that belong."""
    found, frontier, steps = {start}, [start], list(offsets)
    while frontier:
        here = frontier.pop()
        new = {cell for step in steps if belongs(cell := beside(here, step))} - found
        found |= new
        frontier += new
    return found


@dataclass(frozen=True, repr=False)
class Maze:
    """A grid of walls and dots, with a start. Everything outside it counts as wall."""

    width: int
    height: int
    walls: frozenset[Cell]
    dots: frozenset[Cell]
    start: Cell

    @classmethod
    def parse(cls, text: str) -> Maze:
        """From a picture: % or # is a wall, . a dot, P the start; o, G and digits are free."""
        return cls(*parse_grid(text))

    @classmethod
    def read(cls, path: Path | str) -> Maze:
        """From a .lay file."""
        return cls(*read_grid(path))

    def is_free(self, cell: Cell) -> bool:
        """Whether the cell is inside the maze, and is not a wall."""
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height and cell not in self.walls

    def sense(self, cell: Cell, sensors: Iterable[int] = SENSORS) -> Percept:
        """1 for each of the sensors that is blocked, for a robot in that cell."""
        return tuple(int(not self.is_free(beside(cell, SENSORS[i]))) for i in sensors)

    def move(self, cell: Cell, action: str) -> Cell:
        """A move into a wall does nothing."""
        ahead = beside(cell, MOVES[action])
        return ahead if self.is_free(ahead) else cell

    @cached_property
    def reachable(self) -> list[Cell]:
        """The cells that a robot can get to from the start."""
        return sorted(connected(self.start, MOVES.values(), self.is_free))

    @cached_property
    def tight_cells(self) -> list[Cell]:
        """The one-cell gaps, in which a boundary follower can get stuck."""
        return [cell for cell in self.reachable if is_tight(self.sense(cell))]

    @cached_property
    def boundaries(self) -> list[set[Cell]]:
        """For the outer wall, then for each object: the reachable cells that touch it."""
        frame = product(range(-1, self.width + 1), range(-1, self.height + 1))
        blocked = {cell for cell in frame if not self.is_free(cell)}
        found = []
        while blocked:
            wall = connected(min(blocked), SENSORS.values(), blocked.__contains__)
            blocked -= wall
            touching = {beside(cell, offset) for cell in wall for offset in SENSORS.values()}
            found.append(touching.intersection(self.reachable))
        return [boundary for boundary in found if boundary]

    def __repr__(self) -> str:
        marks = dict.fromkeys(self.walls, "%") | dict.fromkeys(self.dots, ".") | {self.start: "P"}
        rows = ([marks.get((x, y), " ") for x in range(self.width)] for y in range(self.height))
        return "\n".join(map("".join, rows))


def is_tight(s: Percept) -> bool:
    """Whether two opposite sides are blocked, or the eight neighbours hold two separate walls."""
    is_corner = [i % 2 == 0 for i in range(8)]
    ring = [s[i] or (is_corner[i] and s[i - 1] and s[i + 1]) for i in range(8)]
    arcs = sum(bool(ring[i] and not ring[i - 1]) for i in range(8))
    return bool(arcs > 1 or (s[1] and s[5]) or (s[3] and s[7]))
