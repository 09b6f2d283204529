"""Catch the bug: the student writes tests, and earns marks for the mistakes that they expose.

Tests are plain data, and the functions run here. So the student's code never meets the function
under test, and cannot ask which one it is.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from autograder.checks.compare import same
from autograder.checks.diagnosis.difference import outline
from autograder.checks.diagnosis.parts import leaves, listed
from autograder.checks.diagnosis.small import quietly
from autograder.checks.diagnosis.steps import MAX_STEPS, OutOfSteps, bounded
from autograder.checks.exercise import PUBLIC, Exercise, Failure
from autograder.checks.function import Case, FunctionExercise, Model
from autograder.checks.outcome import Outcome, Wrong, brief, typed

INVALID = "One of your tests has an input that the task does not allow."
UNFAIR = "The right code fails one of your tests."
AGAIN = "Work out that result again from the task, one step at a time."
ESCAPED = "The right code passes your tests, but so does some code with a bug."


@dataclass(frozen=True)
class Rules:
    """All that a student may know of a hunt, so that sealed checks can hold it."""

    parameters: list[str]  # those that a test gives
    own: list[Case]  # the check's cases, which show the types and sizes
    results: bool  # whether a test ends in its expected result
    most: int  # tests
    size: int  # values in one test's input


class Escaped(Wrong):
    def __init__(self, caught: int, clue: str) -> None:
        super().__init__(ESCAPED, case=f"The author of one that got past would be told:\n{clue}")
        self.caught = caught


class Hunt(Exercise):
    """Has the stage that reads the tests, which needs neither the reference nor the mistakes."""

    rules: Rules

    def __init__(self, name: str, valid: Callable[..., Any] | None) -> None:
        super().__init__(name)
        self.valid = valid
        self.stage("a few valid tests of your own", weight=0)(self._is_readable)

    def _is_readable(self, tests: Any, _: object) -> None:
        self.read(tests)

    def read(self, tests: Any) -> list[tuple[Case, Any]]:
        """Each test's input, in the types that the function takes, and its expected result."""
        rules, read = self.rules, []
        names = [*rules.parameters, *["expected"] * rules.results]
        form = f"Give a list of tests, each of the form `({', '.join(names)})`."
        if not isinstance(tests := listed(tests), list) or not tests:
            raise Wrong(form, yours=tests)
        tests = [tuple(tests)] if self._is_one_test(tests, len(names)) else tests
        if len(tests) > rules.most:
            raise Wrong(f"Give at most {rules.most} tests. Aim each at a bug.")
        for number, test in enumerate(tests, 1):
            is_bare = len(names) == 1 and not (isinstance(test, tuple) and len(test) == 1)
            items, shown = [test] if is_bare else listed(test), f"test {number}: {brief(test)}"
            if not isinstance(items, list) or len(items) != len(names):
                raise Wrong(form, case=shown)
            try:
                case = self._input(items[: len(rules.parameters)])
            except Wrong as wrong:
                wrong.case = shown
                raise
            read.append((case, items[-1] if rules.results else ...))
        return read

    @cached_property
    def _largest(self) -> float:
        numbers = (abs(n) for _, n in leaves(self.rules.own) if isinstance(n, int | float))
        return max(100, 10 * max(numbers, default=0))

    def _is_one_test(self, items: list[Any], length: int) -> bool:
        """Whether these are the parts of a lone test, which has no list round it."""
        are_tests = all(isinstance(v := listed(item), list) and len(v) == length for item in items)
        if length == 1 or len(items) != length or are_tests:
            return False
        with suppress(TypeError, ValueError):
            conformed(items[0], [own[0] for own in self.rules.own])
            return True
        return False

    def _input(self, values: list[Any]) -> Case:
        rules, largest = self.rules, self._largest
        given = [value for _, value in leaves(values)]
        count = sum(len(v) if isinstance(v, str | set | frozenset) else 1 for v in given)
        if max(count, typed(values).count("[") // 3) > rules.size:  # empty lists count too
            raise Wrong(f"Keep each test small: at most {rules.size} values in its input.")
        if not all(abs(n) <= largest for n in given if isinstance(n, int | float)):
            raise Wrong(f"Keep the numbers in your tests from −{largest:g} to {largest:g}.")
        case: list[Any] = []
        for place, (name, value) in enumerate(zip(rules.parameters, values, strict=True)):
            try:
                case.append(conformed(value, [own[place] for own in rules.own]))
            except TypeError, ValueError:
                like = f"{name} should be something like {brief(rules.own[0][place], 50)}"
                raise Wrong(INVALID, witness=like) from None
        with suppress(Exception), quietly():
            if not self.valid or self.valid(*self.complete(tuple(case))):
                return tuple(case)
        raise Wrong(INVALID, witness=" ".join((inspect.getdoc(self.valid) or "").split()))

    def complete(self, case: Case) -> Case:
        """All of the function's arguments."""
        return case


class BugHunt(Hunt):
    """Each bug that a test exposes earns an equal share, if the reference passes every test.

    `bugs` picks among the target's mistakes by parts of their hints, or maps hints to new ones.
    `given` has the arguments that a test leaves out, such as a callback.
    `explain(claimed, *case)` says what is wrong with an expected result, in place of a guess.
    """

    def __init__(
        self,
        name: str,
        target: FunctionExercise,
        *,
        bugs: Sequence[str] | Mapping[str, Model] = (),
        most: int | None = None,
        size: int = 40,
        results: bool = True,
        given: Mapping[str, Any] | None = None,
        explain: Callable[..., str] | None = None,
        tolerance: float = 1e-3,
    ) -> None:
        super().__init__(name, target.valid)
        self.target, self.given, self.tolerance = target, dict(given or {}), tolerance
        self.bugs, self.explain = _chosen(target, bugs), explain
        self.limits = results and not target.judge, most or len(self.bugs), size
        if not (target.valid and target.tables and self.bugs):
            raise ValueError(f"{name} needs {target.name} to have `valid`, cases and mistakes")
        if unknown := self.given.keys() - target.parameters:
            raise ValueError(f"{target.name} has no parameter {min(unknown)}")
        self.stage("the right code passes them", weight=0)(self._is_fair)
        self.stage("they catch every bug")(self._catches)

    @cached_property
    def rules(self) -> Rules:  # type: ignore[override]
        target = self.target
        cases = list(target.public_cases())
        for index, table in target.tables.items():
            cases += table.prepared(target.seed(PUBLIC, index))[0]
        cases = [case for case in cases if len(case) == len(cases[0])]
        places = [i for i in range(len(cases[0])) if target.parameters[i] not in self.given]
        own = [tuple(case[i] for i in places) for case in cases]
        if any(callable(value) for _, value in leaves(own)):
            raise ValueError(f"a test cannot hold a function, so {self.name} needs `given`")
        return Rules([target.parameters[i] for i in places], own, *self.limits)

    def complete(self, case: Case) -> Case:
        values = dict(zip(self.rules.parameters, case, strict=True)) | self.given
        return tuple(values[name] for name in self.target.parameters if name in values)

    def caught(self, cases: Sequence[Case]) -> list[str]:
        """The hints of the bugs that these cases expose. One hint may have several models."""
        with quietly():
            return [
                hint
                for hint, models in self.bugs.items()
                if all(any(self._exposes(case, model) for case in cases) for model in models)
            ]

    def by_chance(self, trials: int = 30) -> float:
        """For the author: the mean credit of tests that are drawn at random, without thought."""
        rng, draws = np.random.default_rng(1), [d for _, d in self.target.sources if d]
        suites = (
            [draws[i](rng) for i in rng.integers(len(draws), size=self.rules.most)]
            for _ in range(trials)
        )
        return sum(len(self.caught(suite)) for suite in suites) / (trials * len(self.bugs))

    def _exposes(self, case: Case, model: Model) -> bool:
        target = self.target
        try:
            result = bounded(target.result, model, case, steps=20 * MAX_STEPS)
        except Exception, OutOfSteps:  # any test fails on code that crashes or hangs
            return True
        if target.judge:
            return bool(target.complaint(result, ..., case, ""))
        return not same(result, target.expected(case), self.tolerance)

    def _is_fair(self, tests: Any, _: object) -> None:
        """Of several wrong results, shows the first that a known mistake explains."""
        unexplained = []
        for number, (case, claimed) in enumerate(self.read(tests), 1):
            whole = self.complete(case)
            shown = f"test {number}: {self.target.written(whole)}"
            if not self.target.allows(whole):
                raise Wrong(INVALID, case=shown, witness="The right code has no result for it.")
            right = self.target.expected(whole)
            if claimed is ... or same(claimed, right, self.tolerance):
                continue
            why = self._misconception(whole, claimed)
            witness = outline(claimed, right, self.tolerance)
            wrong = Wrong(f"{UNFAIR} {why or AGAIN}", case=shown, yours=claimed, witness=witness)
            if why:
                raise wrong
            unexplained.append(wrong)
        if unexplained:
            raise unexplained[0]

    def _misconception(self, case: Case, claimed: Any) -> str:
        """Of the mistakes that give this result, the one that is least often wrong by chance."""
        if self.explain:
            return self.explain(claimed, *case)
        target = self.target

        def gives(model: Model, case: Case, result: Any) -> bool:
            with suppress(Exception, OutOfSteps), quietly():
                return same(bounded(target.result, model, case), result, self.tolerance)
            return False

        def agreement(suspect: tuple[str, Model]) -> int:
            return sum(gives(suspect[1], c, target.expected(c)) for c in target.public_cases())

        bugs = [(hint, model) for hint, models in self.bugs.items() for model in models]
        for known in (target.mistakes, bugs):  # a bug is chosen for being rare
            if suspects := [(hint, model) for hint, model in known if gives(model, case, claimed)]:
                return f"One mistake that gives your result: {max(suspects, key=agreement)[0]}"
        return ""

    def _catches(self, tests: Any, _: object) -> None:
        caught = self.caught([self.complete(case) for case, _ in self.read(tests)])
        if escaped := [hint for hint in self.bugs if hint not in caught]:
            raise Escaped(len(caught), escaped[0])

    def _outcome(self, failure: Failure | None, explain: bool = True) -> Outcome:
        outcome, count = super()._outcome(failure, explain), len(self.bugs)
        if failure and not isinstance(failure.wrong, Escaped):
            return outcome
        caught = failure.wrong.caught if failure else count  # type: ignore[attr-defined]
        return replace(outcome, progress=f"{caught} of {count} bugs caught", credit=caught / count)


def conformed(value: Any, likes: list[Any]) -> Any:
    """A typed value in the types of `likes`, its fellows in the check's own cases, or an error."""
    value = listed(value)

    def of(kind: Any) -> list[Any]:
        return [like for like in likes if isinstance(like, kind)]

    if isinstance(value, list) and (arrays := of(np.ndarray)):
        numbers = [like.dtype.type(0).item() for like in arrays]
        for _, leaf in leaves(value):
            conformed(leaf, numbers)
        array = np.array(value, np.result_type(*(like.dtype for like in arrays)))
        if not value:
            return array.reshape(0, *arrays[0].shape[1:])
        if array.ndim in {like.ndim for like in arrays}:
            return array
    elif isinstance(value, list):
        if {len(like) for like in of(tuple)} == {len(value)}:  # a record, such as a gene
            return tuple(conformed(v, [like[i] for like in of(tuple)]) for i, v in enumerate(value))
        if sequences := of(list) or (of(tuple) * (len({len(like) for like in of(tuple)}) > 1)):
            items = [item for like in sequences for item in like]
            return (list if of(list) else tuple)(conformed(item, items) for item in value)
    elif isinstance(value, dict) and (dicts := of(dict)):
        keys, items = [k for d in dicts for k in d], [v for d in dicts for v in d.values()]
        return {conformed(k, keys): conformed(v, items) for k, v in value.items()}
    elif isinstance(value, int | float):
        kinds = {type(listed(like)) for like in likes}
        if float in kinds:
            return value if int in kinds else float(value)
        if int in kinds and value == int(value):
            return int(value)
        if bool in kinds and value in (0, 1):
            return bool(value)
    elif isinstance(value, str | set | None) and of(type(value)):
        return value
    raise TypeError


def _chosen(
    target: FunctionExercise, bugs: Sequence[str] | Mapping[str, Model]
) -> dict[str, list[Model]]:
    if isinstance(bugs, Mapping):
        return {hint: [model] for hint, model in bugs.items()}
    named: dict[str, list[Model]] = {}
    for hint, model in target.mistakes:
        named.setdefault(hint, []).append(model)
    chosen = {}
    for part in [bugs] if isinstance(bugs, str) else bugs:
        if len(hints := [hint for hint in named if part in hint]) != 1:
            raise ValueError(f"{len(hints)} of the mistakes of {target.name} say {part!r}")
        chosen[hints[0]] = named[hints[0]]
    return chosen or named
