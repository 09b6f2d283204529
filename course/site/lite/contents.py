"""The files that a student finds in JupyterLite, laid out as `course start` lays them out.

They are only where work starts from. JupyterLite keeps a changed file in the browser, and from then
on prefers it to the site's.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from course.site.lecture import Lecture

LISTING = "all.json"
LONG_AGO = "2000-01-01T00:00:00Z"  # so that any work of a student's is newer than any build


def gather(
    vetted: Path, lectures: Sequence[Lecture], assignments: Sequence[Path]
) -> dict[str, bytes]:
    """By path. `vetted` is where the site has put those linked files that may be published."""
    files = {}
    for lecture in lectures:
        home = lecture.file.parent.resolve()
        for target in ((home / name).resolve() for name in sorted(lecture.files)):
            if target.is_relative_to(home) and (vetted / target.relative_to(home)).is_file():
                name = target.relative_to(home).as_posix()
                files[f"lectures/{name}"] = (vetted / name).read_bytes()
    files |= {f"lectures/{one.file.name}": one.handed_out.encode() for one in lectures}
    for assignment in assignments:
        files |= {f"assignments/{name}": data for name, data in handed_out(assignment).items()}
    return dict(sorted(files.items()))


def handed_out(assignment: Path) -> dict[str, bytes]:
    """The notebook and the files beside it, by paths that start with their folder's name."""
    folder, files = assignment.parent, {}
    for file in sorted(folder.rglob("*")):
        path = file.relative_to(folder.parent)
        if file.is_file() and not any(part.startswith((".", "__")) for part in path.parts):
            files[path.as_posix()] = file.read_bytes()
    return files


def write(root: Path, files: Mapping[str, bytes]) -> None:
    """With a listing of each folder, in the form that a Jupyter server would give."""
    listings: dict[PurePosixPath, dict[str, Any]] = defaultdict(dict)
    for name, data in files.items():
        path = PurePosixPath(name)
        put(root / "files" / path, data)
        kind = "notebook" if path.suffix == ".ipynb" else "file"
        listings[path.parent][path.name] = _entry(path, kind, _mimetype(data), len(data))
        for folder in path.parents[:-1]:
            listings[folder.parent][folder.name] = _entry(folder, "directory")
    for folder, entries in listings.items():
        listing = _entry(folder, "directory") | {"content": list(entries.values())}
        put(root / "api" / "contents" / folder / LISTING, json.dumps(listing).encode())


def _entry(
    path: PurePosixPath, kind: str, mimetype: str | None = None, size: int | None = None
) -> dict[str, Any]:
    dates = {"created": LONG_AGO, "last_modified": LONG_AGO}
    unread = {"content": None, "format": None, "mimetype": mimetype, "size": size}
    return {"name": path.name, "path": str(path), "type": kind, "writable": True} | dates | unread


def _mimetype(data: bytes) -> str:
    """JupyterLite reads any text as UTF-8, which would spoil a spreadsheet in another encoding."""
    is_utf8 = data.decode(errors="replace").encode() == data
    return "text/plain" if is_utf8 else "application/octet-stream"


def put(file: Path, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
