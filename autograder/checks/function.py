"""The commonest exercise: a function whose results are compared with a reference."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import lru_cache
from typing import Any

import numpy as np

from autograder.checks.compare import TOLERANCE, form_hint, same
from autograder.checks.exercise import Exercise
from autograder.checks.outcome import Wrong, brief
from autograder.checks.proxy import Handle, drive

type Case = tuple[Any, ...]
type Draw = Callable[[np.random.Generator], Case]
DIAGNOSTIC_DRAWS = 10


class FunctionExercise(Exercise):
    """Calls the student's function on each stage's cases.

    `reference` gives the right result and the names of the parameters. Where many results are
    right, `judge(yours, *case)` returns a hint, or None to accept. `in_place` names a parameter
    that the function may update in place of returning. `picture(yours, *case)` draws a failure.
    """

    def __init__(
        self,
        name: str,
        reference: Callable[..., Any],
        *,
        judge: Callable[..., str | None] | None = None,
        in_place: str | None = None,
        picture: Callable[..., Any] | None = None,
        tolerance: float = TOLERANCE,
        **options: Any,
    ) -> None:
        super().__init__(name, stand_in=reference, **options)
        self.reference, self.judge, self.picture = reference, judge, picture
        self.parameters = list(inspect.signature(reference).parameters)
        self.in_place = None if in_place is None else self.parameters.index(in_place)
        self.tolerance = tolerance
        self.mistakes: list[tuple[str, Callable[..., Any]]] = []
        self.sources: list[tuple[Sequence[Case], Draw | None]] = []
        self.tables: dict[int, tuple[str, Callable[[int], Any]]] = {}  # by stage: hint and cases
        self.stage("shape and type", weight=0)(self._form)

    def mistake(self, hint: str, model: Callable[..., Any]) -> None:
        """Name a misconception. Its hint is given when `model` explains all of the results."""
        self.mistakes.append((hint, model))

    def cases(
        self,
        title: str,
        *examples: Case,
        hint: str = "Your function gives another result than expected.",
        draw: Draw | None = None,
        count: int = 30,
        weight: float = 1,
    ) -> None:
        """Add a stage: the examples, each a tuple of arguments, then `count` from `draw(rng)`."""
        if not examples and draw is None:
            raise ValueError(f"stage {title!r} of {self.name} has no cases")
        if not all(isinstance(example, Iterable) for example in examples):
            raise ValueError(f"each case of {self.name} is a tuple of arguments, such as (1,)")
        self.sources.append((examples, draw))

        @lru_cache(maxsize=2)  # a whole class gets the same public cases, and the same fresh ones
        def prepared(seed: int) -> tuple[list[Case], list[Any], Any]:
            """The cases, their right results, and the generator's state after drawing them."""
            rng = np.random.default_rng(seed)
            cases = [*examples, *(draw(rng) for _ in range(count) if draw)]
            return cases, [self._expected(case) for case in cases], rng.bit_generator.state

        self.tables[len(self.stages)] = hint, prepared

        @self.stage(title, weight)
        def run(answer: Handle, rng: np.random.Generator) -> None:
            generator: Any = rng.bit_generator
            cases, results, generator.state = prepared(generator.seed_seq.entropy)
            at_once = self._call_at_once(answer, cases)
            for case, right, early in zip(cases, results, at_once, strict=True):
                if early is None or self._complaint(early, right, case, hint):
                    yours = self._call(answer, case)  # alone, for its own error and printing
                    if complaint := self._complaint(yours, right, case, hint):
                        raise self._wrong(answer, case, yours, complaint)
            is_last = self.stages[-1].run is run
            if (
                is_last
                and self.in_place is not None
                and drive(returns_only_sometimes, answer, cases)
            ):
                raise Wrong(
                    "Your function returns its result on some cases, and nothing on others. "
                    "Does every way through it end in a `return`?"
                )

    def result(self, model: Callable[..., Any], case: Case) -> Any:
        """What the reference, or a mistake's model, gives."""
        return model(*deepcopy(case))

    def _expected(self, case: Case) -> Any:
        """The right result, or `...` where a judge accepts many."""
        return ... if self.judge else deepcopy(self.result(self.reference, case))

    def _complaint(self, yours: Any, expected: Any, case: Case, hint: str) -> str | None:
        if self.judge:
            return self.judge(yours, *deepcopy(case))
        return None if same(yours, expected, self.tolerance) else hint

    def _call_at_once(self, answer: Handle, cases: list[Case]) -> list[Any]:
        """All of the results in one trip to the student's process, or Nones if that fails."""
        with suppress(Wrong):
            results = drive(call_on_each, answer, self.in_place, cases)
            if isinstance(results, list) and len(results) == len(cases):
                return results
        return [None] * len(cases)

    def _form(self, answer: Handle, _: np.random.Generator) -> None:
        case = next(self.public_cases())
        yours = self._call(answer, case)
        # With a judge, right answers may differ in shape.
        if (yours is None or not self.judge) and (
            hint := form_hint(yours, self.result(self.reference, case))
        ):
            raise self._wrong(answer, case, yours, hint)

    def public_cases(self) -> Iterator[Case]:
        rng = np.random.default_rng(0)
        for examples, draw in self.sources:
            yield from examples
            yield from (draw(rng) for _ in range(DIAGNOSTIC_DRAWS) if draw)

    def _call(self, answer: Handle, case: Case) -> Any:
        try:
            return drive(returned_or_updated, answer, self.in_place, case)
        except Wrong as wrong:
            wrong.case = wrong.case or self._written(case)
            raise

    def _written(self, case: Case) -> str:
        arguments = (f"{n}={brief(v)}" for n, v in zip(self.parameters, case, strict=False))
        return f"{self.name}({', '.join(arguments)})"

    def _wrong(self, answer: Handle, case: Case, yours: Any, hint: str) -> Wrong:
        printed = answer._student.printed
        hint = self._diagnosis(answer, case, yours) or hint
        answer._student.printed = printed
        draw = self.picture
        return Wrong(
            hint,
            case=self._written(case),
            yours=yours,
            expected=self._expected(case),
            picture=(lambda: draw(yours, *deepcopy(case))) if draw else None,
        )

    def _diagnosis(self, answer: Handle, failed: Case, yours: Any) -> str | None:
        """One wrong result fits many misconceptions, so a suspect must fit every case."""
        suspects = [(hint, m) for hint, m in self.mistakes if self._explains(m, failed, yours)]
        for case in self.public_cases():
            if not suspects:
                break
            try:
                result = self._call(answer, case)
            except Wrong:
                continue
            if same(result, result):  # a NaN says nothing about which misconception it is
                suspects = [(hint, m) for hint, m in suspects if self._explains(m, case, result)]
        return suspects[0][0] if suspects else None

    def _explains(self, model: Callable[..., Any], case: Case, yours: Any) -> bool:
        try:
            return same(yours, self.result(model, case), self.tolerance)
        except ArithmeticError, LookupError, ValueError:  # a misconception may well crash
            return False


def returned_or_updated(function: Callable[..., Any], index: int | None, case: Case) -> Any:
    result = function(*case)
    return case[index] if result is None and index is not None else result


def call_on_each(function: Callable[..., Any], index: int | None, cases: list[Case]) -> list[Any]:
    return [returned_or_updated(function, index, case) for case in cases]


def returns_only_sometimes(function: Callable[..., Any], cases: list[Case]) -> bool:
    return len({function(*case) is None for case in cases}) > 1
