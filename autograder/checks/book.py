"""The `check` that an assignment's test cells import: all of its exercises, by name."""

import os
import random
import sys
from collections.abc import Callable
from typing import Any

from autograder import SECRET_VARIABLE
from autograder.checks.contest import Contest
from autograder.checks.diagnosis.loops import hurried
from autograder.checks.exercise import (
    NAME_VARIABLE,
    PUBLIC,
    Commission,
    Exercise,
    Personal,
    Practice,
)
from autograder.checks.function import FunctionExercise
from autograder.checks.host import NOT_THEIRS
from autograder.checks.hunt import BugHunt
from autograder.checks.local import LocalLink
from autograder.checks.outcome import Outcome
from autograder.checks.posed import Statement, add_stages, drawing
from autograder.checks.proxy import Student
from autograder.questions import Question

UNFINISHED = ("wrong", "not started")
SMALL = 40  # characters


class Score(float):
    """The points that a check returns. Stock nbgrader reads the text, and a notebook shows HTML."""

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))  # whatever `%precision` says

    def _repr_html_(self) -> str:
        return "<span></span>"


class Checks:
    """Students get a record of the public cases, unless `open` hands them the code itself.

    `deterministic` says that no stage reads a clock, or remembers an earlier call. The grader then
    judges equal results once for the class.
    """

    def __init__(self, *, open: bool = False, deterministic: bool = False) -> None:
        self.open, self.deterministic = open, deterministic
        self.package = _package(sys._getframe(1).f_globals.get("__name__"))
        self.exercises: dict[str, Exercise] = {}

    def function(
        self, name: str, reference: Callable[..., Any], **options: Any
    ) -> FunctionExercise:
        """Add an exercise that compares the student's function `name` with a reference."""
        return self._add(FunctionExercise(name, reference, **options))

    def exercise(self, name: str, **options: Any) -> Exercise:
        """Add an exercise whose stages you write yourself."""
        return self._add(Exercise(name, **options))

    def paper(
        self,
        practice: str,
        personal: str,
        *,
        numbers: Any = None,
        draw: Callable[[random.Random], Any] | None = None,
        question: Question | None = None,
    ) -> Exercise:
        """Add a paper question twice over: on `numbers`, and on each student's own from `draw`.

        A `question` brings its own draw and stages, and `numbers` are then keywords for it.
        """
        if question and not draw:
            if not self.open:
                raise ValueError(f"{question.name} holds its answer, so needs Checks(open=True)")
            numbers = Statement(question.draw(practice, **numbers or {}))
            draw = drawing(question, personal)
        elif question or not draw:
            raise ValueError(f"{practice} needs either a `question` or a `draw`")
        shared = self._add(Practice(practice, numbers))
        if question:
            add_stages(shared)
        self._add(Personal(personal, shared.stages, draw))
        return shared

    def personal(
        self, name: str, *, draw: Callable[[random.Random], Any], **options: Any
    ) -> Exercise:
        """Add something to design or to repair, on each student's own numbers from `draw`."""
        return self._add(Commission(name, [], draw, **options))

    def bug_hunt(self, name: str, target: FunctionExercise, **options: Any) -> BugHunt:
        """Add an exercise in which the student writes tests that expose `target`'s mistakes."""
        return self._add(BugHunt(name, target, **options))

    def contest(self, name: str, play: Callable[..., Any], **options: Any) -> Contest:
        """Add an exercise that is scored on many trials, for marks and for a leaderboard."""
        return self._add(Contest(name, play, **options))

    def __call__(self, name: str, *, points: float = 1) -> float:
        """Check one exercise, show how it went, and return the points that it earns."""
        grading = os.environ.get("NBGRADER_EXECUTION") == "autograde"
        secret = os.environ.get(SECRET_VARIABLE, PUBLIC) if grading else None
        namespace, is_home = sys._getframe(1).f_globals, "NBGRADER_EXECUTION" not in os.environ
        early = hurried(self._named(name), namespace) if is_home else None
        outcome = early or self._mark(name, namespace, secret)
        _show(outcome)
        return Score(outcome.score(points))

    def numbers(self, name: str) -> Any:
        """The calling notebook's own numbers for a personal question, or the shared ones."""
        exercise = self.exercises[name]
        if isinstance(exercise, Practice):
            return exercise.numbers
        if not isinstance(exercise, Personal):
            raise ValueError(f"{name} is not a personal question")
        typed = sys._getframe(1).f_globals.get(NAME_VARIABLE)
        if typed in (None, ..., ""):
            print(f"Type your name into {NAME_VARIABLE} first: your numbers will change with it.")
        return exercise.numbers_for(typed)

    def pieces(self, *names: str) -> list[Any]:
        """For a finale: each of the student's answers that passes, or else the package's."""
        namespace = sys._getframe(1).f_globals
        borrowed = [n for n in names if self._mark(n, namespace, None, False).state in UNFINISHED]
        if borrowed and "NBGRADER_EXECUTION" in os.environ:
            raise RuntimeError(f"Nothing is lent during grading: {', '.join(borrowed)}")
        if lacking := [n for n in borrowed if self.exercises[n].stand_in is None]:
            raise RuntimeError(f"This cell needs your own {', '.join(lacking)}. Finish that first.")
        if borrowed:
            NOT_THEIRS.extend((name, self.exercises[name].stand_in) for name in borrowed)
            print(f"Taken from the course package until yours passes: {', '.join(borrowed)}")
        else:
            print(f"Running on your own {', '.join(names)}.")
        return [self.exercises[n].stand_in if n in borrowed else namespace[n] for n in names]

    def references(self) -> list[Any]:
        """The functions that give right answers."""
        return [e.stand_in for e in self.exercises.values() if callable(e.stand_in)]

    def _add[E: Exercise](self, exercise: E) -> E:
        if exercise.name in self.exercises:
            raise ValueError(f"there are two exercises called {exercise.name}")
        self.exercises[exercise.name] = exercise
        # A library's function can be a right answer, and Python shares small values.
        model = exercise.stand_in
        is_ours = callable(model) and _package(getattr(model, "__module__", "")) == self.package
        if is_ours or (not callable(model) and len(repr(model)) > SMALL):
            NOT_THEIRS.append((exercise.name, model))
        return exercise

    def _mark(
        self, name: str, namespace: dict[str, Any], secret: str | None, explain: bool = True
    ) -> Outcome:
        exercise = self._named(name)
        return exercise.mark(Student(LocalLink(namespace, exercise.seconds)), secret, explain)

    def _named(self, name: str) -> Exercise:
        if not isinstance(name, str) or name not in self.exercises:
            raise ValueError(
                f"`check` knows no exercise {name!r}. If you have a function of your own called "
                "`check`, rename it: each test cell takes that name for the course's."
            )
        return self.exercises[name]


def _package(module: str | None) -> str:
    return (module or "").partition(".")[0]


def _show(outcome: Outcome) -> None:
    from IPython.core.getipython import get_ipython
    from IPython.display import display

    if get_ipython():
        display({"text/plain": str(outcome), "text/html": outcome.html()}, raw=True)
    else:
        print(outcome)
