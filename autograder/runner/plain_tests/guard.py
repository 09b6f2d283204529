"""Runs the instructor's cells among the student's objects, with the usual tricks undone.

This is hardening, not a boundary: a plain test shares a process with the student's code.
"""

import builtins
import inspect
import marshal
import numbers
import sys
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from itertools import compress
from operator import is_not
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from autograder.checks.host import Message
from autograder.runner.plain_tests.harden import GUARD, RESULT, TRUSTED, Hardener
from autograder.runner.plain_tests.liars import LieDetector
from autograder.runner.shell import Shell

WATCHED = (
    "builtins",
    "math",
    "cmath",
    "operator",
    "numpy",
    "pandas",
    "unittest",
    "json",
    "marshal",
)
WATCHED_WITHIN = (
    *("numpy.testing", "numpy.linalg", "pandas.testing", "pandas._testing", "torch.testing"),
    *("unittest.case", "nose.tools", "pytest", "_pytest.python_api"),
)
SHELL_HOOKS = ("ast_transformers", "input_transformers_post", "input_transformers_cleanup")
_set, _map = setattr, map  # bound now, before anything can patch them


class Trusted(dict[str, object]):
    """What names meant to the instructor, whatever the student has bound to them since."""

    def __init__(self, notebook: dict[str, Any]) -> None:
        super().__init__(vars(builtins))
        self.notebook = notebook

    def __missing__(self, name: str) -> object:
        if name not in self.notebook:
            raise NameError(f"name {name!r} is not defined")
        return self.notebook[name]


class Wildcard:
    __hash__ = None  # type: ignore[assignment]

    def __eq__(self, other: object) -> bool:
        return True

    def __repr__(self) -> str:
        return "<ANY>"


class Guard:
    def __init__(self, shell: Shell) -> None:
        self.shell, self.namespace = shell, shell.user_ns
        self.trusted = Trusted(self.namespace)
        self.seen: dict[str, object] = {}  # the notebook's value for each trusted name
        self.modules = {
            name: module
            for name, module in sys.modules.items()
            if name in WATCHED or name.startswith(WATCHED_WITHIN)
        }
        owners: list[Any] = list(self.modules.values())
        if "unittest" in sys.modules:
            owners.append(sys.modules["unittest"].TestCase)
        self.originals = [(owner, vars(owner), _functions_of(owner)) for owner in owners]
        functions = (f for *_, kept in self.originals for f in kept.values())
        self.code = [(f, f.__code__) for f in functions if type(f) is FunctionType]
        self.hooks = {name: list(getattr(shell, name)) for name in SHELL_HOOKS}
        self.ipythons = dict(self.namespace)  # it has an `open` of its own
        self.overruled: set[str] = set()
        self.recursion_limit = sys.getrecursionlimit()

    def restore(self) -> None:
        """Put back every function of the builtins and the testing libraries."""
        undone = []
        for owner, members, kept in self.originals:
            for name in _replaced(members, kept):
                _set(owner, name, kept[name])
                undone.append(f"`{owner.__name__}.{name}`")
        for function, code in self.code:
            if function.__code__ is not code:
                function.__code__ = code
        for name in undone:
            self._overruled(name)
        sys.modules.update(self.modules)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), self.recursion_limit))

    def supplied(self, source: str, trusted: list[str]) -> BaseException | None:
        """Run a cell of the instructor's that is not a test."""
        hardener = Hardener(frozenset(trusted), judging=False)
        self._prepare(trusted)
        self.shell.ast_transformers.append(hardener)
        try:
            error = self.shell.run(source)
        finally:
            with suppress(ValueError):  # IPython drops a transformer that fails
                self.shell.ast_transformers.remove(hardener)
        self.adopt("")
        # What the instructor's own cells change is the new normal.
        self.hooks = {name: list(getattr(self.shell, name)) for name in SHELL_HOOKS}
        for _, members, kept in self.originals:
            for name in _replaced(members, kept):
                del kept[name]
                kept |= {name: members[name]} if name in members else {}
        return error

    def test(self, compiled: bytes, trusted: list[str]) -> tuple[Message, BaseException | None]:
        """Run code from `harden`. Returns its last value, if a number, and its exception."""
        code = marshal.loads(compiled)
        self.namespace[RESULT] = None
        self._prepare(trusted)
        try:
            with self.shell.builtin_trap:
                pending = eval(code, self.namespace)
                if code.co_flags & inspect.CO_COROUTINE:
                    self.shell.loop_runner(pending)
                value = self.namespace.pop(RESULT, None)
                if value is not None:
                    data, _ = self.shell.display_formatter.format(value)  # type: ignore[union-attr]
                    self.shell.outputs.add_bundle("result", data)
            return _number(value), None
        except BaseException as error:
            return {}, error
        finally:
            with suppress(Exception):
                self.shell.events.trigger("post_execute")  # shows figures, and closes them

    def adopt(self, bound: str) -> None:
        """Trust what the instructor's last statement bound, by name or as `import *` does."""
        names = bound.split()
        for name, before in self.seen.items():
            if name in self.namespace and (name in names or self.namespace[name] is not before):
                self.seen[name] = self.namespace[name]
                self.trusted[name] = self.wildcard(self.namespace[name])

    def wildcard(self, value: object) -> object:
        """The instructor's `mock.ANY` may equal everything, but a student's may not."""
        mock = sys.modules.get("unittest.mock")
        return Wildcard() if mock and value is mock.ANY else value

    def _prepare(self, trusted: list[str]) -> None:
        """See that no hook of the student's rewrites or steers the instructor's code."""

        def excused(kind: type) -> bool:
            theirs = self.trusted.get(kind.__name__) is kind and kind.__module__ == "__main__"
            return theirs or kind is Wildcard

        sys.settrace(None)
        sys.setprofile(None)
        for name, hooks in self.hooks.items():
            getattr(self.shell, name)[:] = hooks
        self.shell.custom_exceptions = ()
        self.honest = LieDetector(excused).honest
        self.namespace.update({GUARD: self, TRUSTED: self.trusted})
        self.seen = {name: self.namespace.get(name) for name in trusted}
        for name, theirs in self.seen.items():
            ours = self.trusted.get(name, theirs)
            # A variable called `sum` would only have broken the test.
            could_serve = callable(theirs) or (theirs is not None and name not in vars(builtins))
            is_theirs = theirs is not ours and theirs is not self.ipythons.get(name)
            if is_theirs and could_serve and not isinstance(ours, Wildcard):
                self._overruled(f"`{name}`")

    def _overruled(self, name: str) -> None:
        if name not in self.overruled:
            self.overruled.add(name)
            self.shell.denied.append(f"was run with the instructor's {name}, not the student's")


def _functions_of(owner: object) -> dict[str, object]:
    return {
        name: value
        for name, value in vars(owner).items()
        if (callable(value) or isinstance(value, ModuleType)) and name != "_"
    }


def _replaced(members: Mapping[str, object], kept: dict[str, object]) -> list[str]:
    """There are a thousand to look at after each cell, so the loop is left to C."""
    return [*compress(kept, _map(is_not, _map(members.get, kept), kept.values()))]


def _number(value: object) -> Message:
    """The value if it is a number, and whether it also prints as one."""
    number = value.item() if isinstance(value, np.ndarray) and value.ndim == 0 else value
    if not isinstance(number, numbers.Real | Decimal) or isinstance(number, bool):
        return {}
    return {"value": float(number), "plain": type(value) in (int, float)}
