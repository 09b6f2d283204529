"""The check's end of the proxy. Nothing that comes back through it is trusted."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, Protocol

from autograder.checks import wire
from autograder.checks.host import MAX_PRINTED, Message
from autograder.checks.outcome import NotStarted, Raised, Wrong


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
        self.printed = ""
        self.raised: tuple[str, str] | None = None  # the last exception's kind and message
        self.name = ""  # as typed for a personal question, once that has been read

    def ask(self, do: str, *arguments: object) -> Any:
        encoded = wire.encode(list(arguments), self._refer)
        reply = self.link.ask({"do": do, "arguments": encoded, "forbidden": self.forbidden})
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
            case {"error": [str(kind), str(message), str(line)]}:
                self.raised = kind[:60], message[:300]
                raise Raised(kind[:60], message[:300], line[:200])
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
                return value
        raise NotStarted(f"Give `{name}` your answer and run its cell, then this one.")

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

    def __init__(self, student: Student, reference: Any) -> None:
        if type(reference["handle"]) is not int or not isinstance(reference["kind"], str):
            raise ValueError("not a handle")
        vars(self).update(_student=student, _number=reference["handle"], _kind=reference["kind"])

    def __call__(self, /, *args: object, **kwargs: object) -> Any:
        return self._student.ask("call", self, args, kwargs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # NumPy and others probe for these
            raise AttributeError(name)
        return self._student.ask("get", self, name)

    def __setattr__(self, name: str, value: object) -> None:
        self._student.ask("set", self, name, value)

    def __repr__(self) -> str:
        return f"<{self._kind[:60]}>"


def drive(driver: Callable[..., object], answer: Handle, *args: object) -> Any:
    """Run `driver(answer, *args)` beside the student's code, and copy back what it returns.

    This is the place for callbacks, worlds and long loops. The student's code can tamper with a
    driver, so have it return a trace of what happened and verify that. Never return a verdict.
    """
    return require_callable(answer)._student.ask("call", driver, [answer, *args], {})


def require_callable(answer: object) -> Handle:
    """The answer, if it is a function or class. Otherwise the stage fails with a hint."""
    if not isinstance(answer, Handle):
        raise Wrong("This name should be a function or class. Has a later cell reused the name?")
    return answer
