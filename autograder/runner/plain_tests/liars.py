"""Spots a value that claims to equal everything."""

import inspect
from collections import Counter, UserDict, UserList, deque
from collections.abc import Callable, Collection
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

PLAIN = {int, float, bool, str, bytes, complex, type(None), np.float64, np.int64, np.bool_}
# Nothing honest equals both of a pair. They are neighbours, so no modulus confuses them.
DECOYS = [(-987_654, -987_655), (-9876.5, -9877.0), ("decoy", "other"), ([-987_654], [456_789, 1])]
MAX_INSIDE, MAX_LOOKS, MAX_PROBES = 200, 20_000, 2  # for one value, one test, and one type
CLAIM = "the result claims to be equal to everything"


class Liar(AssertionError):
    """Fails the test, and tells the judge why."""


class LieDetector:
    """For one test. Its effort is capped, so that it cannot make right code run out of time."""

    def __init__(self, excused: Callable[[type], bool]) -> None:
        self.excused = excused
        self.looks = 0
        self.probes: Counter[type] = Counter()

    def honest(self, value: Any) -> Any:
        """`value`, unless it or something in it is a liar."""
        if type(value) in PLAIN or self.looks > MAX_LOOKS:
            return value
        items = [value]
        for item in islice(items, MAX_INSIDE):
            self.looks += 1
            if (kind := type(item)) not in PLAIN:
                items += islice(_contents(item), MAX_INSIDE)
                if self.probes[kind] < MAX_PROBES and not self.excused(kind):
                    if _equals_everything(item):
                        raise Liar(CLAIM)
                    self.probes[kind] += 1
        return value


def _contents(item: Any) -> Collection[Any]:
    if isinstance(item, UserList | UserDict):
        return [item.data]
    if isinstance(item, dict):
        return dict.values(item)
    if isinstance(item, np.ndarray):
        return list(item.flat[:MAX_INSIDE]) if item.dtype == object else ()
    return item if isinstance(item, list | tuple | set | frozenset | deque) else ()


def _equals_everything(item: Any) -> bool:
    kind = type(item)
    tests: list[Callable[[Any], Any]] = []
    if not _built_in(kind.__eq__):
        tests.append(lambda decoy: item == decoy)
    if hasattr(kind, "__sub__") and not _built_in(kind.__sub__):
        tests.append(lambda decoy: abs(item - decoy) < 1e-9)
    for test in tests:
        for pair in DECOYS:
            with suppress(Exception):
                if all(np.size(same := test(decoy)) and np.all(same) for decoy in pair):
                    return True
    return False


def _built_in(method: object) -> bool:
    return inspect.ismethoddescriptor(method) and hasattr(method, "__objclass__")
