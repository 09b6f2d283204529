"""The check's end of the proxy. Nothing that comes back through it is trusted."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import partial
from typing import Any, Protocol

from autograder.checks import wire
from autograder.checks.host import MAX_PRINTED, Message
from autograder.checks.outcome import NotStarted, Raised, Wrong, brief


class TooSlow(Exception):
    """The student's code was interrupted at the time limit."""


class Link(Protocol):
    """The way to a `Host`, in this process or in another."""

    def ask(self, request: Message) -> Message: ...

    def timed(self) -> AbstractContextManager[None]:
        """Inside, `TooSlow` is raised once the student's code has used up its time."""


class Student:
    """A student's notebook, as a check sees it. `pack` carries code that it cannot import."""

    def __init__(self, link: Link, pack: Callable[[Any], str] | None = None) -> None:
        self.link, self.pack = link, pack
        self.forbidden: list[str] = []
        self.seed: int | None = None  # goes with the next request, and ends all earlier handles
        self.printed = ""
        self.raised: tuple[str, str] | None = None  # the last exception's kind and message
        self.name = ""  # as typed for a personal question, once that has been read
        self.explaining = False  # whether a failure would be shown, and so is worth looking into
        self.withheld = False  # whether there is a failure on a public case that was not explained
        # Writes the call that is under way, given which of a driver's cases it has reached.
        self.doing: Callable[[Any], str] = _unknown

    def ask(self, do: str, *arguments: object) -> Any:
        encoded = wire.encode(list(arguments), self._refer)
        request = {"do": do, "arguments": encoded, "forbidden": self.forbidden, "seed": self.seed}
        self.seed = None
        reply = self.link.ask(request)
        self.printed = str(reply.get("printed", ""))[:MAX_PRINTED]
        match reply:
            case {"used": [str(name)]}:
                raise Wrong(
                    "Write this one yourself: your code hands the work to the course package.",
                    case=f"it calls {name[:100]}",
                )
            case {"borrowed": True}:
                raise Wrong("Write this one yourself: that is the course package's own answer.")
            case {"error": ["NotImplementedError", _, _]}:
                raise NotStarted
            case {"error": [str(kind), str(message), list(scene)]}:
                self.raised = kind[:60], message[:300]
                raised = Raised(kind[:60], message[:300], _lines(scene))
                raised.case = self.doing(None)
                raise raised
            case {"too_big": str(reason)}:
                raise Wrong("Your answer is far larger than expected.", case=reason[:100])
        try:
            return wire.decode(reply["value"], lambda reference: Handle(self, reference))
        except (ValueError, TypeError, KeyError) as error:
            raise Wrong("Your answer could not be read as numbers, text or lists.") from error

    def value(self, name: str) -> Any:
        """What the notebook calls `name`."""
        match self.ask("lookup", name):
            case [value]:
                if isinstance(value, Handle):
                    vars(value)["_name"] = name
                return value
        raise NotStarted(
            f"`{name}` has no value yet. Run the cell that imports it or holds your answer, "
            "and then this one."
        )

    def call(self, doing: Callable[[Any], str], function: object, args: object, kwargs: Any) -> Any:
        """`doing` stays set if the call is interrupted."""
        self.doing = doing
        try:
            result = self.ask("call", function, args, kwargs)
        except Wrong:
            self.doing = _unknown
            raise
        self.doing = _unknown
        return result

    def stopped(self, hint: str) -> Wrong:
        """After `TooSlow`: the case and the line that were running."""
        wrong = Wrong(hint)
        with suppress(Wrong, TooSlow), self.link.timed():
            match self.ask("stopped"):
                case [number, list(scene)]:
                    wrong.case, wrong.notes = self.doing(number), _lines(scene)
        return wrong

    def _refer(self, value: Any) -> Any:
        if isinstance(value, Handle):
            return {"handle": value._number}
        if isinstance(value, partial):
            return {"partial": wire.encode([value.func, value.args, value.keywords], self._refer)}
        name, module = getattr(value, "__qualname__", "<"), getattr(value, "__module__", None)
        if "<" in name:
            raise TypeError(
                f"cannot send {value!r}: send plain data, or a function or class that is defined "
                "at the top level of a module"
            )
        if self.pack and module and getattr(sys.modules.get(module), name, None) is not value:
            return {"packed": self.pack(value)}
        return {"function": [module or "numpy", name]}


class Handle:
    """One of the student's objects. Call it, read its attributes or set them, as usual."""

    _student: Student
    _number: int
    _kind: str
    _name = ""  # what the check asked for, to get it

    def __init__(self, student: Student, reference: Any) -> None:
        if type(reference["handle"]) is not int or not isinstance(reference["kind"], str):
            raise ValueError("not a handle")
        vars(self).update(_student=student, _number=reference["handle"], _kind=reference["kind"])

    def __call__(self, /, *args: object, **kwargs: object) -> Any:
        def written(_: object) -> str:
            given = [*map(brief, args), *(f"{k}={brief(v)}" for k, v in kwargs.items())]
            return f"{self._name or 'a call'}({', '.join(given)})"

        return self._student.call(written, self, args, kwargs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # NumPy and others probe for these
            raise AttributeError(name)
        if isinstance(value := self._student.ask("get", self, name), Handle):
            vars(value)["_name"] = name
        return value

    def __setattr__(self, name: str, value: object) -> None:
        self._student.ask("set", self, name, value)

    def __repr__(self) -> str:
        return f"<{self._kind[:60]}>"


def drive(driver: Callable[..., object], answer: Handle, *args: object, case: str = "") -> Any:
    """Run `driver(answer, *args)` beside the student's code, and copy back what it returns.

    This is the place for callbacks, worlds and long loops. The student's code can tamper with a
    driver, so have it return a trace of what happened and verify that. Never return a verdict.
    `case` is shown if the code raises an error, or runs out of time.
    """
    return require_callable(answer)._student.call(lambda _: case, driver, [answer, *args], {})


def shown_as(text: str, function: Callable[..., Any], /, *args: object, **kwargs: object) -> Any:
    """A `functools.partial` to pass as an argument, which an example shows as `text`."""
    bound = partial(function, *args, **kwargs)
    vars(bound)["__name__"] = text
    return bound


def require_callable(answer: object) -> Handle:
    """The answer, if it is a function or class. Otherwise the stage fails with a hint."""
    if not isinstance(answer, Handle):
        raise Wrong("This name should be a function or class. Has a later cell reused the name?")
    return answer


def _unknown(_: object) -> str:
    return ""


def _lines(scene: list[Any]) -> list[str]:
    return [" ".join(line[:200].split()) for line in scene[:2] if isinstance(line, str)]
