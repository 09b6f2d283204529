"""Which of the files beside a source notebook go to the students, and in what form."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import resolve_name
from pathlib import PurePosixPath

from autograder.checks import Checks
from autograder.errors import Refusal
from autograder.notebooks import names
from autograder.notebooks.files import Files
from autograder.teach.source.seal import OPEN_UP, seal


@dataclass(frozen=True)
class Handout:
    files: Files  # also what code is graded among
    withheld: list[str]
    deferred: list[str]  # stages that run at grading only
    exposed: list[str]  # a sentence on each reference that students could read all the same


def hand_out(files: Files, checks: dict[str, Checks], cells: list[str], own: list[str]) -> Handout:
    """`checks` by module, the code of all `cells`, and the files that students write themselves."""
    paths = module_paths(files)
    closed = {name: check for name, check in checks.items() if not check.open}
    exposed = [
        f"The checks in {name} are installed, so they cannot be sealed. Put them beside the "
        "notebook, or write Checks(open=True)."
        for name in closed.keys() - paths
    ]
    sealed = closed.keys() & paths
    imported = [module for cell in cells for module in names.imported(cell)]
    for module, _, name in (module.rpartition(".") for module in imported):
        if module in sealed and name != "check":
            raise Refusal(
                f"A cell imports {name} from {module}, which students do not get. Move it to "
                f"another file, {OPEN_UP}."
            )
    # What only the checks import is part of them.
    inside = _reached(sealed, files, paths)
    wanted = [*imported, *(name for name in paths if name not in inside or paths[name] in own)]
    shared = _reached(wanted, files, {n: p for n, p in paths.items() if n not in sealed})
    private = {name: files[paths[name]] for name in inside - shared}
    copies = tuple(paths[name] for name in private)  # with checks.py~ and checks.py.bak
    given = {path: data for path, data in files.items() if not path.startswith(copies)}
    withheld, deferred = sorted(files.keys() - given), []
    for name in sorted(sealed):
        given[paths[name]], stages = seal(checks[name], private)
        deferred += stages
        exposed += [
            f"{paths[home]} holds a reference of {name}, but students need it. Move it, {OPEN_UP}."
            for home in {getattr(f, "__module__", "") for f in checks[name].references()} & shared
        ]
    return Handout(given, withheld, deferred, exposed)


def module_paths(files: Files) -> dict[str, str]:
    """The Python files, by the names that they are imported under."""
    return {
        path.removesuffix(".py").removesuffix("/__init__").replace("/", "."): path
        for path in files
        if path.endswith(".py")
    }


def imports_of(path: str, code: bytes) -> Iterator[str]:
    """The modules that a file may import, at once or later."""
    package = ".".join(PurePosixPath(path).parent.parts)
    with suppress(SyntaxError, ValueError, ImportError):
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{module}.{alias.name}" for alias in node.names)


def _reached(start: Iterable[str], files: Files, paths: dict[str, str]) -> set[str]:
    """Those of the modules in `paths` that importing these would import."""
    found, waiting = set[str](), list(start)
    while waiting:
        name = waiting.pop()
        waiting += [name.rpartition(".")[0]] * ("." in name)
        if name in paths and name not in found:
            found.add(name)
            waiting += imports_of(paths[name], files[paths[name]])
    return found
