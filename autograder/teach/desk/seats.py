"""Who has what on screen, so that markers get different answers."""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

LEASE = 150  # seconds of silence; a browser lets a hidden tab speak once a minute
UNDOS = 200


type Undo = Callable[[], dict[str, str]]  # it takes back one change, and says where that was


@dataclass
class Seat:
    """One marker's tab."""

    marker: str
    queue: str = ""
    holding: str = ""
    heard: float = 0.0


class Seats:
    def __init__(self) -> None:
        self.seats: dict[tuple[str, str], Seat] = {}
        # By marker, whichever of their tabs made the change. The latest is last.
        self.undos = defaultdict[str, deque[Undo]](lambda: deque(maxlen=UNDOS))

    def of(self, marker: str, tab: str) -> Seat:
        seat = self.seats.setdefault((marker, tab), Seat(marker))
        seat.heard = time.monotonic()
        return seat

    def held(self, queue: str, seat: Seat) -> dict[str, str]:
        """What the others have open in a queue, and who has."""
        return {
            other.holding: other.marker
            for other in self.seats.values()
            if other is not seat and other.queue == queue and time.monotonic() - other.heard < LEASE
        }


def choose(queue: Sequence[str], is_open: Sequence[bool], held: set[str], after: int) -> int | None:
    """The next open place, or on meeting another marker, the middle of the longest free stretch."""
    waiting = [place for place in range(len(queue)) if is_open[place]]
    onward = [place for place in waiting if place > after] or waiting
    is_joining = after < 0 and any(queue[place] in held for place in waiting)
    if onward and queue[onward[0]] not in held and not is_joining:
        return onward[0]
    stretches = [
        list(run) for taken, run in groupby(waiting, lambda p: queue[p] in held) if not taken
    ]
    longest = max(stretches, key=len, default=[])
    return longest[len(longest) // 2] if longest else None
