"""Who lives where, and who can see whom."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from course.culture.body import Integers
from course.culture.settings import SocietySettings

AROUND = np.array([(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right])
EMPTY = -1


class World:
    """A grid for each run. The n agents of all runs are numbered together, run after run.

    row, column: shape (n,), each agent's cell.
    neighbours: shape (n, 8), the agents round it, or EMPTY. With leaders, its own is a ninth.
    abroad: the same shape, true where that neighbour is across a border.
    """

    def __init__(self, settings: SocietySettings, runs: int, rng: Generator) -> None:
        size, agents = settings.size, settings.agents
        cells = np.sort(shuffled(runs, size**2, rng)[:, :agents]).ravel()
        run = np.repeat(np.arange(runs), agents)
        self.row, self.column = np.divmod(cells, size)

        grid = np.full((runs, size, size), EMPTY)
        grid[run, self.row, self.column] = np.arange(runs * agents)
        margin = [(0, 0), (1, 1), (1, 1)]
        if settings.torus and size > 2:  # a smaller one would only show the same neighbours twice
            grid = np.pad(grid, margin, "wrap")
        else:
            grid = np.pad(grid, margin, constant_values=EMPTY)
        rows, columns = self.row[:, None] + AROUND[:, 0], self.column[:, None] + AROUND[:, 1]
        self.neighbours: Integers = grid[run[:, None], rows + 1, columns + 1]

        region, self.has_borders = regions(settings), settings.regions > 1
        self.abroad: NDArray[np.bool_] = region[columns % size] != region[self.column, None]

        self.leaders = some_of_each_run(settings.leaders, runs, agents, rng)
        if settings.leaders:  # a broadcast crosses any border
            followed = self.leaders[run, rng.integers(settings.leaders, size=len(run))]
            self.neighbours = np.column_stack([self.neighbours, followed])
            self.abroad = np.pad(self.abroad, [(0, 0), (0, 1)])

    def in_sight(self, who: Integers, leak: float, rng: Generator) -> Integers:
        """Some agents' neighbours, with EMPTY for each one that a border hides this time."""
        seen = self.neighbours.take(who, axis=0)
        if self.has_borders:
            seen[self.abroad[who] & (rng.random(seen.shape) >= leak)] = EMPTY
        return seen


def regions(settings: SocietySettings) -> Integers:
    """The region that each column of the grid is in."""
    return np.arange(settings.size) * settings.regions // settings.size


def shuffled(runs: int, count: int, rng: Generator) -> Integers:
    """The numbers below `count`, in another random order for each run. Shape (runs, count)."""
    return rng.permuted(np.tile(np.arange(count), (runs, 1)), axis=1)


def some_of_each_run(count: int, runs: int, agents: int, rng: Generator) -> Integers:
    """The numbers of `count` random agents of each run, in random order. Shape (runs, count)."""
    return shuffled(runs, agents, rng)[:, :count] + agents * np.arange(runs)[:, None]
