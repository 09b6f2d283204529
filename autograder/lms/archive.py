"""The files in a download, whether it is still a zip or has been unpacked."""

import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path, PurePosixPath, PureWindowsPath

from autograder.errors import Refusal
from autograder.notebooks.files import is_litter
from autograder.userfiles.zips import BadZip, Entry, zip_entries

MAX_BYTES, MAX_FILES, MAX_EXPANSION = 20 * 2**30, 200_000, 200
SMALL = 200 * 2**20  # below this, an archive may expand as much as it likes


@contextmanager
def open_download(path: Path) -> Iterator[list[Entry]]:
    """Refuses the whole download, before reading any of it, if one entry is unsafe."""
    if path.is_dir():
        yield _checked(path, list(_folder_entries(path)))
        return
    try:
        with path.open("rb") as file:
            entries = _checked(path, zip_entries(file))
            if sum(e.size for e in entries) > max(SMALL, MAX_EXPANSION * path.stat().st_size):
                raise Refusal(f"{path.name} expands more than {MAX_EXPANSION} times.")
            yield entries
    except BadZip as error:
        raise Refusal(f"{path.name} is not a sound zip file: {error}.") from error


def _checked(path: Path, entries: list[Entry]) -> list[Entry]:
    if len(entries) > MAX_FILES or sum(entry.size for entry in entries) > MAX_BYTES:
        raise Refusal(f"{path.name} holds more than {MAX_FILES:,} files or {MAX_BYTES >> 30} GB.")
    for entry in entries:
        name = str(entry.path)
        if entry.path.is_absolute() or ".." in entry.path.parts or PureWindowsPath(name).drive:
            raise Refusal(f"{path.name} has a path that leads out of it: {name!r}.")
        if entry.is_link:
            raise Refusal(f"{path.name} holds a link: {name!r}.")
        if entry.is_locked:
            raise Refusal(f"{path.name} is locked with a password.")
    return [entry for entry in entries if not any(map(is_litter, entry.path.parts))]


def _folder_entries(folder: Path) -> Iterator[Entry]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not is_litter(name))
        for path in (Path(parent, name) for name in [*folders, *sorted(names)]):
            if path.is_symlink():
                raise Refusal(f"{folder} holds a link: {path.relative_to(folder)}.")
            if path.is_file():
                status = path.stat()
                name = unicodedata.normalize("NFC", path.relative_to(folder).as_posix())
                modified = int(f"{datetime.fromtimestamp(status.st_mtime):%Y%m%d%H%M%S}")
                yield Entry(PurePosixPath(name), status.st_size, modified, path.read_bytes)
