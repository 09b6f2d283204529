"""The student's end of the proxy: carries out a check's requests beside the student's code."""

import base64
import importlib
import io
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import partial, reduce
from types import FrameType
from typing import Any

from autograder.checks import wire
from autograder.checks.diagnosis.scene import scene
from autograder.checks.seeding import reseed, seed_everything

type Message = dict[str, Any]
MAX_PRINTED = 1000
NOT_THEIRS: list[tuple[str, object]] = []  # the course's own answer to an exercise, by its name


class Borrowed(Exception):
    """An answer is the very object that the course would lend."""


class Printed(io.StringIO):
    """Keeps the start of what is printed. Anything on stderr would cost marks in nbgrader."""

    def fileno(self) -> int:
        return 1  # for `subprocess.run(…, stdout=sys.stdout)`

    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_PRINTED - self.tell())])
        return len(text)


class Host:
    """Holds the student's objects, so that only numbered handles to them leave the process."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.objects: list[object] = []
        self.unseed: Callable[[], None] | None = None
        self.stop: tuple[object, list[str]] = None, []

    def serve(self, request: Message) -> Message:
        printed = Printed()
        used: list[str] = []
        reply: Message
        try:
            if request["seed"] is not None:
                self._begin(request["seed"])
            with redirect_stdout(printed), redirect_stderr(printed):
                arguments = wire.decode(request["arguments"], self._resolve)
                with _watching(request["forbidden"], used):
                    value = getattr(self, request["do"])(*arguments)
                    reply = {"value": wire.encode(value, self._refer)}
        except KeyboardInterrupt as error:
            self.stop = getattr(error, "case_number", None), self._scene(error)
            raise
        except Borrowed:
            reply = {"borrowed": True}
        except wire.TooBig as error:
            reply = {"too_big": str(error)}
        except BaseException as error:
            reply = {"error": [type(error).__name__, str(error)[:300], self._scene(error)]}
        return reply | {"printed": "" if printed.closed else printed.getvalue(), "used": used[:1]}

    def lookup(self, name: str) -> list[object]:
        """The named value in a list, which is empty if there is none or it is still `...`."""
        value = self.namespace.get(name, ...)
        if any(name == exercise and value is model for exercise, model in NOT_THEIRS):
            raise Borrowed
        if isinstance(value, Iterator):  # reading would use it up before the next stage
            value = self.namespace[name] = wire.decode(
                wire.encode(value, self._refer), self._resolve
            )
        return [] if value is ... else [value]

    def call(self, function: Callable[..., object], args: list[Any], kwargs: Message) -> object:
        return function(*args, **kwargs)

    def get(self, target: object, name: str) -> object:
        return getattr(target, name)

    def set(self, target: object, name: str, value: object) -> None:
        setattr(target, name, value)

    def stopped(self) -> object:
        """Which of a driver's cases was running at the last interrupt, and where the code was."""
        stop, self.stop = self.stop, (None, [])
        return stop

    def finish(self) -> None:
        if self.unseed:
            self.unseed()
        self.unseed = None
        self.objects.clear()

    def _begin(self, seed: int) -> None:
        self.objects.clear()
        if self.unseed:
            reseed(seed)
        else:
            self.unseed = seed_everything(seed, self.namespace)

    def _refer(self, value: object) -> Any:
        self.objects.append(value)
        return {"handle": len(self.objects) - 1, "kind": type(value).__name__}

    def _resolve(self, reference: Any) -> Any:
        if "handle" in reference:
            return self.objects[reference["handle"]]
        if "partial" in reference:
            function, args, keywords = wire.decode(reference["partial"], self._resolve)
            return partial(function, *args, **keywords)
        if "packed" in reference:  # only ever from the grader to the student's process
            return pickle.loads(base64.b64decode(reference["packed"]))
        module, name = reference["function"]
        return reduce(getattr, name.split("."), importlib.import_module(module))

    def _scene(self, error: BaseException) -> list[str]:
        with suppress(Exception):  # a value may well be impossible to print
            return scene(error, self.namespace)
        return []


@contextmanager
def _watching(forbidden: list[str], used: list[str]) -> Iterator[None]:
    """Note calls to anything under the `forbidden` dotted names, whatever its alias."""
    if not forbidden:
        yield
        return
    prefixes = tuple(name + "." for name in forbidden)

    def hook(frame: FrameType, event: str, _: object) -> None:
        if event == "call":
            name = f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}"
            if (name + ".").startswith(prefixes):
                used.append(name)

    previous = sys.getprofile()
    sys.setprofile(hook)
    try:
        yield
    finally:
        sys.setprofile(previous)
