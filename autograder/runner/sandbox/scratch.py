"""The folders that students' code runs in: filling, measuring and removing them."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from autograder.runner.sandbox.settings import Settings

ENTRY_BYTES = 32 * 1024  # the least that a file counts for, which caps their number too


class Room:
    """One notebook's folders, laid out like the machine's but empty, except for what is readable.

    So `../../../data` and `~/data` mean what they do under stock nbgrader.
    """

    def __init__(self, parent: Path, settings: Settings) -> None:
        self.settings, self.top = settings, Path(tempfile.mkdtemp(dir=parent))
        self.root, self.temporary, self.shared = (self.top / n for n in ("root", "tmp", "shm"))
        self.work, self.home = self._inside(settings.place), self._inside(settings.home)
        self.writable = [str(self.root), str(self.temporary)]

    def furnish(self, files: dict[str, bytes]) -> None:
        for folder in (self.work, self.home, self.temporary, self.shared):
            folder.mkdir(parents=True, exist_ok=True)
        write_files(self.work, files)
        kept_out = [*map(Path, [*self.settings.private, self.settings.place, self.settings.home])]
        linked = {part for path in self.settings.readable for part in around(Path(path), kept_out)}
        for path in (path for path in linked if linked.isdisjoint(path.parents)):
            self._inside(path).parent.mkdir(parents=True, exist_ok=True)
            with suppress(OSError):  # Windows lets few users make links
                self._inside(path).symlink_to(path)
        if (user := self.settings.user) is not None:
            self.top.parent.chmod(0o711)
            for path in [self.top, *self.top.rglob("*")]:
                os.chown(path, user, user, follow_symlinks=False)

    def hides(self, inside: str) -> str:
        """What a path in here would have found on the machine itself, if anything of the user's."""
        path = Path(inside)
        if path.is_relative_to(self.work) or not path.is_relative_to(self.root):
            return ""
        if path.is_relative_to(self.home) and inside.startswith(f"{self.home}/."):
            return ""  # libraries' settings and caches
        outside = inside.removeprefix(str(self.root))
        return outside if os.path.lexists(outside) else ""

    def _inside(self, path: str | Path) -> Path:
        return self.root.joinpath(*Path(path).parts[1:])


def around(path: Path, private: list[Path]) -> Iterator[Path]:
    """`path`, or if it holds something private, all that it holds but that."""
    if not any(secret.is_relative_to(path) for secret in private):
        yield path
    elif path not in private and path.is_dir():
        for part in path.iterdir():
            if not part.is_symlink():
                yield from around(part, private)


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
        if data.startswith((b"#!", b"\x7fELF")):  # zips and uploads lose a file's mode
            (folder / name).chmod(0o755)


def exceeds(folder: Path, limit: int) -> bool:
    """Whether a folder holds `limit` bytes or more. One that cannot be measured counts as full."""
    total, pending = 0, [str(folder)]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    total += max(entry.stat(follow_symlinks=False).st_size, ENTRY_BYTES)
                    if total >= limit:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except FileNotFoundError, NotADirectoryError:  # removed while we looked
            continue
        except OSError:
            return True
    return False


def remove_tree(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except FileNotFoundError:
        pass
    except OSError, RecursionError:  # unreadable folders, or thousands inside one another
        if sys.platform != "win32":
            for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
                subprocess.run([*command, folder], capture_output=True, check=False)
