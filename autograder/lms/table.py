"""A CSV file in which single cells can be changed, leaving every other byte as it was."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from autograder.errors import Refusal
from autograder.userfiles.text import decode, read_bytes

MAX_BYTES = 50 * 2**20
WIDE_NUMBER = re.compile(r"[\d.,．，]+")  # as an East Asian keyboard may type it
WIDE_DIGITS = str.maketrans("０１２３４５６７８９", "0123456789")


class Field(NamedTuple):
    value: str
    start: int
    end: int


class Table:
    def __init__(self, path: Path) -> None:
        self.name = path.name
        try:
            self.saved = decode(read_bytes(path, MAX_BYTES))
        except ValueError as error:
            raise Refusal(f"{path.name} cannot be used as a CSV file: {error}.") from error
        self.text = self.saved.text
        self.changes: dict[Field, str] = {}

    def rows(self, separator: str) -> Iterator[list[Field]]:
        """The rows that are not empty. The csv module cannot say where in the text a cell is."""
        cell = re.compile(rf' *"((?:[^"]++|"")*+)" *(?=[{separator}\r\n]|$)|[^{separator}\r\n]*')
        text, row, position = self.text, [], 0
        while position <= len(text) and (match := cell.match(text, position)):
            value = match[0] if match[1] is None else match[1].replace('""', '"')
            row.append(Field(_narrowed(value.strip()), *match.span()))
            position = match.end() + 1
            if text[match.end() : position] != separator:
                if any(field.value for field in row):
                    yield row
                row = []

    def set(self, field: Field, value: str, separator: str) -> None:
        quoted = separator in value or self.text[field.start : field.end].lstrip().startswith('"')
        self.changes[field] = f'"{value}"' if quoted else value

    def to_bytes(self) -> bytes:
        parts, position = [], 0
        for field in sorted(self.changes, key=lambda field: field.start):
            parts += [self.text[position : field.start], self.changes[field]]
            position = field.end
        return self.saved.encode("".join([*parts, self.text[position:]]))


def _narrowed(value: str) -> str:
    if value.isascii():
        return value
    is_number = WIDE_NUMBER.fullmatch(value)
    return unicodedata.normalize("NFKC", value) if is_number else value.translate(WIDE_DIGITS)
