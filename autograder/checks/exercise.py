"""An exercise: its stages, and the one procedure that marks them wherever a check runs."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import lru_cache
from types import ModuleType
from typing import Any

import numpy as np

from autograder.checks.diagnosis.example import example
from autograder.checks.outcome import FRESH, NotStarted, Outcome, Raised, Wrong, located
from autograder.checks.proxy import Student, TooSlow
from autograder.checks.seeding import seed_from
from autograder.userfiles.spelling import normalise

PUBLIC = ""  # the secret of the cases that everybody sees
NAME_VARIABLE = "NAME"
NOBODY = ("", "sample student")  # as `normalise` gives them
TOO_SLOW = "Your code ran out of time. Look for a loop that never ends."
DEFERRED = "Some stages are checked only at grading, so this is not yet a mark:"
NO_NAME = f"You have not yet typed your own name into {NAME_VARIABLE}."
FORM_ONLY = "Only the form of this answer is checked here. Whether it is right is marked later."


@dataclass(frozen=True)
class Stage:
    title: str
    weight: float
    run: Callable[..., None]


@dataclass(frozen=True)
class Failure:
    stage: int
    wrong: Wrong
    printed: str = ""
    fault: str = ""


class Exercise:
    """Stages that are tried in order. Each one passed earns its weight's share of the points.

    A stage is called with the student's value for each name in `needs` (by default, the
    exercise's own name), and then a NumPy generator. If it draws from the generator, it is run
    again at grading on fresh cases. `forbid` lists functions, classes and modules that the answer
    may not call; the first stage is watched for them. `seconds` limits a check in the notebook.
    `errors` maps part of an exception's message to the hint for it.
    """

    def __init__(
        self,
        name: str,
        *,
        needs: Sequence[str] = (),
        forbid: Iterable[Any] = (),
        seconds: float = 10,
        stand_in: object = None,
        errors: Mapping[str, str] | None = None,
    ) -> None:
        self.errors = errors or {}
        self.name, self.seconds, self.stand_in = name, seconds, stand_in
        self.needs = list(needs) or [name]
        self.forbidden = [
            item.__name__
            if isinstance(item, ModuleType)
            else f"{item.__module__}.{item.__qualname__}"
            for item in forbid
        ]
        self.stages: list[Stage] = []
        self.deferred: list[str] = []  # the stages that run at grading only

    def stage[F: Callable[..., None]](self, title: str, weight: float = 1) -> Callable[[F], F]:
        """Decorates a function that raises `Wrong` if the answer fails. Give form weight 0."""

        def add(function: F) -> F:
            self.stages.append(Stage(title, weight, function))
            return function

        return add

    def defer(self, title: str, weight: float) -> None:
        """Stand in for a stage of sealed checks that could not be recorded."""
        self.stage(title, weight)(lambda *_: None)
        self.deferred.append(title)

    @property
    def is_marked_later(self) -> bool:
        return bool(self.deferred)

    def seed(self, secret: str, stage: int) -> int:
        return seed_from(secret, self.name, str(stage))

    def mark(self, student: Student, secret: str | None = None, explain: bool = True) -> Outcome:
        """Try the public cases and then, given the course's secret, fresh ones.

        Code that has met a fresh case may repeat it in anything that it returns, prints or raises.
        So an example is complete before the first of them. For code that may have met one already,
        turn `explain` off, and the outcome has none. The marks are the same.
        """
        student.explaining = explain
        failure, drawing = self._attempt(student, range(len(self.stages)), PUBLIC)
        outcome = self._outcome(failure, explain)
        if explain and outcome.state == "passed":
            outcome = replace(outcome, details=self._remark(student))
        student.explaining, student.withheld = False, outcome.state == "wrong" and not explain
        if secret and (fresh := self._attempt(student, drawing, secret)[0]):
            student.withheld = False
            hint = fresh.wrong.hint if failure else f"{fresh.wrong.hint} {FRESH}"
            return self._outcome(replace(fresh, wrong=Wrong(hint)), explain=False)
        return outcome

    def _remark(self, student: Student) -> str:
        """On a right answer."""
        return ""

    def _given(self, student: Student, rng: np.random.Generator) -> tuple[object, ...]:
        """What a stage gets after the answers."""
        return (rng,)

    def _attempt(
        self, student: Student, stages: Iterable[int], secret: str
    ) -> tuple[Failure | None, list[int]]:
        """The first failure, and which of the stages before it drew random cases."""
        drawing: list[int] = []
        index = 0
        try:
            with student.link.timed():
                for index in stages:
                    rng = np.random.default_rng(self.seed(secret, index))
                    untouched = rng.bit_generator.state
                    student.forbidden = []
                    student.seed = seed_from(secret, self.name, str(index), "student")
                    answers = [student.value(name) for name in self.needs]
                    student.forbidden = self.forbidden if index == 0 else []
                    self.stages[index].run(*answers, *self._given(student, rng))
                    if rng.bit_generator.state != untouched:
                        drawing.append(index)
        except Wrong as wrong:
            if isinstance(wrong, Raised):
                known = (hint for part, hint in self.errors.items() if part in wrong.message)
                wrong.hint = next(known, wrong.hint)
            return Failure(index, wrong, student.printed), drawing
        except TooSlow:
            slow = student.stopped(TOO_SLOW) if student.explaining else Wrong(TOO_SLOW)
            return Failure(index, slow), drawing
        except Exception as error:
            hint = "The check could not make sense of your answer. Is it in the form asked for?"
            return Failure(index, Wrong(hint), fault=located(error)[:300]), drawing
        return None, drawing

    def _outcome(self, failure: Failure | None, explain: bool = True) -> Outcome:
        """Without `explain`, it holds only what the check's author wrote."""
        count = len(self.stages)
        if failure is None and self.deferred:
            hint = f"{DEFERRED} {'; '.join(self.deferred)}."
            return Outcome(self.name, "form accepted", "nothing wrong so far", hint=hint)
        if failure is None:
            return Outcome(self.name, "passed", f"{count} of {count} stages", 1.0)
        wrong, passed = failure.wrong, failure.stage
        if isinstance(wrong, NotStarted) and passed == 0:
            return Outcome(self.name, "not started", "not started", hint=wrong.hint)
        weights = [stage.weight for stage in self.stages]
        details = example(wrong) if explain else []
        if explain and failure.printed.strip():
            details.append(f"your code printed: {failure.printed.strip()}")
        png, svg = wrong.drawn() if explain else ("", "")
        return Outcome(
            self.name,
            "wrong",
            f"{passed} of {count} stages (next: {self.stages[passed].title})",
            sum(weights[:passed]) / sum(weights),
            wrong.hint,
            "\n".join(details),
            png,
            failure.fault,
            svg=svg,
        )


