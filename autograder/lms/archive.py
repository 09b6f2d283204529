"""The files in a download, whether it is still a zip or has been unpacked."""

import os
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath

from autograder.errors import Refusal
from autograder.notebooks.files import is_litter

MAX_BYTES, MAX_FILES, MAX_EXPANSION = 20 * 2**30, 200_000, 200
SMALL = 200 * 2**20  # below this, an archive may expand as much as it likes
UTF8_NAMES = 0x800


@dataclass(frozen=True)
class Entry:
    path: PurePosixPath
    size: int
    modified: int  # as YYYYMMDDhhmmss
    read: Callable[[], bytes]


@contextmanager
def open_download(path: Path) -> Iterator[list[Entry]]:
    """Refuses the whole download, before reading any of it, if one entry is unsafe."""
    if path.is_dir():
        yield _checked(path, list(_folder_entries(path)))
        return
    try:
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            entries = _checked(path, [_zip_entry(path, archive, member) for member in members])
            if sum(e.size for e in entries) > max(SMALL, MAX_EXPANSION * path.stat().st_size):
                raise Refusal(f"{path.name} expands more than {MAX_EXPANSION} times.")
            yield entries
    except (zipfile.BadZipFile, zlib.error, NotImplementedError) as error:
        raise Refusal(f"{path.name} is not a sound zip file: {error}.") from error


def _checked(path: Path, entries: list[Entry]) -> list[Entry]:
    if len(entries) > MAX_FILES or sum(entry.size for entry in entries) > MAX_BYTES:
        raise Refusal(f"{path.name} holds more than {MAX_FILES:,} files or {MAX_BYTES >> 30} GB.")
    return [entry for entry in entries if not any(map(is_litter, entry.path.parts))]


def _zip_entry(path: Path, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Entry:
    name = member.filename
    if not member.flag_bits & UTF8_NAMES:  # many tools write UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    inside = PurePosixPath(unicodedata.normalize("NFC", name.replace("\\", "/")))
    if inside.is_absolute() or ".." in inside.parts or PureWindowsPath(name).drive:
        raise Refusal(f"{path.name} has a path that leads out of it: {name!r}.")
    if stat.S_ISLNK(member.external_attr >> 16):
        raise Refusal(f"{path.name} holds a link: {name!r}.")
    if member.flag_bits & 1:
        raise Refusal(f"{path.name} is locked with a password.")
    modified = int("{:04}{:02}{:02}{:02}{:02}{:02}".format(*member.date_time))
    return Entry(inside, member.file_size, modified, partial(archive.read, member))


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
