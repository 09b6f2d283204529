"""A wheeled robot in a maze. At each step its network turns its senses into outputs y₁ and y₂:

    turn  ← turn + y₁ − ½         kept within ±3
    speed ← speed + y₂ − ½        likewise
    φ ← φ + turn                  its heading, in degrees
    p ← p + speed (cos φ, sin φ)  its place, unless it would then touch a wall

A point (x, y) is held as the complex number x + iy, so that points add and scale as vectors do.
Each variable is an array, for P robots that are each alone in a copy of the maze.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from course.arrays import Array
from course.evolution.batching.walls import Points, Walls
from course.evolution.maze import WallMaze

type Brains = Callable[[Array], ArrayLike]  # senses, shape (P, 1, 10) → outputs, (P, 1, 2)

RADIUS, RANGE, LIMIT, ARRIVED = 8, 100, 3, 5
RAYS = (-90, -45, 0, 45, 90, 180)
SENSES = (*(f"{angle}°" for angle in RAYS), "ahead", "right", "behind", "left")
MOTORS = ("turn", "speed")
COMPASS = np.eye(4)  # its readings for ahead, right, behind and left, which is also quarter −1


def direction(φ: Array | Sequence[float]) -> Points:
    """(cos φ, sin φ), a step of length 1, for a heading in degrees."""
    step: Points = np.exp(np.multiply(φ, 1j * np.pi / 180))
    return step


def drive(maze: WallMaze, brains: Brains, count: int) -> Points:
    """The paths of P = `count` robots, which stop at the goal. Shape (steps + 1, P)."""
    walls, goal = Walls(maze.walls, RAYS, RANGE), complex(*maze.goal)
    p, φ = np.full(count, complex(*maze.start)), np.full(count, float(maze.heading))
    if walls.clearance(p)[0] < RADIUS:
        raise ValueError(f"the maze's start is closer to a wall than the robot's radius, {RADIUS}")
    rates, facing = np.zeros((count, 2)), direction(φ)
    path, stopped = [p], p == goal
    for _ in range(maze.steps):
        x = sense(walls, goal, p, facing)
        y = np.asarray(brains(x[:, None])).reshape(count, 2)
        rates = np.minimum(np.maximum(rates + y - 0.5, -LIMIT), LIMIT)
        turn, speed = rates[:, 0], rates[:, 1]
        φ = φ + turn
        facing = direction(φ)
        ahead = p + speed * facing
        blocked = walls.clearance(ahead) < RADIUS
        p = np.where(blocked | stopped, p, ahead)
        stopped |= abs(p - goal) < ARRIVED
        if maze.sticky:
            stopped |= blocked
        path.append(p)
    return np.array(path)


def sense(walls: Walls, goal: complex, p: Points, facing: Points) -> Array:
    """Six rangefinders from 0 to 1, then a compass: 1 for the goal's quarter. Shape (P, 10)."""
    way = (goal - p) / facing  # to the goal, as the robot sees it
    quarter = np.rint(np.arctan2(way.imag, way.real) / (np.pi / 2)).astype(int)
    return np.concatenate([walls.ranges(p, facing), COMPASS.take(quarter, axis=1)]).T
