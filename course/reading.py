"""The first step in reading a user's file."""

from pathlib import Path


def read_bytes(path: Path | str, limit: int) -> bytes:
    with Path(path).open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise ValueError(f"it is larger than {limit:,} bytes")
    return data


def to_text(data: bytes) -> str:
    if b"\0" in data:
        raise ValueError("it is not UTF-8 text; save it as UTF-8")
    return data.decode("utf-8-sig", errors="replace")
