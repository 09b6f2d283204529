"""Finds the column of a gradebook file that an assignment's marks go in."""

import re
from collections import Counter
from dataclasses import dataclass

from autograder.errors import Refusal
from autograder.lms.people import CANVAS, MOODLE
from autograder.lms.sheet import BLACKBOARD_COLUMN, Line, Sheet, plain

CANVAS_COLUMN = re.compile(r"(?P<title>.*?)\s*[(（]\d+[)）]")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
EXCUSED = {"ex", "excused", "exempt"}


def read_number(text: str) -> float | None:
    """The first number in a cell. Platforms give two decimals, so 1,000 and 1.000 are thousands."""
    if re.fullmatch(r"\d\.?\d*[eE][-+]?\d\d?", text):
        return float(text)
    if not (match := NUMBER.search(text)):
        return None
    return float(re.sub(r"[.,](?=\d{3}(?!\d)|.*[.,])", "", match[0]).replace(",", "."))


@dataclass(frozen=True)
class MarkColumn:
    sheet: Sheet
    index: int
    points: str  # the maximum, as the file writes it

    @property
    def heading(self) -> str:
        return self.sheet.headings[self.index]

    @property
    def out_of(self) -> float | None:
        return read_number(self.points)

    def is_excused(self, line: Line) -> bool:
        return plain(line[self.index]) in EXCUSED

    def write(self, line: Line, score: float) -> None:
        if self.index >= len(line.fields):
            raise Refusal(f"{self.sheet.table.name}: the row of {line.person} is cut short.")
        text = f"{score:.2f}".rstrip("0").rstrip(".")
        if re.search(r"\d,\d\d?\b", f"{self.points} {line[self.index]}"):
            text = text.replace(".", ",")
        self.sheet.table.set(line.fields[self.index], text, self.sheet.separator)


def find_column(sheet: Sheet, assignment: str, named: str | None) -> MarkColumn:
    """By the name that the user gives, or else by the assignment's own. Never by a guess."""
    if not sheet.platform:
        raise Refusal(f"{sheet.table.name} is not a Canvas, Moodle or Blackboard gradebook.")
    if sheet.platform == MOODLE:
        return _moodle_column(sheet, named)
    pattern = CANVAS_COLUMN if sheet.platform == CANVAS else BLACKBOARD_COLUMN
    matches = {
        j: m for j, heading in enumerate(sheet.headings) if (m := pattern.fullmatch(heading))
    }
    wanted = plain(named or assignment)
    fitting = [j for j, m in matches.items() if wanted in (plain(m["title"]), plain(m[0]))]
    inside = re.compile(rf"(?<![^\W_]){'[^0-9a-z]*'.join(map(re.escape, wanted))}(?![^\W_])")
    fitting = fitting or [j for j, m in matches.items() if inside.search(m["title"].casefold())]
    if not fitting and not named and len(matches) == 1:  # the only one, if that overwrites nothing
        fitting = [j for j in matches if not any(NUMBER.search(line[j]) for line in sheet.lines)]
    if len(fitting) != 1:
        choices = "; ".join(matches[j][0] for j in fitting or matches) or "it has none"
        raise Refusal(
            f"Which column of {sheet.table.name} is {assignment}? Give --column: {choices}."
        )
    [index] = fitting
    if sheet.platform == CANVAS:
        points = next((line[index] for line in sheet.others if NUMBER.fullmatch(line[index])), "")
    else:
        points = matches[index]["points"] or ""
    return MarkColumn(sheet, index, points)


def _moodle_column(sheet: Sheet, named: str | None) -> MarkColumn:
    """In any language, the maximum is the same number in every row, and the grade is before it."""
    constant = [
        j
        for j in range(1, len(sheet.headings))
        if len(values := {line[j] for line in sheet.lines}) == 1 and NUMBER.fullmatch(values.pop())
    ]
    maximum = sheet.column("maximumgrade")
    if maximum is None and constant:
        maximum = constant[-1]
    index = sheet.column(plain(named or "grade"))
    if index is None and not named and maximum:
        index = maximum - 1
    if index is None:
        raise Refusal(f"Which column of {sheet.table.name} holds the grade? Give --column.")
    if maximum is None and sheet.column("scale"):
        raise Refusal(f"{sheet.table.name} is graded on a scale. Set the assignment to points.")
    [(points, _)] = Counter(line[maximum] for line in sheet.lines).most_common(1)
    return MarkColumn(sheet, index, points)
