"""Distances from P points to W walls, all at once.

How far a point is along a line, or to one side of it, is linear in a few numbers that describe the
point. So one product of matrices gives it for every pair of a point and a wall.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from course.arrays import Array

type Points = NDArray[np.complex128]

ON_THE_LINE = 1e-9  # more than any rounding error, so that a ray along a wall never crosses it
NOT_QUITE_ZERO = 1e-100


class Walls:
    """Each of the W walls runs from a to b = a + e.

    `rays` are the R angles, in degrees from the way that a robot faces, at which it measures how
    far the walls are. It sees as far as `reach`.
    """

    def __init__(self, walls: Array, rays: Sequence[float], reach: float) -> None:
        a, b = (walls[:, 0::2] + 1j * walls[:, 1::2]).T
        e = b - a
        along = e / abs(e)
        # With (x, y, 1), these give how far p is before a, past b, and to the side of the wall.
        self.frames = np.vstack([_gauge(-along, a), _gauge(along, b), _gauge(1j * along, a)])
        self.cross = _gauge(1j * e / reach, a)  # cross(a − p, e), in units of `reach`

        # Opposite rays share one of L lines. A ray's place is among 2L: forwards, then backwards.
        angles, line = np.unique(np.mod(rays, 180), return_inverse=True)
        self.places = line + len(angles) * (np.mod(rays, 360) >= 180)
        # A line's direction is d = facing × turn. The point v is cross(d, v − p) to its side, and
        # that is cross(facing, v / turn) − cross(turn, p / facing).
        ends, turn = np.broadcast_arrays(
            np.array([a, b])[..., None], np.exp(1j * np.radians(angles))
        )
        v = ends / turn
        self.sides = np.stack([v.imag, -v.real, turn.imag, -turn.real], axis=-1).reshape(-1, 4)
        self.shape = 2, len(walls), len(angles), -1

    def clearance(self, p: Points) -> Array:
        """The distance from each point to the nearest wall. Shape (P,)."""
        before, past, aside = self.frames.dot(_columns(p)).reshape(3, -1, len(p))
        beyond = np.maximum(np.maximum(before, past), 0.0)
        squared: Array = np.minimum.reduce(beyond * beyond + aside * aside)
        return squared**0.5

    def ranges(self, p: Points, facing: Points) -> Array:
        """How far it is to a wall along each ray, as a part of `reach`, up to 1. Shape (R, P).

        A wall crosses the line through p if its ends are on different sides of that line. The
        crossing is at p + t d, where t = cross(a − p, e) / cross(d, e).
        """
        q = p * facing.conj()
        poses = np.array([facing.real, facing.imag, q.real, q.imag])
        sides = (self.sides @ poses).reshape(self.shape)  # of a and of b; shape (2, W, L, P)
        right = sides > ON_THE_LINE
        nearness = sides[1]  # becomes 1 / t, or 0 where there is no crossing, in place for speed
        nearness -= sides[0]  # cross(d, e)
        nearness *= right[0] != right[1]
        nearness /= (self.cross.dot(_columns(p)) + NOT_QUITE_ZERO)[:, None]
        forwards = np.maximum.reduce(nearness, initial=1.0)
        backwards = np.minimum.reduce(nearness, initial=-1.0)
        nearest: Array = np.concatenate([forwards, -backwards]).take(self.places, axis=0)
        return 1.0 / nearest


def _gauge(direction: Points, origin: Points) -> Array:
    """The rows that turn (x, y, 1) into dot(direction, p − origin). Shape (W, 3)."""
    return np.column_stack([direction.real, direction.imag, -(direction * origin.conj()).real])


def _columns(p: Points) -> Array:
    """(x, y, 1) for each point. Shape (3, P)."""
    columns = np.empty((3, len(p)))
    columns[0], columns[1], columns[2] = p.real, p.imag, 1.0
    return columns
