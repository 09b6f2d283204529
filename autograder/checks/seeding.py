"""Seeds that repeat: for a check's cases, and for the student's own randomness."""

import hashlib
import os
import random
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

DEFAULT_RNG, PLAIN_SEED = np.random.default_rng, random.Random.seed
_sources: list[random.Random] = []  # the last gives a seed wherever code gives none


def seed_from(*words: str) -> int:
    """A 128-bit seed, from which the words cannot be recovered."""
    return int.from_bytes(hashlib.sha256(ascii(words).encode()).digest()[:16])


def seed_everything(seed: int, namespace: dict[str, Any] | None = None) -> Callable[[], None]:
    """Seed the global generators, and any made later without a seed. Returns the undoing.

    `namespace` may have imported `default_rng` by name already.
    """
    python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
    _sources.append(source := random.Random(0))
    reseed(seed)
    places = [
        (names, name)
        for names in (vars(np.random), namespace or {})
        for name, value in names.items()
        if value is DEFAULT_RNG
    ]
    for names, name in places:
        names[name] = _repeatable_rng
    plain_seed, random.Random.seed = random.Random.seed, _repeatable_seed  # type: ignore[method-assign]

    def undo() -> None:
        _sources.remove(source)
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002
        random.Random.seed = plain_seed  # type: ignore[method-assign]
        for names, name in places:
            names[name] = DEFAULT_RNG

    return undo


def reseed(seed: int) -> None:
    """Between `seed_everything` and its undoing, start again from another seed."""
    _sources[-1].seed(seed)
    random.seed(_sources[-1].getrandbits(128))
    np.random.seed(_sources[-1].getrandbits(32))  # noqa: NPY002


def _or_next(seed: Any) -> Any:
    return _sources[-1].getrandbits(128) if seed is None and _sources else seed


def _repeatable_rng(seed: Any = None) -> np.random.Generator:
    return DEFAULT_RNG(_or_next(seed))


def _repeatable_seed(self: random.Random, a: Any = None, version: int = 2) -> None:
    PLAIN_SEED(self, _or_next(a), version)


def _branch() -> None:
    """A forked worker needs seeds of its own, or all of a pool would draw the same numbers."""
    if _sources:
        _sources[-1].seed(seed_from(str(_or_next(None))))
        random.seed(_or_next(None))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=partial(_or_next, None), after_in_child=_branch)
