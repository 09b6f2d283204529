"""The first step in reading a user's file."""

import codecs
from pathlib import Path


def read_bytes(path: Path | str, limit: int) -> bytes:
    with Path(path).open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise ValueError(f"it is larger than {limit:,} bytes")
    return data


def to_text(data: bytes) -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # as Windows saves text
    return data.decode("utf-16" if wide else "utf-8-sig", errors="replace")
