"""Finds the column of a gradebook file that an assignment's marks go in."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

from autograder.errors import Refusal
from autograder.lms.people import ANY_PLATFORM, BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE
from autograder.lms.sheet import BLACKBOARD_COLUMN, BRIGHTSPACE_COLUMN, Line, Sheet
from autograder.userfiles.spelling import plain, words

CANVAS_COLUMN = re.compile(r"(?P<title>.*?)\s*[(（]\d+[)）]")
COLUMNS = {CANVAS: CANVAS_COLUMN, BLACKBOARD: BLACKBOARD_COLUMN, BRIGHTSPACE: BRIGHTSPACE_COLUMN}
NUMBER = re.compile(r"(?P<scientific>\d+(?:[.,]\d+)?[eE][-+]?\d\d?)|\d+(?:[.,]\d+)*")
EXCUSED = {"ex", "excused", "exempt"}


def read_number(text: str) -> float | None:
    """The first number in a cell. Platforms give two decimals, so 1,000 and 1.000 are thousands."""
    if not (match := NUMBER.search(text)):
        return None
    if match["scientific"]:
        return float(match[0].replace(",", "."))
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
        if re.search(r"(?<![\d.,])\d{1,3}[.,]\d{3}(?![\d.,eE])", self.points):
            raise Refusal(f"The maximum {self.points} could have decimals or thousands. Retype it.")
        return read_number(self.points)

    def is_excused(self, line: Line) -> bool:
        return plain(line[self.index]) in EXCUSED

    def write(self, line: Line, score: float) -> None:
        text = f"{score:.2f}".rstrip("0").rstrip(".")
        if re.search(r"\d,\d\d?\b", f"{self.points} {line[self.index]}"):
            text = text.replace(".", ",")
        self._set(line, text)

    def excuse(self, line: Line) -> bool:
        """Whether it could be done: only Canvas reads an excuse from a file."""
        if self.sheet.platform == CANVAS:
            self._set(line, "EX")
        return self.sheet.platform == CANVAS

    def _set(self, line: Line, text: str) -> None:
        if self.index >= len(line.fields):
            raise Refusal(f"{self.sheet.table.name}: the row of {line.person} is cut short.")
        self.sheet.table.set(line.fields[self.index], text, self.sheet.separator)


def find_column(
    sheet: Sheet,
    assignment: str,
    named: str | None,
    out_of: float | None = None,
    last_used: str = "",
) -> MarkColumn:
    """By its name, or else as last time. One that is only likely must hold no marks yet."""
    if not sheet.platform:
        raise Refusal(f"{sheet.table.name} is not a {ANY_PLATFORM} gradebook.")
    if sheet.platform == MOODLE:
        return moodle_column(sheet, named)
    pattern = COLUMNS[sheet.platform]
    matches = {
        j: m for j, heading in enumerate(sheet.headings) if (m := pattern.fullmatch(heading))
    }

    def column(j: int) -> MarkColumn:
        if sheet.platform != CANVAS:
            return MarkColumn(sheet, j, matches[j]["points"] or "")
        return MarkColumn(
            sheet, j, next((row[j] for row in sheet.others if NUMBER.fullmatch(row[j])), "")
        )

    wanted = _words(named or assignment)
    fitting = [j for j, m in matches.items() if wanted in (_words(m["title"]), _words(m[0]))]
    if not fitting and not named:
        fitting = [j for j, m in matches.items() if m[0] == last_used]
    if not fitting:
        likely = [j for j, m in matches.items() if _resembles(wanted, _words(m["title"]))]
        if not likely and not named and len(matches) == 1:
            likely = [j for j in matches if out_of and read_number(column(j).points) == out_of]
        is_empty = not any(NUMBER.search(line[j]) for j in likely for line in sheet.lines)
        fitting = likely if is_empty or named else []
    if len(fitting) != 1:
        choices = "; ".join(matches[j][0] for j in fitting or matches) or "it has none"
        raise Refusal(
            f"Which column of {sheet.table.name} is {assignment}? Give --column: {choices}."
        )
    return column(fitting[0])


def _words(title: str) -> str:
    """`PS-01` and `ps 1` give the same, but `1.1` and `11` do not."""
    title = unicodedata.normalize("NFKC", title).casefold()
    parts = re.findall(r"\d+|[^ \d_]+", " ".join(words(title)))
    return " ".join(part.lstrip("0") or "0" for part in parts) or title


def _resembles(wanted: str, title: str) -> bool:
    """As `ps 1` does `week 3 ps 1` and `problem set 1`, but not `ps 1 2`."""
    initials = re.sub(r"([^ \d])[^ \d]*(?: (?=[^ \d]))?", r"\1", title)
    return wanted == initials or bool(re.search(rf"(?<!\S){re.escape(wanted)}(?!\S| \d)", title))


def moodle_column(sheet: Sheet, named: str | None) -> MarkColumn:
    """In any language, the maximum is the same number in every row, and the grade is before it."""
    constant = [
        j
        for j in sheet.order[1:]
        if len(values := {line[j] for line in sheet.lines}) == 1 and NUMBER.fullmatch(values.pop())
    ]
    maximum = sheet.column("maximumgrade")
    if maximum is None and constant:
        maximum = constant[-1]
    index = sheet.column(plain(named or "grade"))
    if index is None and not named and maximum is not None:
        likely = sheet.before(maximum)
        if any(not line[likely] or NUMBER.fullmatch(line[likely]) for line in sheet.lines):
            index = likely
    if index is None:
        raise Refusal(f"Which column of {sheet.table.name} holds the grade? Give --column.")
    if maximum is None and sheet.column("scale"):
        raise Refusal(f"{sheet.table.name} is graded on a scale. Set the assignment to points.")
    [(points, _)] = Counter(line[maximum] for line in sheet.lines).most_common(1)
    return MarkColumn(sheet, index, points)
