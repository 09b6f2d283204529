"""A CSV file in which single cells can be changed, leaving every other byte as it was."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bs4 import UnicodeDammit

from autograder.errors import Refusal

MAX_BYTES = 50 * 2**20


class Field(NamedTuple):
    value: str
    start: int
    end: int


class Table:
    def __init__(self, path: Path) -> None:
        self.name = path.name
        if path.stat().st_size > MAX_BYTES:
            raise Refusal(f"{path.name} is larger than {MAX_BYTES >> 20} MB.")
        data = path.read_bytes()
        encoding = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).original_encoding
        self.encoding = encoding or "utf-8"
        try:
            self.text = data.decode(self.encoding)
        except UnicodeError:
            self.text = "\0"
        if "\0" in self.text:  # a workbook, or text that is cut short
            raise Refusal(f"{path.name} is not a CSV file. Save it as CSV UTF-8.")
        self.changes: dict[Field, str] = {}

    def rows(self, separator: str) -> Iterator[list[Field]]:
        """The rows that are not empty. The csv module cannot say where in the text a cell is."""
        cell = re.compile(rf' *"((?:[^"]++|"")*+)" *(?=[{separator}\r\n]|$)|[^{separator}\r\n]*')
        text, row = self.text, []
        position = int(text.startswith("\ufeff"))
        while position <= len(text) and (match := cell.match(text, position)):
            value = match[0] if match[1] is None else match[1].replace('""', '"')
            row.append(Field(value.strip(), *match.span()))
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
        return "".join([*parts, self.text[position:]]).encode(self.encoding)
