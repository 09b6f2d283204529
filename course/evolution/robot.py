"""A population of P wheeled robots, each alone in its own copy of a maze.

A point is a complex number x + iy, so that multiplying by e^(iθ) turns a direction by θ. For two
of them, conj(u) v holds the dot product in its real part and the cross product in its imaginary.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from course.evolution.genome import Array
from course.evolution.maze import Maze

Points = NDArray[np.complex128]
Brains = Callable[[Array], ArrayLike]  # senses of shape (P, 1, 10) → outputs of shape (P, 1, 2)

RADIUS, RANGE, LIMIT, ARRIVED = 8, 100, 3, 5
RAYS = (-90, -45, 0, 45, 90, 180)
SENSES = (*(f"{angle}°" for angle in RAYS), "ahead", "right", "behind", "left")
ACTIONS = ("turn", "speed")


class Walls:
    """Each of the W walls runs from a to a + e. Both have shape (W, 1), to broadcast over P."""

    def __init__(self, maze: Maze) -> None:
        x1, y1, x2, y2 = maze.walls.T[..., None]
        self.a, self.e = x1 + 1j * y1, (x2 - x1) + 1j * (y2 - y1)

    def frame(self, p: Points) -> Points:
        """Where each point is if each wall runs from 0 to 1 on the real axis. Shape (W, P)."""
        return np.asarray((p - self.a) * (1 / self.e))

    def clearance(self, p: Points) -> Array:
        """The distance from each point to the nearest wall. Shape (P,)."""
        q = self.frame(p)
        return np.asarray((abs(q - q.real.clip(0, 1)) * abs(self.e)).min(axis=0))

    def ranges(self, p: Points, directions: Points) -> Array:
        """How far each of R rays goes from each point, up to RANGE. Shape (R, P)."""
        q, nearness = self.frame(p), []
        with np.errstate(divide="ignore", invalid="ignore"):  # a ray may be parallel to a wall
            along, slope, into_frame = q.real.copy(), -1 / q.imag, 1 / self.e
            for direction in directions:
                d = direction * into_frame
                s = d.imag * slope  # the ray q + t d meets the real axis when t = 1 / s …
                u = along + d.real / s  # … at u
                nearness.append(np.fmax.reduce(s * ((u >= 0) & (u <= 1)), initial=1 / RANGE))
        return np.asarray(np.reciprocal(nearness))


def sense(walls: Walls, goal: complex, p: Points, facing: Points) -> Array:
    """Six rangefinders from 0 to 1, and a 1 for the quarter that holds the goal. Shape (P, 10)."""
    ranges = walls.ranges(p, np.exp(1j * np.radians(RAYS))[:, None] * facing) / RANGE
    quarter = np.round(np.angle((goal - p) / facing) / (np.pi / 2)) % 4
    return np.concatenate([ranges, quarter == np.arange(4)[:, None]]).T


def drive(maze: Maze, brains: Brains, count: int) -> Points:
    """The path of each robot. Shape (steps + 1, P).

    At each step a robot senses, adds its outputs less ½ to its rate of turn and its speed, turns,
    and moves unless that would touch a wall. Once it has reached the goal it stays there.
    """
    walls, goal = Walls(maze), complex(*maze.goal)
    p, heading = np.full(count, complex(*maze.start)), np.full(count, float(maze.heading))
    if walls.clearance(p)[0] < RADIUS:
        raise ValueError(f"the maze's start is closer to a wall than the robot's radius, {RADIUS}")
    facing, motion, stopped = np.exp(1j * np.radians(heading)), np.zeros((count, 2)), p == goal
    path = [p]
    for _ in range(maze.steps):
        outputs = np.reshape(brains(sense(walls, goal, p, facing)[:, None]), (count, 2))
        motion = (motion + outputs - 0.5).clip(-LIMIT, LIMIT)
        turn, speed = motion.T
        heading = heading + turn
        facing = np.exp(1j * np.radians(heading))
        ahead = p + speed * facing
        blocked = walls.clearance(ahead) < RADIUS
        p = np.where(blocked | stopped, p, ahead)
        stopped |= (abs(p - goal) < ARRIVED) | (blocked & maze.sticky)
        path.append(p)
    return np.array(path)
