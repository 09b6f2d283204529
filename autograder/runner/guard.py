"""Runs a plain nbgrader test among the student's objects, with the usual tricks undone.

This is hardening, not a boundary: the test shares a process with the student's code.
"""

import asyncio
import base64
import builtins
import inspect
import marshal
import numbers
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from itertools import islice
from types import FunctionType
from typing import Any

import numpy as np

from autograder.runner.harden import GUARD, RESULT
from autograder.runner.shell import Shell

WATCHED = ("builtins", "math", "cmath", "operator", "numpy", "unittest", "json", "marshal")
WATCHED_WITHIN = (
    "numpy.testing",
    "numpy.linalg",
    "unittest.case",
    "pandas.testing",
    "nose.tools",
    "pandas._testing",
    "pytest",
    "_pytest.python_api",
)
SHELL_HOOKS = ("ast_transformers", "input_transformers_post", "input_transformers_cleanup")
DECOYS = [(-987_654, 456_789), (-9876.5, 4567.25), ("decoy", "other"), ([-987_654], [456_789, 1])]
PLAIN = {int, float, bool, str, bytes, complex, type(None)}
MAX_INSPECTED = 200


class Guard:
    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self.trusted: dict[str, object] = {}
        self.wildcards = False
        self.modules = {
            name: module
            for name, module in sys.modules.items()
            if name in WATCHED or name.startswith(WATCHED_WITHIN)
        }
        owners: list[Any] = list(self.modules.values())
        if "unittest" in sys.modules:
            owners.append(sys.modules["unittest"].TestCase)
        self.originals = [
            (owner, vars(owner), name, value)
            for owner in owners
            for name, value in vars(owner).items()
            if callable(value) and name != "_"
        ]
        self.code = [(f, f.__code__) for *_, f in self.originals if type(f) is FunctionType]
        self.hooks = {name: list(getattr(shell, name)) for name in SHELL_HOOKS}
        self.recursion_limit = sys.getrecursionlimit()

    def restore(self) -> None:
        """Put back every function of the builtins and the testing libraries."""
        for owner, members, name, value in self.originals:
            if members.get(name) is not value:
                _set(owner, name, value)
        for function, code in self.code:
            if function.__code__ is not code:
                function.__code__ = code
        sys.modules.update(self.modules)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), self.recursion_limit))

    @contextmanager
    def pristine(self) -> Iterator[None]:
        """Inside, no hook of the student's rewrites or steers the instructor's code."""
        sys.settrace(None)
        sys.setprofile(None)
        for name, hooks in self.hooks.items():
            getattr(self.shell, name)[:] = hooks
        self.shell.custom_exceptions = ()
        yield
        # What the instructor's own cells change is the new normal.
        self.hooks = {name: list(getattr(self.shell, name)) for name in SHELL_HOOKS}
        self.originals = [(o, m, name, m[name]) for o, m, name, _ in self.originals if name in m]

    def remember(self, names: list[str]) -> None:
        """Note what the instructor's imports and definitions bound, for tests to use later."""
        namespace = self.shell.user_ns
        self.trusted |= {name: namespace[name] for name in names if name in namespace}

    def run(self, encoded: str, wildcards: bool) -> tuple[float | None, BaseException | None]:
        """Run code from `harden`. Returns its last value, if a number, and its exception."""
        namespace = self.shell.user_ns
        code = marshal.loads(base64.b64decode(encoded))
        namespace[GUARD], namespace[RESULT], self.wildcards = self, None, wildcards
        try:
            with self.shell.builtin_trap:
                with self.pristine():
                    pending = eval(code, namespace)
                    if code.co_flags & inspect.CO_COROUTINE:
                        asyncio.run(pending)
                value = namespace.pop(RESULT, None)
                if value is not None:
                    data, _ = self.shell.display_formatter.format(value)  # type: ignore[union-attr]
                    self.shell.outputs.add_bundle("result", data)
            return _number(value), None
        except BaseException as error:
            return None, error
        finally:
            with suppress(Exception):
                self.shell.events.trigger("post_execute")  # shows figures, and closes them

    def name(self, name: str) -> object:
        """What a name meant to the instructor, whatever the student has bound to it since."""
        for namespace in (self.trusted, vars(builtins), self.shell.user_ns):
            if name in namespace:
                return namespace[name]
        raise NameError(f"name {name!r} is not defined")

    def honest(self, value: Any) -> Any:
        """`value`, unless it or something in it claims to equal things that differ."""
        if type(value) in PLAIN:
            return value
        items = [value]
        for item in islice(items, MAX_INSPECTED):
            if type(item) in PLAIN:
                continue
            if isinstance(item, dict):
                items += islice(dict.values(item), MAX_INSPECTED)
            elif type(item) in (list, tuple, set, frozenset):
                items += islice(item, MAX_INSPECTED)
            elif type(item) is np.ndarray and item.dtype == object:
                items += list(item.flat[:MAX_INSPECTED])
            allowed = self.wildcards and type(item).__module__ == "unittest.mock"
            if not allowed and _equals_everything(item):
                raise AssertionError("the result claims to be equal to everything")
        return value


_set = setattr  # bound now, before anything can patch it


def _equals_everything(item: Any) -> bool:
    kind = type(item)
    tests: list[Callable[[Any], Any]] = []
    if not _built_in(kind.__eq__):
        tests.append(lambda decoy: item == decoy)
    if hasattr(kind, "__sub__") and not _built_in(kind.__sub__):
        tests.append(lambda decoy: abs(item - decoy) < 1e-9)
    for test in tests:
        for pair in DECOYS:
            with suppress(Exception):
                if all(np.size(same := test(decoy)) and np.all(same) for decoy in pair):
                    return True
    return False


def _built_in(method: object) -> bool:
    return inspect.ismethoddescriptor(method) and hasattr(method, "__objclass__")


def _number(value: object) -> float | None:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, numbers.Real | Decimal) and not isinstance(value, bool):
        return float(value)
    return None
