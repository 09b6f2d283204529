"""What it means to follow a boundary, whichever one a robot finds and whichever way it goes."""

import itertools
from typing import NamedTuple

from course.agents.grid import SIDES
from course.agents.simulation import Trip


class Fault(NamedTuple):
    step: int  # counting from 0
    what: str


def first_fault(run: Trip) -> Fault | None:
    """Once it touches a wall, a follower stays beside that wall, and goes all the way round it.

    The run should be one without dots, so that it lasts until the robot repeats itself.
    """
    cells, maze = run.cells, run.maze
    # A robot with four sensors can pass a corner without noticing it, so a touch is side-on.
    touch = next((n for n, cell in enumerate(cells) if any(maze.sense(cell, SIDES))), None)
    boundary = next((b for b in maze.boundaries if touch is not None and cells[touch] in b), set())
    for n, (cell, following) in enumerate(itertools.pairwise(cells)):
        if cell == following:
            return Fault(n, "walks into a wall")
        if touch is not None and n >= touch and following not in boundary:
            return Fault(n, "leaves the wall")
    if run.outcome == "stopped":
        return Fault(len(run.steps), "has no rule that matches")
    if touch is None:
        return Fault(len(run.steps) - 1, "never reaches a wall")
    if not boundary <= set(cells):
        return Fault(len(run.steps) - 1, "turns back before it has been all the way round")
    return None
