"""Imports an assignment's checks into the grader, and sends students' processes no more of them."""

import base64
import importlib
import io
import sys
import threading
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import cache, lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.checks import Checks, Exercise
from autograder.checks.outcome import located
from autograder.errors import Refusal
from autograder.notebooks.template import Slot

LOADING = threading.Lock()  # a cluster's workers are threads, and loading edits sys.modules


@cache
def load_checks(module: str, folder: Path) -> Checks | None:
    """The `check` of a module beside the notebook or installed, if it is one of ours."""
    try:
        with LOADING, _beside(folder), chdir(folder if folder.is_dir() else "."):
            check = getattr(importlib.import_module(module), "check", None)
    except (Exception, SystemExit) as error:
        raise Refusal(f"The checks in {module} cannot be imported: {located(error)}") from error
    return check if isinstance(check, Checks) else None


def checks_of(slot: Slot, folder: Path) -> Checks | None:
    """Those that a test cell calls, or None for a plain test."""
    call = slot.check_call
    if call is None or (checks := load_checks(call.module, folder)) is None:
        return None
    if call.exercise not in checks.exercises:
        raise Refusal(f"Cell {slot.label} checks {call.exercise!r}, which {call.module} lacks.")
    return checks


def exercise_of(slot: Slot, folder: Path) -> Exercise | None:
    checks = checks_of(slot, folder)
    return checks.exercises[slot.check_call.exercise] if checks and slot.check_call else None


@lru_cache(maxsize=256)
def packed(checks: Checks, function: Any) -> str:
    """A driver or a callback from sealed checks, with only what it uses."""
    import cloudpickle

    class Packer(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: object) -> Any:
            if isinstance(value, ModuleType):  # by name: a withheld one must not go along whole
                return importlib.import_module, (value.__name__,)
            is_ours = getattr(value, "__module__", None) not in sys.modules
            is_secret = is_ours and any(value is reference for reference in checks.references())
            if is_secret or isinstance(value, Checks | Exercise):
                raise TypeError(f"{function.__name__} would take a reference to the student's code")
            return super().reducer_override(value)

    Packer(data := io.BytesIO()).dump(function)
    return base64.b64encode(data.getvalue()).decode()


@contextmanager
def _beside(folder: Path) -> Iterator[None]:
    """Imports from the folder, and then forgets them: each assignment may have a `checks.py`."""
    before, writing = dict(sys.modules), sys.dont_write_bytecode
    local = {path.stem for path in folder.glob("*.py")}
    for name in local - sys.stdlib_module_names:
        sys.modules.pop(name, None)
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True  # or an edit within the second would go unseen
    try:
        yield
    finally:
        for name in sys.modules.keys() - before.keys():
            spec = getattr(sys.modules[name], "__spec__", None)
            places = spec and (spec.submodule_search_locations or [spec.origin or ""])
            if any(Path(place).is_relative_to(folder) for place in places or []):
                local.add(name)
        for name in local:
            sys.modules.pop(name, None)
        sys.modules.update(before)
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = writing
        for path in [path for path in sys.path_importer_cache if path.startswith(str(folder))]:
            del sys.path_importer_cache[path]
