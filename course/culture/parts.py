"""Lets a plain function, written for one agent, stand in for one that serves them all."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from course.culture.body import POSITIONS, Floats, Integers
from course.culture.ideas import NOBODY, UNSEEN

type Part = Callable[..., Any]


def each_hidden_nodes(plain: Part, actions: Integers) -> Floats:
    answers = [plain(action) for action in actions.tolist()]
    return _table(answers, 6, np.isfinite, "hidden_nodes must return six numbers")


def each_update_biases(plain: Part, biases: Floats, h_worse: Floats, h_fitter: Floats) -> Floats:
    agents = zip(biases.tolist(), h_worse.tolist(), h_fitter.tolist(), strict=True)
    answers = [_result(plain, *agent) for agent in agents]
    rule = "update_biases must return two numbers from 0 to 1"
    return _table(answers, 2, lambda bias: (bias >= 0) & (bias <= 1), rule)


def each_invent(
    plain: Part, actions: Integers, biases: Floats, rate: float, rng: Generator
) -> Integers:
    agents = zip(actions.tolist(), biases.tolist(), strict=True)
    answers = [_result(plain, *agent, rate, rng) for agent in agents]
    rule = "invent must return six positions, each −1, 0 or 1"
    return _table(answers, 6, lambda idea: np.isin(idea, POSITIONS), rule).astype(np.int8)


def each_imitate(plain: Part, mine: Floats, theirs: Floats, rng: Generator) -> Integers:
    """The plain function hears only of neighbours in sight, and is not called if there are none."""
    choices = np.full(len(mine), NOBODY)
    for agent, row in enumerate(theirs):
        seen = np.flatnonzero(row > UNSEEN)
        choice = plain(float(mine[agent]), row[seen].tolist(), rng) if len(seen) else NOBODY
        if np.ndim(choice) or choice not in range(NOBODY, len(seen)):
            raise ValueError(f"imitate must return an index into its list, or −1, not {choice!r}")
        if choice != NOBODY:
            choices[agent] = seen[int(choice)]
    return choices


def _result(plain: Part, first: list[Any], *others: Any) -> Any:
    """A function may return its answer, or leave it in its first argument."""
    answer = plain(first, *others)
    return first if answer is None else answer


def _table(answers: list[Any], width: int, allowed: Callable[[Floats], Any], rule: str) -> Floats:
    try:
        table = np.array(answers, dtype=float).reshape(len(answers), width)
    except TypeError, ValueError:
        raise ValueError(f"{rule}, every time; its first answer was {answers[0]!r}") from None
    if not (good := allowed(table).all(axis=1)).all():
        raise ValueError(f"{rule}, not {answers[good.argmin()]!r}")
    return table
