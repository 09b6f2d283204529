"""Looks for a rung's code or weights in an agent that plays otherwise.

Moves cannot tell: a few lines written from nothing can choose as `neat` does at 98 junctions in
100, and a network that is trained afresh is as like `imitation` as one with noise added.
"""

import gc
import inspect
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from autograder.checks import Handle, drive
from autograder.checks.runs import runs
from course.arrays import Array
from course.evolution.genome import Genome
from course.game import Team, designed
from course.game.learnt import champion, pupil
from course.game.rules import SIDE

CODE: dict[str, list[Any]] = {
    "map": [designed.Mapper],
    "state-machine": [designed.automaton, designed.Rover],
}
PASTED = 0.6  # of a rung's runs of tokens
ALIKE = 0.9  # a correlation between weights, and a share of links
UNUSED = SIDE * SIDE // 2  # an imitator's input for a wall in its own cell, which is never on
MAX_OBJECTS = 50_000

type Links = dict[tuple[int, int], float]


def borrowed(team: Handle) -> str:
    """What an agent that has played holds of the ladder, in words, if anything."""
    with suppress(Exception):  # it all comes from the student's process
        sources, tables, genomes = drive(made_of, team)
        for name in CODE:
            if (share := pasted(name, sources)) >= PASTED:
                return f"It has {share:.0%} of the code of the ladder's `{name}`."
        if any(map(is_pupils, tables)):
            return "Its weights are those of the ladder's `imitation`, or nearly."
        if any(map(is_champions, genomes)):
            return "Its genome is that of the ladder's `neat`, or nearly."
    return ""


def pasted(rung: str, sources: list[str]) -> float:
    """As a share of the rung's code, so that adding more hides nothing."""
    return len(_rungs(rung) & set().union(*map(_runs, sources))) / len(_rungs(rung))


def is_pupils(W: Array) -> bool:
    """Training from the same seed also ends nearby. Unlike noise, it spares an unused input."""
    shipped = pupil().weights[0]
    whole, unused = _correlation(W, shipped), _correlation(W[UNUSED], shipped[UNUSED])
    return whole > ALIKE and 100 * (1 - unused) + 1e-9 > 1 - whole


def is_champions(links: Links) -> bool:
    shipped = _links(champion())
    shared = [link for link in shipped if link in links]
    if len(shared) < ALIKE * max(len(links), len(shipped)):
        return False
    return _correlation(*([each[link] for link in shared] for each in (links, shipped))) > ALIKE


def made_of(team: Team) -> tuple[list[str], list[Array], list[Links]]:
    """The driver: the agent's own code, and the first layers and the genomes within its reach."""
    modules, shape = _own_modules(team.agent), pupil().weights[0].shape
    sources = []
    for module in modules.values():
        with suppress(OSError, TypeError):
            sources.append(inspect.getsource(module))
    roots = [*team.players.values()][:1] + [vars(module) for module in modules.values()]
    held = list(_reached(roots, set(modules)))
    tables = [each for each in held if isinstance(each, np.ndarray) and each.shape == shape]
    return sources, tables[:3], [_links(each) for each in held if isinstance(each, Genome)][:3]


def _own_modules(agent: object) -> dict[str, ModuleType]:
    """Those that were imported from the same folder as the agent's."""

    def folder(name: str) -> Path | None:
        top = sys.modules.get(name.partition(".")[0])
        if not (file := getattr(top, "__dict__", {}).get("__file__")):
            return None
        return Path(file).parents[Path(file).stem == "__init__"]

    name = getattr(agent, "__module__", "")
    if name.startswith("course.") or not (home := folder(name)):
        return {}
    others = {n: module for n, module in [*sys.modules.items()] if folder(n) == home}
    return {n: m for n, m in others.items() if n.partition(".")[0] not in ("course", "autograder")}


def _reached(roots: list[Any], own: set[str]) -> Iterator[Any]:
    """The nearest first, and without going into anybody else's code."""
    queue, seen = [*roots], set(map(id, roots))
    for each in queue:
        yield each
        is_code = isinstance(each, (type, FunctionType, type(pupil)))  # that one has a cache
        if isinstance(each, ModuleType) or (is_code and each.__module__ not in own):
            continue
        for part in gc.get_referents(each):
            if id(part) not in seen and len(queue) < MAX_OBJECTS:
                seen.add(id(part))
                queue.append(part)


@cache
def _rungs(name: str) -> set[int]:
    return _runs("\n".join(map(inspect.getsource, CODE[name])))


def _runs(source: str) -> set[int]:
    """Attributes are as easy to rename as variables."""
    return set(runs(re.sub(r"\.[^\W\d]\w*", ".a", source), is_code=True))


def _links(genome: Genome) -> Links:
    return {(source, target): w for source, target, w, _ in genome.links.values()}


def _correlation(one: Any, other: Any) -> float:
    with np.errstate(all="ignore"):
        return float(np.corrcoef(np.ravel(one), np.ravel(other))[0, 1])
