"""Distances from P points to W walls, all at once.

For two complex numbers, conj(u) v holds the dot product in its real part and the cross product
in its imaginary.
"""

import numpy as np
from numpy.typing import NDArray

from course.arrays import Array

type Points = NDArray[np.complex128]


class Walls:
    """Each of the W walls runs from a to a + e. Both have shape (W, 1), to broadcast over P."""

    def __init__(self, walls: Array) -> None:
        x1, y1, x2, y2 = walls.T[..., None]
        self.a, self.e = x1 + 1j * y1, (x2 - x1) + 1j * (y2 - y1)
        one = np.ones_like(x1)
        self.starts, self.ends = np.hstack([x1, y1, one]), np.hstack([x2, y2, one])

    def clearance(self, p: Points) -> Array:
        """The distance from each point to the nearest wall. Shape (P,)."""
        q = (p - self.a) * (1 / self.e)  # where p is, if the wall runs from 0 to 1 on the real axis
        beyond = q.real - q.real.clip(0, 1)
        squares = (beyond**2 + q.imag**2) * abs(self.e) ** 2
        return np.asarray(np.sqrt(squares.min(axis=0)))

    def ranges(self, p: Points, d: Points, most: float) -> tuple[Array, Array]:
        """How far it is from p to a wall along d, and along −d, up to `most`. Shape (L, P) each.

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
        ahead = np.fmax.reduce(nearness, initial=1 / most)
        behind = np.fmin.reduce(nearness, initial=-1 / most)
        return 1 / ahead, -1 / behind
