"""Looks further into a function's failure on a public case, by calling it on others."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from autograder.checks.compare import form_hint, same, shape_of
from autograder.checks.diagnosis.difference import pattern
from autograder.checks.diagnosis.parts import at, listed, parts, subscript
from autograder.checks.diagnosis.scene import sketch
from autograder.checks.diagnosis.shrink import shrink
from autograder.checks.diagnosis.small import LARGE, Case, quietly, size
from autograder.checks.diagnosis.steps import MAX_STEPS, OutOfSteps, bounded
from autograder.checks.diagnosis.working import Working, twins
from autograder.checks.outcome import Raised, Wrong, brief, typed
from autograder.checks.proxy import Handle, drive

if TYPE_CHECKING:
    from autograder.checks.function import FunctionExercise, Model

MAX_TRIALS = 200
MAX_WITNESSES = 8  # other cases, on which to tell a rule from a coincidence
MAX_SECONDS = 2  # a backstop: steps do not count a sleep, or the time inside NumPy
PLAIN = (int, float, str, set, list, tuple, dict, np.ndarray, np.generic, type(None))
READABLE = 24  # characters of arguments: a case that is as short as this is shown as it is


def investigate(
    task: FunctionExercise,
    answer: Handle,
    case: Case,
    wrong: Wrong,
    named: tuple[str, Model] | None,
    complaint: Callable[[Any, Case], Wrong | None],
    failure: Callable[[Case], Wrong | None],
    others: Callable[[], list[Case]],
) -> Wrong:
    """The same failure on the smallest case that can be found, with what else was noticed."""
    student, inquiry = answer._student, Inquiry(answer, task.in_place)
    printed, raised = student.printed, student.raised

    def fails_alike(other: Case) -> bool:
        found = inquiry.trial(other)
        if isinstance(wrong, Raised):
            return found.get("error") == gist(wrong.kind, wrong.message)
        if "value" not in found:
            return False
        yours = found["value"]
        if not (objection := complaint(yours, other)):
            return False
        if named:
            return task.explains(named[1], other, yours)
        is_misshapen = _is_misshapen(yours, task.expected(other))
        return objection.hint == wrong.hint and is_misshapen == was_misshapen

    # A judge or a mistake may not cope with a new case, and that is no fault of the check's.
    with suppress(Exception), quietly():
        was_misshapen = _is_misshapen(wrong.yours, wrong.expected)
        best = case
        if (limit := size(case)) > READABLE:
            smaller = sorted((c for c in others() if size(c) < min(0.8 * limit, LARGE)), key=size)
            best = next(filter(fails_alike, smaller), case)
            best = shrink(best, task.allows, fails_alike) if task.valid else best
        if best is not case and (shown := failure(best)) and type(shown) is type(wrong):
            shown.hint, shown.others, printed = wrong.hint, wrong.others, student.printed
            if isinstance(shown, Raised) and isinstance(wrong, Raised):
                shown.message = wrong.message  # which the check's `errors` are looked for in
            wrong, case = shown, best
        inquiry = Inquiry(answer, task.in_place)
        seen = inquiry.trial(case, watch=True)
        wrong.notes += _changes(task, case, seen)
        if not isinstance(wrong, Raised):
            wrong.notes += _shared(wrong, seen)
            wrong.notes += _habits(task, case, wrong, inquiry, complaint, others)
            working = [] if named else [" ".join(str(seen.get("working", ""))[:300].split())]
            wrong.notes += [*_observations(task, case, wrong, seen), *working]
    student.printed, student.raised = printed, raised
    return wrong


def _changes(task: FunctionExercise, case: Case, seen: Any) -> list[str]:
    return [
        f"Your function changed its argument {task.parameters[place]}, to "
        f"{brief(seen['after'][place], 50, 4)}."
        for place in changed(case, seen.get("after"))
        if place not in task.may_change
    ]


def _shared(wrong: Wrong, seen: Any) -> list[str]:
    """One list in two places of the result, where the right result has two that differ."""
    for first, second in seen.get("twins", ()):
        with suppress(LookupError, TypeError):
            if not same(at(wrong.expected, first), at(wrong.expected, second)):
                places = f"{subscript(first)} and {subscript(second)}"
                return [f"Your items {places} are one object, not two. Make each separately."]
    return []


def _habits(
    task: FunctionExercise,
    case: Case,
    wrong: Wrong,
    inquiry: Inquiry,
    complaint: Callable[[Any, Case], Wrong | None],
    others: Callable[[], list[Case]],
) -> list[str]:
    """What holds of this result, and of those on other cases, so that it is no coincidence."""

    def echoes(place: int) -> Callable[[Any, Case], bool]:
        return lambda yours, case: bool(shape_of(case[place])) and same(yours, case[place], 0)

    def is_reversed(yours: Any, case: Case) -> bool:
        return isinstance(items := listed(yours), list) and not complaint(items[::-1], case)

    rules = {
        f"Yours is just the argument {name}, here and on other cases.": echoes(place)
        for place, name in enumerate(task.parameters[: len(case)])
    }
    if task.judge:  # a difference from the one right result says so already
        rules["Yours would be right in reverse order, here and on other cases."] = is_reversed
    rules = {words: rule for words, rule in rules.items() if rule(wrong.yours, case)}
    witnesses = list(islice(others(), MAX_WITNESSES)) if rules else []
    for other in witnesses:
        yours = inquiry.trial(other).get("value")
        rules = {words: rule for words, rule in rules.items() if rule(yours, other)}
    return list(rules)[:1] if len(witnesses) > 2 else []


def _observations(task: FunctionExercise, case: Case, wrong: Wrong, seen: Any) -> list[str]:
    names, notes = task.parameters, []
    for place, argument in enumerate(case):
        is_table = bool(shape_of(argument)) and np.size(argument) > 1
        if is_table and place == task.in_place and np.any(argument):
            if not (form_hint(wrong.yours, argument) or form_hint(wrong.expected, argument)):
                steps = np.subtract(wrong.yours, argument), np.subtract(wrong.expected, argument)
                rule = pattern([steps], task.tolerance, is_doubtful=True)
                notes += [f"Here, your change to {names[place]} {rule}."] * bool(rule)
        elif is_callback(argument) and "calls" in seen:
            count, given = seen["calls"].get(place, (0, ""))
            times = "once:" if count == 1 else f"{int(count)} times. The last call is"
            called = f"You call {names[place]} {times} {names[place]}({given!s:.60})."
            notes.append(called if count else f"You never call {names[place]}.")
    return notes


def _is_misshapen(yours: Any, expected: Any) -> bool:
    return expected is not ... and bool(form_hint(yours, expected))


class Inquiry:
    """Trials of one answer, within one allowance. Once that is spent, they find nothing."""

    def __init__(self, answer: Handle, in_place: int | None) -> None:
        self.answer, self.in_place = answer, in_place
        self.left, self.deadline = MAX_TRIALS, time.monotonic() + MAX_SECONDS

    def trial(self, case: Case, watch: bool = False) -> dict[str, Any]:
        """Has `value` or `error`; with `watch`, also `after`, `calls`, `twins` and `working`."""
        self.left -= 1
        if self.left < 0 or time.monotonic() > self.deadline:
            return {}
        with suppress(Wrong):
            found = drive(tried, self.answer, self.in_place, case, watch)
            if isinstance(found, dict) and found:
                return found
        self.left -= MAX_TRIALS // 3
        return {}


def tried(function: Callable[..., Any], index: int | None, case: Case, watch: bool) -> Any:
    """The driver."""
    calls: dict[int, tuple[int, str]] = {}  # by argument: how many, and what the last was given

    def spy(place: int) -> Callable[..., Any]:
        def callback(*args: Any, **kwargs: Any) -> Any:
            given = ", ".join(sketch(value) or "…" for value in [*args, *kwargs.values()])
            calls[place] = calls.get(place, (0, ""))[0] + 1, given
            return case[place](*args, **kwargs)

        return callback

    given = [spy(i) if watch and is_callback(v) else v for i, v in enumerate(case)]
    working = Working(function) if watch else None
    try:
        result = bounded(function, *given, steps=MAX_STEPS * (1 + 3 * watch), watch=working)
        found = {"value": case[index] if result is None and index is not None else result}
    except OutOfSteps:
        return {}
    except Exception as error:
        found = {"error": gist(type(error).__name__, str(error))}
    if not working:
        return found
    shared = twins(found.get("value"))
    return found | {"after": case, "calls": calls, "twins": shared, "working": working.report}


def is_callback(argument: object) -> bool:
    return callable(argument) and not isinstance(argument, type)


def gist(kind: str, message: str) -> str:
    """An error without its numbers, which differ from case to case."""
    return kind + re.sub(r"[\W\d]", "", message[:300])[:25]


def changed(before: Case, after: Any) -> list[int]:
    """The places of the arguments that are no longer what they were. Only plain data can tell."""
    if not isinstance(after, list | tuple) or len(after) != len(before):
        return []
    return [
        place
        for place, (old, new) in enumerate(zip(before, after, strict=True))
        if _is_plain(old) and not same(new, old, 1e-9) and typed(new) != typed(old)
    ]


def _is_plain(value: Any) -> bool:
    return all(isinstance(v, PLAIN) for _, v in parts(value))
