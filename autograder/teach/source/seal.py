"""Records an instructor's checks, so that students get their public cases and not their code."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from autograder.checks import Checks, Exercise, wire
from autograder.checks.exercise import PUBLIC, Personal
from autograder.checks.function import Case, FunctionExercise
from autograder.checks.sealed import Record
from autograder.errors import Refusal
from autograder.teach.source.excerpt import Excerpt, reached_from

OPEN_UP = "or hand the checks out as they are, with Checks(open=True)"
MODULE = '''"""The public cases of this assignment's checks. Keep this file beside the notebook."""

from autograder.checks.sealed import unseal

check = unseal({!r})
'''


def seal(check: Checks, modules: dict[str, bytes]) -> tuple[bytes, list[str]]:
    """The module to hand out, and the stages that it lacks. `modules` are those withheld."""
    records = [_record(exercise, check, modules) for exercise in check.exercises.values()]
    deferred = [
        f"{record['name']}: {stage['title']}"
        for record in records
        for number, stage in enumerate(record["stages"])
        if "cases" not in (stage if number else record)
    ]
    return MODULE.format(json.dumps(records)).encode(), deferred


def _record(exercise: Exercise, check: Checks, modules: dict[str, bytes]) -> Record:
    stages = [{"title": stage.title, "weight": stage.weight} for stage in exercise.stages]
    record: Record = {"name": exercise.name, "needs": exercise.needs, "stages": stages}
    if isinstance(exercise, Personal):
        judges = [stage.run for each in check.exercises.values() for stage in each.stages]
        excerpt = Excerpt(modules, reached_from(judges + check.references()))
        try:
            excerpt.add("__draw__", exercise.draw, {})
        except ValueError as error:
            raise Refusal(
                f"Students need the `draw` of {exercise.name}, but it {error}. Change that, "
                f"{OPEN_UP}."
            ) from error
        record["draw"] = exercise.draw.__name__, "\n".join(excerpt.lines)
    elif isinstance(exercise, FunctionExercise) and not exercise.judge:
        try:
            record |= _tables(exercise, stages)
        except Exception as error:
            raise Refusal(f"The check {exercise.name} fails on its own cases: {error!r}") from error
    return record


def _tables(exercise: FunctionExercise, stages: list[Record]) -> Record:
    """Adds its cases to each of `stages` whose cases and results are all plain data."""
    cases: list[Case] = []

    def recorded(batch: list[Case]) -> list[int]:
        try:
            _plain([[case, exercise.result(exercise.reference, case)] for case in batch])
        except NotPlain, wire.TooBig:
            return []
        cases.extend(batch)
        return list(range(len(cases) - len(batch), len(cases)))

    def results(model: Callable[..., Any]) -> dict[int, Any]:
        found = {}
        for number, case in enumerate(cases):
            with suppress(Exception):  # a misconception may well crash
                found[number] = _plain(exercise.result(model, case))
        return found

    telling = [number for case in exercise.public_cases() for number in recorded([case])]
    if not telling:
        return {}
    for index, (hint, prepared) in exercise.tables.items():
        if numbers := recorded(prepared(exercise.seed(PUBLIC, index))[0]):
            stages[index] |= {"hint": hint, "cases": numbers}
    copied = ("parameters", "in_place", "tolerance", "seconds", "forbidden")
    return {name: getattr(exercise, name) for name in copied} | {
        "errors": dict(exercise.errors),
        "cases": [_plain(list(case)) for case in cases],
        "telling": telling,
        "results": results(exercise.reference),
        "mistakes": [(hint, results(model)) for hint, model in exercise.mistakes],
    }


class NotPlain(Exception):
    """A function or some other object, which a record cannot hold."""


def _plain(value: object) -> Any:
    def refuse(_: object) -> None:
        raise NotPlain

    return wire.encode(value, refuse)
