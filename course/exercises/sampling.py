"""A random answer is called many times, and judged on how often it gives each result."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks import Handle, Wrong, drive, same
from autograder.checks.function import Case, not_copied

SAMPLES = 500
SURPRISE = 25  # a right answer fails one comparison with a chance below 2 e⁻²⁵, or 3 × 10⁻¹¹


def numpy_rng(rng: Generator) -> Callable[[], Generator]:
    return partial(np.random.default_rng, int(rng.integers(2**63)))


def plausible(shares: Any, chances: Any) -> Any:
    """Whether each share of the SAMPLES could come from its chance, by Chernoff's bound."""
    q, p = np.array([shares, 1 - shares]), np.array([chances, 1 - chances]).clip(1e-30)
    return SAMPLES * (q * np.log(q.clip(1e-30) / p)).sum(axis=0) < SURPRISE


def call_often(
    function: Callable[..., Any], case: Case, times: int, new_rng: Any, pack: Callable[[Any], Any]
) -> Any:
    """The driver. Each call gets its own copy of the case, and may leave its answer in a list."""
    rng, answers = new_rng(), []
    for _ in range(times):
        first, *others = map(copy, case)
        answer = function(first, *others, rng)
        answers.append(first if answer is None and isinstance(first, list) else answer)
    # An array crosses far faster than lists.
    with suppress(AttributeError, OverflowError, TypeError, ValueError):
        if (packed := pack(answers)).dtype.kind in "if":
            return packed
    return answers


def first_after(function: Callable[..., Any], case: Case, new_rng: Any) -> Any:
    """The driver. Several calls, since one may happen to change nothing."""
    rng = new_rng()
    for _ in range(5):
        function(first := copy(case[0]), *case[1:], rng)
        if not same(first, case[0], 0):
            break
    return first


def expect_copy(answer: Handle, parameter: str, case: Case, new_rng: Any, call: str) -> None:
    """Fail the stage if the answer changes its first argument."""
    if not same(after := drive(first_after, answer, case, new_rng, case=call), case[0], 0):
        raise not_copied(parameter, call, after)


def sample(
    answer: Handle, case: Case, times: int, new_rng: Any, call: str = "", pack: Any = np.array
) -> Any:
    """The answers as an array, if `pack` makes one of numbers from them, or else as a list.

    `new_rng()` makes the generator that they draw from. `call` is shown with an error.
    """
    answers = drive(call_often, answer, case, times, new_rng, pack, case=call)
    if not isinstance(answers, list | np.ndarray) or len(answers) != times:
        raise Wrong("Your function's answers could not be collected.")
    return answers
