"""Seeds that repeat: for a check's cases, and for the student's own randomness."""

import hashlib
import random
from collections.abc import Callable
from typing import Any

import numpy as np

SECRET_VARIABLE = "AUTOGRADER_SECRET"


def seed_from(*words: str) -> int:
    """A 128-bit seed, from which the words cannot be recovered."""
    return int.from_bytes(hashlib.sha256(ascii(words).encode()).digest()[:16])


def seed_everything(seed: int) -> Callable[[], None]:
    """Seed the global generators, and any made later without a seed. Returns the undoing."""
    entropy = random.Random(seed)
    module: Any = np.random.bit_generator
    generator: Any = random.Random
    saved = random.getstate(), np.random.get_state(), module.randbits, generator.seed  # noqa: NPY002
    python_state, numpy_state, randbits, plain_seed = saved

    def repeatable_seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        plain_seed(self, entropy.getrandbits(128) if a is None else a, version)

    def undo() -> None:
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002
        module.randbits, generator.seed = randbits, plain_seed

    random.seed(entropy.getrandbits(128))
    np.random.seed(entropy.getrandbits(32))  # noqa: NPY002
    module.randbits, generator.seed = entropy.getrandbits, repeatable_seed
    return undo
