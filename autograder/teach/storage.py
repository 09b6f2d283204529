"""Writes files so that a kill or a full disk leaves each one whole, old or new."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.notebooks.files import Files, read_files
from autograder.teach.places import PARTIAL


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a file to write, which takes the place of `path` once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(PARTIAL)
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_file(path: Path, data: bytes) -> None:
    if not (path.is_file() and path.read_bytes() == data):
        with replacing(path) as partial:
            partial.write_bytes(data)


def write_folder(folder: Path, files: Files) -> None:
    """Make a generated folder hold just these files."""
    for name in read_files(folder, limited=False).keys() - files.keys():
        (folder / name).unlink()
    for name, data in files.items():
        if (folder / name).is_dir():
            (folder / name).rmdir()
        write_file(folder / name, data)
