"""The files in a zip, under the names that their owner gave them."""

import stat
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import BinaryIO

from autograder.userfiles.text import decode

LOCKED, UTF8_NAME = 0x1, 0x800  # among a member's flags


class BadZip(ValueError):
    """The zip is damaged, locked, or packed in a way that Python cannot unpack."""


@dataclass(frozen=True)
class Entry:
    path: PurePosixPath  # as the zip gives it, so it may lead anywhere
    size: int  # `read` gives no more, so a limit can be checked before reading
    modified: int  # as YYYYMMDDhhmmss
    read: Callable[[], bytes]
    is_link: bool = False
    is_locked: bool = False


def zip_entries(file: BinaryIO) -> list[Entry]:
    """Folders are left out. The entries can be read for as long as `file` is open."""
    with _as_bad_zip():
        archive = zipfile.ZipFile(file)
        return [
            Entry(
                PurePosixPath(name),
                member.file_size,
                int("{:04}{:02}{:02}{:02}{:02}{:02}".format(*member.date_time)),
                partial(_read, archive, member),
                is_link=stat.S_ISLNK(member.external_attr >> 16),
                is_locked=bool(member.flag_bits & LOCKED),
            )
            for member in archive.infolist()
            if not (name := _name(member)).endswith("/")
        ]


def _name(member: zipfile.ZipInfo) -> str:
    name, stored = (n.replace("\\", "/") for n in (member.filename, member.orig_filename))
    # Unless a flag or an extra field says Unicode, zipfile takes the name for code page 437. But
    # macOS and Linux write UTF-8 without saying so, and Windows in western Europe writes 850.
    if not (name.isascii() or member.flag_bits & UTF8_NAME) and name == stored:
        name = decode(name.encode("cp437"), legacy="cp850").text
    return unicodedata.normalize("NFC", name)  # macOS parts a letter from its accent


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with _as_bad_zip(), archive.open(member) as stream:
        return stream.read(member.file_size)


@contextmanager
def _as_bad_zip() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # each method of compression has errors of its own
        raise BadZip(str(error) or "it is cut short") from error
