"""What the last build worked out, so that this one redoes only what has changed."""

import hashlib
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any


class Memory:
    """Plain data, by the facts that it came from. The folder `kept` is the next build's `earlier`.

    Only what this build asks for is kept, so nothing that has been withdrawn stays behind.
    """

    def __init__(self, earlier: Path | None = None, kept: Path | None = None) -> None:
        self.earlier, self.kept = earlier, kept
        installed = (one.name for place in sys.path for one in Path(place).glob("*.dist-info"))
        self.python = _digest([sys.version, sorted(installed)])

    def __call__(self, make: Callable[..., Any], *arguments: Any, facts: object = None) -> Any:
        """`make(*arguments)`, as JSON gives it back. It may also rest on `facts` and our code."""
        key = self.key(make.__module__, make.__qualname__, self._code, arguments, facts)
        if (value := self.recall(key)) is None:
            value = json.loads(self.keep(key, make(*arguments)))
        return value

    def key(self, *facts: object) -> str:
        return _digest([self.python, facts])

    def recall(self, key: str, is_good: Callable[[Any], bool] = lambda _: True) -> Any:
        """None, if it must be worked out again."""
        if self.earlier:
            with suppress(OSError, ValueError):
                data = (self.earlier / key).read_bytes()
                if is_good(value := json.loads(data)):
                    self._write(key, data)
                    return value
        return None

    def keep(self, key: str, value: object) -> bytes:
        self._write(key, data := json.dumps(value).encode())
        return data

    def _write(self, key: str, data: bytes) -> None:
        if self.kept:
            self.kept.mkdir(exist_ok=True)
            (self.kept / key).write_bytes(data)

    @cached_property
    def _code(self) -> str:
        ours = [*files_of("course"), *files_of("autograder")]
        return _digest([(name, hashlib.sha256(data).digest()) for name, data in ours])


def files_of(package: str) -> Iterator[tuple[str, bytes]]:
    """Each file's path, which starts with the package's name, and its content."""
    top = Path(str(files(package)))
    for folder, inner, names in top.walk():
        inner[:] = sorted(name for name in inner if not name.startswith((".", "__pycache__")))
        path = folder.relative_to(top.parent).as_posix()
        for name in sorted(names):
            if not name.startswith(".") and (folder / name).is_file():
                yield f"{path}/{name}", (folder / name).read_bytes()


def _digest(facts: object) -> str:
    return hashlib.sha256(json.dumps(facts, default=repr).encode()).hexdigest()[:24]
