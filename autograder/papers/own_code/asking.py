"""The questions that can be asked about one function, each with the answer that it really gives."""

import ast
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Any

from autograder.checks import Wrong, same
from autograder.checks.diagnosis.parts import leaves, parts, replaced
from autograder.checks.function import Case, FunctionExercise
from autograder.checks.outcome import typed
from autograder.checks.proxy import Student, drive
from autograder.papers.own_code.inside import call
from autograder.papers.own_code.listing import Listing

MAX_CASES, MAX_CHANGES = 8, 12
MAX_GIVEN, MAX_ASKED, MAX_PLACES = 24, 8, 3  # numbers in an input; in an answer; their decimals
RETURNS, CHANGED, WATCHED = KINDS = "What it returns", "One line changed", "Inside it"


@dataclass(frozen=True)
class Ask:
    kind: str
    name: str
    listing: Listing
    case: Case
    answer: Any
    number: int = 0  # of the line that is changed or watched
    line: str = ""  # as it is changed
    variable: str = ""
    repeats: bool = False  # whether the watched line runs more than once


def is_small(value: Any, most: int) -> bool:
    """Whether a value is plain data that a person can work with on paper."""
    found = [leaf for _, leaf in islice(leaves(value), most + 1)]
    return 0 < len(found) <= most and len(typed(value)) <= 8 * most and all(map(_is_plain, found))


def _is_plain(leaf: Any) -> bool:
    if type(leaf) is float:
        return math.isfinite(leaf) and abs(leaf - round(leaf, MAX_PLACES)) < 1e-11
    return type(leaf) in (int, bool) or (type(leaf) is str and leaf.isprintable())


def checked_cases(exercise: FunctionExercise) -> list[Case]:
    """Small inputs from the check's own generators, none of which is a hidden case."""
    drawn = [case for table in exercise.tables.values() for case in table.small()]
    shown = [tuple(case) for examples, _ in exercise.sources for case in examples]
    return [case for case in drawn + shown if is_small(case, MAX_GIVEN)]


def tested_cases(test: str, rng: Random) -> Iterator[tuple[str, Case]]:
    """Each call on literals in a visible test, with one number moved so that its result is new."""
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(test)):
            if isinstance(node, ast.Call) and not node.keywords:
                name = ast.unparse(node.func).rpartition(".")[2]
                with suppress(ValueError, TypeError):
                    case = tuple(map(ast.literal_eval, node.args))
                    numbers = [(at, n) for at, n in parts(case) if type(n) in (int, float)]
                    for at, number in rng.choices(numbers, k=MAX_CASES) if numbers else ():
                        yield name, replaced(case, at, number + rng.randint(1, 4))
                    if not numbers:
                        yield name, case


def asks(
    student: Student, name: str, listing: Listing, cases: list[Case], rng: Random
) -> list[Ask]:
    """At most one of each kind, each on an input of its own."""

    def run(case: Case, source: str) -> Any:
        """Only what happens twice, with other random numbers, can be a key."""
        outcomes = []
        with suppress(Wrong):
            for _ in range(2):
                student.seed = rng.getrandbits(32)
                match drive(call, student.value(name), name, source, case):
                    case [result, list(watched)] if same(result, result):
                        outcomes.append((result, watched))
                    case _:
                        return None
            return outcomes[0] if same(outcomes[0], outcomes[1], 1e-12) else None
        return None

    def ask(kind: str, case: Case, result: Any) -> Iterator[Ask]:
        if kind == RETURNS and is_small(result, MAX_ASKED):
            yield Ask(kind, name, listing, case, result)
        elif kind == CHANGED:
            for number, line in _some(list(listing.changes()), MAX_CHANGES, rng):
                changed = run(case, listing.source(number, line))
                if changed and is_small(changed[0], MAX_ASKED) and not same(changed[0], result):
                    yield Ask(kind, name, listing, case, changed[0], number, line)
        elif kind == WATCHED:
            for number, variable, line in _some(list(listing.assignments()), MAX_CHANGES, rng):
                outcome = run(case, listing.source(number, line))
                seen = outcome[1] if outcome else []
                if seen and is_small(seen[-1], MAX_ASKED) and _is_news(seen[-1], result, *case):
                    yield Ask(
                        kind, name, listing, case, seen[-1], number, "", variable, len(seen) > 1
                    )

    found: dict[str, Ask] = {}
    for case in _some(list({typed(case): case for case in cases}.values()), MAX_CASES, rng):
        if not is_small(case, MAX_GIVEN):
            continue
        # What is printed must do as the function does, or something that it needs is not shown.
        listed, real = run(case, listing.source()), run(case, "")
        if listed and real and listed[0] is not None and same(listed[0], real[0], 1e-12):
            wanted = (kind for kind in (CHANGED, WATCHED, RETURNS) if kind not in found)
            if first := next((a for kind in wanted for a in ask(kind, case, real[0])), None):
                found[first.kind] = first
        if len(found) == len(KINDS):
            break
    return list(found.values())


def _is_news(value: Any, *known: Any) -> bool:
    """Neither all zeros, nor a copy of an argument or of the result."""
    mine, *others = ([leaf for _, leaf in leaves(each)] for each in (value, *known))
    return any(mine) and not any(same(mine, other) for other in others)


def _some[T](items: list[T], most: int, rng: Random) -> list[T]:
    return rng.sample(items, min(most, len(items)))
