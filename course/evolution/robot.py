"""A population of P wheeled robots, each alone in its own copy of a maze.

A point is a complex number x + iy, so that multiplying by e^(iθ) turns a direction by θ. For two
of them, conj(u) v holds the dot product in its real part and the cross product in its imaginary.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from course.evolution.genome import Array
from course.evolution.maze import Maze

type Points = NDArray[np.complex128]
type Brains = Callable[
    [Array], ArrayLike
]  # senses of shape (P, 1, 10) → outputs of shape (P, 1, 2)

RADIUS, RANGE, LIMIT, ARRIVED = 8, 100, 3, 5
RAYS = (-90, -45, 0, 45, 90, 180)
SENSES = (*(f"{angle}°" for angle in RAYS), "ahead", "right", "behind", "left")
ACTIONS = ("turn", "speed")
LINES = np.exp(1j * np.radians(RAYS[:4]))[:, None]  # the last two rays are rays 0 and 2, reversed


class Walls:
    """Each of the W walls runs from a to a + e. Both have shape (W, 1), to broadcast over P."""

    def __init__(self, maze: Maze) -> None:
        x1, y1, x2, y2 = maze.walls.T[..., None]
        self.a, self.e = x1 + 1j * y1, (x2 - x1) + 1j * (y2 - y1)
        one = np.ones_like(x1)
        self.starts, self.ends = np.hstack([x1, y1, one]), np.hstack([x2, y2, one])

    def clearance(self, p: Points) -> Array:
        """The distance from each point to the nearest wall. Shape (P,)."""
        q = (p - self.a) * (1 / self.e)  # where p is, if the wall runs from 0 to 1 on the real axis
        beyond = q.real - q.real.clip(0, 1)
        squares = (beyond**2 + q.imag**2) * abs(self.e) ** 2
        return np.asarray(np.sqrt(squares.min(axis=0)))

    def ranges(self, p: Points, d: Points) -> tuple[Array, Array]:
        """How far it is from p to a wall along d, and along −d, up to RANGE. Shape (L, P) each.

        A wall crosses the line through p if its ends are on different sides of that line. The
        crossing is at p + t d, where t = cross(a − p, e) / cross(d, e).
        """
        lines = np.array([-d.imag, d.real, (d * p.conj()).imag]).reshape(3, -1)
        start, end = self.starts @ lines, self.ends @ lines  # how far to the side; shape (W, L × P)
        crosses = (start > 0) != (end > 0)
        end -= start  # which is cross(d, e), computed in place for speed
        end *= crosses
        nearness = end.reshape(-1, *d.shape)  # 1 / t, or 0 where there is no crossing
        with np.errstate(divide="ignore", invalid="ignore"):  # p may be in line with a wall
            nearness *= 1 / ((self.a - p).conj() * self.e).imag[:, None]
        ahead = np.fmax.reduce(nearness, initial=1 / RANGE)
        behind = np.fmin.reduce(nearness, initial=-1 / RANGE)
        return 1 / ahead, -1 / behind


def sense(walls: Walls, goal: complex, p: Points, facing: Points) -> Array:
    """Six rangefinders from 0 to 1, and a 1 for the quarter that holds the goal. Shape (P, 10)."""
    ahead, behind = walls.ranges(p, LINES * facing)
    ranges = np.concatenate([ahead, behind[[0, 2]]]) / RANGE
    quarter = np.rint(np.angle((goal - p) / facing) / (np.pi / 2)).astype(int) % 4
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