class Practice(Exercise):
    """A paper question on numbers that everybody shares. Stages get them as last argument."""

    def __init__(self, name: str, numbers: object) -> None:
        super().__init__(name)
        self.numbers = numbers

    def _given(self, student: Student, rng: np.random.Generator) -> tuple[object, ...]:
        return (self.numbers,)


class Personal(Exercise):
    """The same question on numbers drawn from the student's name, marked only at grading."""

    def __init__(
        self, name: str, stages: list[Stage], draw: Callable[[random.Random], Any], **options: Any
    ) -> None:
        super().__init__(name, **options)
        self.stages, self.draw = stages, draw
        self._drawn = lru_cache(maxsize=1)(self.numbers_for)  # for all of one student's stages

    @property
    def is_marked_later(self) -> bool:
        return True

    def numbers_for(self, name: object) -> Any:
        # Not NumPy's generator, whose draws may differ between the student's version and ours.
        return self.draw(random.Random(seed_from(_typed_name(name), self.draw.__name__)))

    def mark(self, student: Student, secret: str | None = None, explain: bool = True) -> Outcome:
        at_home = secret is None
        stages = [i for i, stage in enumerate(self.stages) if not (at_home and stage.weight)]
        failure, _ = self._attempt(student, stages, PUBLIC)
        if failure and self.stages[failure.stage].weight:  # keep the answer for a resubmission
            explain = False
        elif failure and not isinstance(failure.wrong, NotStarted):
            student.withheld = not explain
        if at_home and not failure:
            hint = "This answer is checked only at grading." if self.deferred else FORM_ONLY
            hint += f" {NO_NAME}" * (student.name in NOBODY)
            return Outcome(self.name, "form accepted", "form accepted", hint=hint)
        return _signed(self._outcome(failure, explain), student)

    def _given(self, student: Student, rng: np.random.Generator) -> tuple[object, ...]:
        with suppress(NotStarted):
            student.name = student.name or _typed_name(student.value(NAME_VARIABLE))
        return (deepcopy(self._drawn(student.name)),)  # a stage may use them up


class Commission(Personal):
    """Work to a student's own specification, with full feedback at home.

    A stage is called with the answer, the student's numbers, and a NumPy generator.
    """

    @property
    def is_marked_later(self) -> bool:
        return False

    def mark(self, student: Student, secret: str | None = None, explain: bool = True) -> Outcome:
        outcome = _signed(Exercise.mark(self, student, secret, explain), student)
        if secret is None and outcome.state == "passed" and student.name in NOBODY:
            return replace(outcome, hint=NO_NAME)
        return outcome

    def _given(self, student: Student, rng: np.random.Generator) -> tuple[object, ...]:
        return *super()._given(student, rng), rng


def _signed(outcome: Outcome, student: Student) -> Outcome:
    return outcome if outcome.state == "not started" else replace(outcome, name=student.name)


def _typed_name(name: object) -> str:
    return normalise(str(name)[:200]) if isinstance(name, str | int) else ""
