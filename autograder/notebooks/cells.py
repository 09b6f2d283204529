"""Reads a notebook file leniently: a student's editor owes us no valid metadata."""

import json
from dataclasses import dataclass, field
from typing import Any

from autograder.errors import Refusal
from autograder.notes import Kind

MAX_CELLS = 2000
MAX_SOURCE = 2_000_000  # characters in all of a notebook's code cells


class Unreadable(Refusal):
    """A file cannot be graded. The message says why, and reads on from the file's name."""

    kind = Kind.UNREADABLE


class Foreign(Unreadable):
    kind = Kind.FOREIGN


@dataclass(frozen=True)
class Cell:
    type: str
    source: str
    id: str = ""
    grade_id: str = ""
    attachments: dict[str, Any] = field(default_factory=dict, compare=False)


def read_notebook(data: bytes) -> dict[str, Any]:
    """A notebook of any nbformat as version 4, with each cell's source as one string."""
    if not data.strip():
        raise Unreadable("is empty")
    try:
        notebook = json.loads(data)
    except (ValueError, RecursionError) as error:
        if data.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"{"):
            raise Unreadable("is cut short or corrupt") from error
        kind = "a PDF, " if data.startswith(b"%PDF") else ""
        raise Unreadable(f"is {kind}not a notebook") from error
    try:
        if "worksheets" in notebook:
            import nbformat

            version = nbformat.versions[notebook.get("nbformat", 3)]
            notebook = nbformat.convert(version.to_notebook_json(notebook), 4)
        for cell in notebook["cells"]:
            text = "".join(cell.get("source") or "").replace("\r\n", "\n")
            cell["source"] = text.encode(errors="replace").decode()
        code = sum(len(c["source"]) for c in notebook["cells"] if c.get("cell_type") == "code")
    except Exception as error:  # nbformat's converters raise whatever they trip over
        raise Unreadable("is not a notebook") from error
    if len(notebook["cells"]) > MAX_CELLS or code > MAX_SOURCE:
        raise Unreadable(f"has over {MAX_CELLS:,} cells or {MAX_SOURCE:,} characters of code")
    return dict(notebook)


def cells_of(notebook: dict[str, Any]) -> list[Cell]:
    return [
        Cell(
            type=cell["cell_type"] if cell.get("cell_type") in ("code", "raw") else "markdown",
            source=cell["source"],
            id=str(cell.get("id") or ""),
            grade_id=str(dig(cell, "metadata", "nbgrader", "grade_id") or ""),
            attachments=pictures if isinstance(pictures := cell.get("attachments"), dict) else {},
        )
        for cell in notebook["cells"]
    ]


def dig(data: Any, *keys: str) -> Any:
    """`data[key][key]…`, or None where the way ends."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def language(notebook: dict[str, Any]) -> str:
    metadata = notebook.get("metadata")
    named = dig(metadata, "kernelspec", "language") or dig(metadata, "language_info", "name")
    return "python" if not named or "python" in str(named).lower() else str(named)[:30]


def squeezed(source: str) -> str:
    """Text without the trailing spaces and blank lines that editors add and remove."""
    return "\n".join(line.rstrip() for line in source.split("\n") if line.strip())
