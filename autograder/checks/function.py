"""The commonest exercise: a function whose results are compared with a reference."""

import inspect
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np

from autograder.checks.compare import form_hint, same
from autograder.checks.diagnosis.inquiry import changed, investigate
from autograder.checks.diagnosis.small import defined, quietly, small_cases
from autograder.checks.diagnosis.steps import MAX_STEPS, OutOfSteps
from autograder.checks.exercise import PUBLIC, Exercise
from autograder.checks.outcome import TOLERANCE, Raised, Wrong, brief
from autograder.checks.proxy import Handle, Student, drive, require_callable

type Case = tuple[Any, ...]
type Draw = Callable[[np.random.Generator], Case]
type Model = Callable[..., Any]
DIAGNOSTIC_DRAWS = 10
SMALL_DRAWS = 40
QUICK = 0.02  # seconds, which is more than one tick of any clock
ANOTHER_RESULT = "Your function gives another result than expected."


@dataclass(frozen=True)
class Table:
    """The cases of one stage."""

    hint: str
    prepared: Callable[[int], Any]  # from a seed: the cases, their results, the generator's state
    small: Callable[[], list[Case]]  # more of the same kind, which serve only as examples


class FunctionExercise(Exercise):
    """Calls the student's function on each stage's cases.

    `reference` gives the right result and the names of the parameters. Where many results are
    right, `judge(yours, *case)` returns a hint or a `Wrong`, or None to accept. `valid(*case)` says
    whether the task is defined on a case. `in_place` names a parameter that the function may update
    in place of returning. `picture(yours, *case)` draws a failure.
    """

    def __init__(
        self,
        name: str,
        reference: Model,
        *,
        judge: Callable[..., str | Wrong | None] | None = None,
        valid: Callable[..., Any] | None = None,
        in_place: str | None = None,
        picture: Callable[..., Any] | None = None,
        tolerance: float = TOLERANCE,
        **options: Any,
    ) -> None:
        super().__init__(name, stand_in=reference, **options)
        self.reference, self.judge, self.valid, self.picture = reference, judge, valid, picture
        self.parameters = list(inspect.signature(reference).parameters)
        self.in_place = None if in_place is None else self.parameters.index(in_place)
        self.tolerance = tolerance
        self.mistakes: list[tuple[str, Model]] = []
        self.sources: list[tuple[Sequence[Case], Draw | None]] = []
        self.tables: dict[int, Table] = {}  # by stage
        self.kept: dict[int, str] = {}  # by stage: the parameter that must stay as it is
        self.stage("shape and type", weight=0)(self._form)

    def mistake(self, hint: str, model: Model) -> None:
        """Name a misconception. Its hint is given when `model` explains all of the results."""
        self.mistakes.append((hint, model))

    def cases(
        self,
        title: str,
        *examples: Case,
        hint: str = ANOTHER_RESULT,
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
            rng = np.random.default_rng(seed)
            cases = [*examples, *(draw(rng) for _ in range(count) if draw)]
            return cases, [self.expected(case) for case in cases], rng.bit_generator.state

        @cache
        def small() -> list[Case]:
            drawn = small_cases(draw, self.reference, min(2 * count, SMALL_DRAWS)) if draw else []
            return [case for case in drawn if not self.valid or self.allows(case)]

        index = len(self.stages)
        self.tables[index] = Table(hint, prepared, small)

        @self.stage(title, weight)
        def run(answer: Handle, rng: np.random.Generator) -> None:
            generator: Any = rng.bit_generator
            cases, results, generator.state = prepared(generator.seed_seq.entropy)
            self.compare(answer, cases, results, hint, self.tables[index].small)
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

    def unchanged(self, parameter: str, *, weight: float = 1) -> None:
        """Add a stage for a task that asks for a copy: that argument must stay as it was."""
        place = self.parameters.index(parameter)
        self.kept[len(self.stages)] = parameter

        @self.stage(f"`{parameter}` stays as it was", weight)
        def run(answer: Handle, _: np.random.Generator) -> None:
            for case in self.public_cases():
                after = drive(arguments_after, answer, case, case=self.written(case))
                if place in changed(case, after):
                    raise not_copied(parameter, self.written(case), after[place])

    def compare(
        self,
        answer: Handle,
        cases: list[Case],
        results: list[Any],
        hint: str,
        small: Callable[[], list[Case]] = list,
    ) -> None:
        """Raises `Wrong` at the first case that the answer fails."""
        at_once = self._call_at_once(answer, cases)
        for case, right, early in zip(cases, results, at_once, strict=True):
            if early is None or self.complaint(early, right, case, hint):
                pairs = [(y, e) for y, e in zip(at_once, results, strict=True) if y is not None]
                self._alone(
                    answer,
                    case,
                    lambda yours, case: self.complaint(yours, self.expected(case), case, hint),
                    lambda: [*cases, *small()],
                    pairs,
                )

    def result(self, model: Model, case: Case) -> Any:
        """What the reference, or a mistake's model, gives."""
        return model(*deepcopy(case))

    def expected(self, case: Case) -> Any:
        """The right result, or `...` where a judge accepts many."""
        return ... if self.judge else deepcopy(self.result(self.reference, case))

    def complaint(self, yours: Any, expected: Any, case: Case, hint: str) -> Wrong | None:
        if not self.judge:
            return None if same(yours, expected, self.tolerance) else Wrong(hint)
        verdict = self.judge(yours, *deepcopy(case))
        return Wrong(verdict) if verdict and isinstance(verdict, str) else verdict or None

    def allows(self, case: Case) -> bool:
        """Whether the task is defined on a case that no draw gave."""
        with suppress(Exception, OutOfSteps), quietly():
            if self.valid and self.valid(*case):
                defined(self.reference, case, 20 * MAX_STEPS)
                return True
        return False

    def public_cases(self) -> Iterator[Case]:
        rng = np.random.default_rng(0)
        for examples, draw in self.sources:
            yield from examples
            yield from (draw(rng) for _ in range(DIAGNOSTIC_DRAWS) if draw)

    @cached_property
    def _telling(self) -> list[Case]:
        return list(self.public_cases())

    @cached_property
    def watched(self) -> list[Case]:
        """The first public case of each stage, and the last, which is most often a drawn one."""
        stages = (table.prepared(self.seed(PUBLIC, i))[0] for i, table in self.tables.items())
        return [case for cases in stages for case in (cases[0], cases[-1])]

    @cached_property
    def may_change(self) -> list[int]:
        """The places of the arguments that it is no surprise to find changed."""
        after = ((case, arguments_after(self.reference, deepcopy(case))) for case in self.watched)
        by_reference = {place for pair in after for place in changed(*pair)}
        return sorted(by_reference | ({self.in_place} if self.in_place is not None else set()))

    @cached_property
    def is_quick(self) -> bool:
        """Whether the reference is at hand, and takes next to no time on any public case."""

        def seconds(case: Case) -> float:
            start = time.process_time()
            self.result(self.reference, case)
            return time.process_time() - start

        stages = (table.prepared(self.seed(PUBLIC, i))[0] for i, table in self.tables.items())
        return bool(self.stand_in) and all(seconds(c) < QUICK for cases in stages for c in cases)

    def written(self, case: Case) -> str:
        arguments = (f"{n}={brief(v)}" for n, v in zip(self.parameters, case, strict=False))
        return f"{self.name}({', '.join(arguments)})"

    def explains(self, model: Model, case: Case, yours: Any) -> bool:
        try:
            return same(yours, self.result(model, case), self.tolerance)
        except ArithmeticError, LookupError, ValueError:  # a misconception may well crash
            return False

    def _form(self, answer: Handle, _: np.random.Generator) -> None:
        def complaint(yours: Any, case: Case) -> Wrong | None:
            if self.judge and yours is not None:  # right answers may then differ in shape
                return None
            hint = form_hint(yours, self.result(self.reference, case))
            return Wrong(hint) if hint else None

        first = next(iter(self.tables.values()), None)
        self._alone(
            answer, next(self.public_cases()), complaint, first.small if first else list, []
        )

    def _call_at_once(self, answer: Handle, cases: list[Case]) -> list[Any]:
        """All of the results in one trip to the student's process, or Nones if that fails."""

        def running(number: Any) -> str:
            is_known = type(number) is int and 0 <= number < len(cases)
            return self.written(cases[number]) if is_known else ""

        with suppress(Wrong):
            student = require_callable(answer)._student
            results = student.call(running, call_on_each, [answer, self.in_place, cases], {})
            if isinstance(results, list) and len(results) == len(cases):
                return results
        return [None] * len(cases)

    def _call(self, answer: Handle, case: Case) -> Any:
        try:
            student, arguments = require_callable(answer)._student, [answer, self.in_place, case]
            return student.call(lambda _: self.written(case), returned_or_updated, arguments, {})
        except Wrong as wrong:
            wrong.case = wrong.case or self.written(case)
            raise

    def _alone(
        self,
        answer: Handle,
        case: Case,
        complaint: Callable[[Any, Case], Wrong | None],
        others: Callable[[], list[Case]],
        pairs: list[tuple[Any, Any]],
    ) -> None:
        """One case, for its own error and printing. A smaller one may then be shown instead."""

        def failure(case: Case) -> Wrong | None:
            try:
                yours = self._call(answer, case)
            except Raised as raised:
                return raised
            if wrong := complaint(yours, case):
                wrong.case, wrong.yours = self.written(case), yours
                wrong.expected, wrong.tolerance = self.expected(case), self.tolerance
                if draw := self.picture:
                    wrong.picture = lambda: draw(yours, *deepcopy(case))
            return wrong

        if not (wrong := failure(case)):
            return
        student = answer._student
        printed, wrong.others = student.printed, pairs
        named = None if isinstance(wrong, Raised) else self._named(answer, case, wrong.yours)
        student.printed = printed
        if student.explaining:
            wrong = investigate(self, answer, case, wrong, named, complaint, failure, others)
        wrong.hint = named[0] if named else wrong.hint
        raise wrong

    def _named(self, answer: Handle, failed: Case, yours: Any) -> tuple[str, Model] | None:
        """One wrong result fits many misconceptions, so a suspect must fit every case."""
        suspects = [(hint, m) for hint, m in self.mistakes if self.explains(m, failed, yours)]
        for case in self._telling if suspects else ():
            try:
                result = self._call(answer, case)
            except Wrong:
                continue
            if same(result, result):  # a NaN says nothing about which misconception it is
                suspects = [(hint, m) for hint, m in suspects if self.explains(m, case, result)]
            if not suspects:
                break
        return suspects[0] if suspects else None

    def _remark(self, student: Student) -> str:
        """A warning for a right answer that changes what it is given."""
        with suppress(Exception), quietly(), student.link.timed():
            student.seed = 0
            answer = student.value(self.name)
            for case in self.watched:
                for place in changed(case, drive(arguments_after, answer, case)):
                    if place not in self.may_change:
                        return (
                            f"Your function changes its argument {self.parameters[place]}. That "
                            "costs nothing here, but a copy is safer."
                        )
        return ""


def expect_function(
    answer: Handle,
    reference: Model,
    cases: Iterable[Case],
    hint: str = ANOTHER_RESULT,
    *,
    mistakes: Mapping[str, Model] | None = None,
    **options: Any,
) -> None:
    """Within a stage of your own, compare a function with a reference as `check.function` does."""
    exercise = FunctionExercise(require_callable(answer)._name, reference, **options)
    exercise.mistakes += (mistakes or {}).items()
    exercise.sources.append((listed := list(cases), None))
    exercise.compare(answer, listed, list(map(exercise.expected, listed)), hint)


def not_copied(parameter: str, call: str, after: Any) -> Wrong:
    """The failure of a right answer that changes an argument, where the task asks for a copy."""
    return Wrong(
        f"Your result is right, but you change the caller's `{parameter}`. Make a copy, and "
        "change that: `b = a` only gives one thing a second name.",
        case=call,
        witness=f"After the call, {parameter} is {brief(after, digits=4)}.",
    )


def returned_or_updated(function: Model, index: int | None, case: Case) -> Any:
    result = function(*case)
    return case[index] if result is None and index is not None else result


def call_on_each(function: Model, index: int | None, cases: list[Case]) -> list[Any]:
    results = []
    try:
        for case in cases:
            results.append(returned_or_updated(function, index, case))
    except KeyboardInterrupt as interrupt:
        vars(interrupt)["case_number"] = len(results)
        raise
    return results


def returns_only_sometimes(function: Model, cases: list[Case]) -> bool:
    return len({function(*case) is None for case in cases}) > 1


def arguments_after(function: Model, case: Case) -> Case:
    function(*case)
    return case
