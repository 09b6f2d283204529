"""Many runs of many societies, in one call."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields, replace
from itertools import islice, product
from typing import Any

import numpy as np

from course.culture.parts import Part
from course.culture.results import History, Results
from course.culture.settings import SocietySettings, require_count
from course.culture.society import DEFAULT, Society

ITERATIONS = 50
BATCH = 20_000  # agents that run side by side: more would take memory and save no time
MAX_ITERATIONS = MAX_SOCIETIES = 10_000
MAX_ROWS = 10**7  # societies × runs × (iterations + 1)
MAX_TURNS = 10**10  # agents × runs × iterations, over all societies
# In sequential order only the runs of a batch move together, and each move takes at least 0.2 ms.
MAX_MOVES = 10**6  # agents × batches × iterations, over all sequential societies


def sweep(
    settings: SocietySettings = DEFAULT,
    *,
    runs: int = 100,
    iterations: int = ITERATIONS,
    seed: int = 0,
    parts: Mapping[str, Part] | None = None,
    progress: Callable[[int], object] | None = None,
    **varied: Any,
) -> Results:
    """Run a society for each combination of the `varied` settings, `runs` times over.

    Give each a list of values, or a dict from your own labels to values. Every society starts
    from `seed`, so its results do not depend on the others. `parts` are passed on to `Society`.
    `progress` is told how many agents have had a turn, after each iteration.

    >>> results = sweep(runs=5, iterations=3, invention=[0, 0.5], need=["mating", "tools"])
    >>> [history.name for history in results]  # doctest: +ELLIPSIS
    ['invention=0, need=mating', 'invention=0, need=tools', 'invention=0.5, need=mating', ...]
    """
    require_count("runs", runs, 1, MAX_ROWS)
    require_count("iterations", iterations, 0, MAX_ITERATIONS)
    require_count("seed", seed, 0, 2**128)
    societies = list(_combinations(settings, varied))
    turns = runs * iterations * sum(each.agents for _, each in societies)
    if len(societies) * runs * (iterations + 1) > MAX_ROWS or turns > MAX_TURNS:
        raise ValueError(
            f"a sweep may have {MAX_ROWS:,} rows of results and {MAX_TURNS:,} turns of agents: "
            "ask for fewer runs, iterations or societies"
        )
    sequential = [each for _, each in societies if each.order == "sequential"]
    moves = iterations * sum(each.agents * math.ceil(runs / _at_once(each)) for each in sequential)
    if moves > MAX_MOVES:
        raise ValueError(
            f'order="sequential" is slow, so a sweep may make {MAX_MOVES:,} moves, not {moves:,}: '
            'ask for fewer agents, runs, iterations or societies, or for order="synchronous"'
        )

    histories = []
    for labels, each in societies:
        rng, at_once = np.random.default_rng(seed), _at_once(each)
        history = History.blank(labels, each, runs, iterations)
        for first in range(0, runs, at_once):
            society = Society(each, min(at_once, runs - first), rng, **(parts or {}))
            history.record(society, first)
            for _ in range(iterations):
                society.step()
                history.record(society, first)
                if progress:
                    progress(len(society.actions))
        histories.append(history)
    return Results(histories)


def _at_once(settings: SocietySettings) -> int:
    """How many runs make a batch."""
    return max(1, BATCH // settings.agents)


def _combinations(
    settings: SocietySettings, varied: dict[str, Any]
) -> Iterator[tuple[dict[str, Any], SocietySettings]]:
    """Each society's labels and its settings."""
    choices = [_labelled(name, values) for name, values in varied.items()]
    if not 1 <= math.prod(map(len, choices)) <= MAX_SOCIETIES:
        raise ValueError(f"a sweep takes from 1 to {MAX_SOCIETIES:,} combinations of values")
    for choice in product(*choices):
        named = dict(zip(varied, choice, strict=True))
        labels = {name: label for name, (label, _) in named.items()}
        yield labels, replace(settings, **{name: value for name, (_, value) in named.items()})


def _labelled(name: str, values: Any) -> list[tuple[Any, Any]]:
    known = [field.name for field in fields(SocietySettings)]
    if name not in known:
        raise ValueError(f"there is no setting called {name}: choose from {', '.join(known)}")
    if isinstance(values, Mapping):
        return list(values.items())
    if isinstance(values, str) or not isinstance(values, Iterable):
        values = [values]
    values = islice(values, MAX_SOCIETIES + 1)  # it may never end
    plain = [v.item() if isinstance(v, np.generic) else v for v in values]
    labelled = [(getattr(v, "__name__", repr(v)) if callable(v) else v, v) for v in plain]
    if len({str(label) for label, _ in labelled}) < len(labelled):
        raise ValueError(f"two values of {name} look alike: give a dict from labels to values")
    return labelled
