"""A list of students: a platform's gradebook file, or a roster typed by hand."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from autograder.errors import Refusal
from autograder.lms.people import BLACKBOARD, CANVAS, MOODLE, Person
from autograder.lms.table import Field, Table
from autograder.userfiles.spelling import words

HEADINGS = {  # each as `plain` writes it, the likeliest first
    "login": "sisloginid username login loginid netid user id studentid userid "
    "studentnumber sisuserid matrikelnummer",
    "email": "emailaddress email mail emailadresse adressedecourriel",
    "first": "firstname givenname forename first vorname",
    "last": "lastname familyname surname last nachname",
    "name": "student fullname name studentname",
    "lms": "lmsuserid",
}
PARTICIPANT = re.compile(r"\D{3,}?(\d+)")
ADDRESS = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
BLACKBOARD_COLUMN = re.compile(r"(?P<title>.*?)\s*(\[(?P<points>[^\[\]]*)\])?\s*\|\s*\d+")
MAX_TITLE_ROWS = 20


def plain(text: str) -> str:
    return "".join(words(unicodedata.normalize("NFKC", text))).replace("_", "").casefold()


@dataclass(frozen=True)
class Line:
    person: Person
    fields: list[Field]

    def __getitem__(self, column: int | None) -> str:
        return self.fields[column].value if column is not None and column < len(self.fields) else ""


class Sheet:
    """`platform` is empty for a plain roster. `others` are rows such as Points Possible."""

    def __init__(self, path: Path) -> None:
        self.table = Table(path)
        self.separator, number, self.platform = self._find_headings()
        heading, *rows = islice(self.table.rows(self.separator), number, None)
        self.headings = [field.value for field in heading]
        lines = [Line(Person(), row) for row in rows if [f.value for f in row] != self.headings]
        self.columns = {kind: self.column(*names.split()) for kind, names in HEADINGS.items()}
        if self.platform == CANVAS:
            self.columns |= {"lms": self.column("id"), "login": self.column("sisloginid")}
        elif self.platform == MOODLE:  # its headings are translated, so go by what is in them
            having_at = (
                j for j in range(len(heading)) if any(ADDRESS.fullmatch(line[j]) for line in lines)
            )
            name = self.columns["name"] or (1 if self.column("status") != 1 else None)
            self.columns = {"lms": self.column("identifier") or 0, "name": name}
            self.columns["email"] = next(having_at, None)
            if name == self.columns["email"]:
                self.columns["name"] = None
        # A placeholder such as n/a, or an address that two students share, identifies nobody.
        addresses = Counter(line[self.columns["email"]].casefold() for line in lines)
        self.addresses = {
            text for text, n in addresses.items() if n == 1 and ADDRESS.fullmatch(text)
        }
        self.numbered = [
            (name, j) for name in HEADINGS["login"].split() if (j := self.column(name)) is not None
        ]
        people = [Line(self._person(line), line.fields) for line in lines]
        self.lines = [line for line in people if line.person.known_as]
        self.others = [line for line in people if not line.person.known_as]
        if not self.lines:
            raise Refusal(f"{path.name} lists no students.")

    def column(self, *names: str) -> int | None:
        known = [plain(heading) for heading in self.headings]
        return next((known.index(name) for name in names if name and name in known), None)

    def require_participant(self, keys: set[str]) -> None:
        """Moodle numbers participants by assignment, so none in common means the wrong file."""
        if keys.isdisjoint(line.person.key for line in self.lines):
            name = self.table.name
            raise Refusal(f"{name} is another assignment's worksheet: no participant matches.")

    def _find_headings(self) -> tuple[str, int, str]:
        """The separator, the number of the row of headings, and the platform."""
        found = []
        for separator in ",;\t|":
            rows = [
                [f.value for f in row] for row in islice(self.table.rows(separator), MAX_TITLE_ROWS)
            ]
            for number, row in enumerate(rows):
                if (platform := _platform(row, rows[number + 1 :])) is not None:
                    found.append((len(row), separator, number, platform))
                    break
        if not found:
            raise Refusal(
                f"{self.table.name} is not a Canvas, Moodle or Blackboard gradebook, nor a roster "
                "with a heading such as id, username or email."
            )
        return max(found, key=lambda entry: entry[0])[1:]

    def _person(self, line: Line) -> Person:
        key, login, email, first, last, name = (
            line[self.columns.get(kind)]
            for kind in ("lms", "login", "email", "first", "last", "name")
        )
        email = email if email.casefold() in self.addresses else ""
        if name and not last:
            last, comma, rest = name.rpartition(",") if self.platform != MOODLE else ("", "", "")
            first, last = (rest.strip(), last) if comma else (first, name)
        if self.platform == MOODLE:
            key = match[1] if (match := PARTICIPANT.fullmatch(key)) else ""
        elif self.platform == BLACKBOARD:
            key = login.casefold()
        elif not re.search(r"\w", key + login + email):
            key = login = email = ""
        elif key:
            key = unicodedata.normalize("NFKC", key)
            if not (match := re.fullmatch(r"(\d+)([.,]0+)?", key)):
                raise Refusal(
                    f"{self.table.name}: the ID of {name or login} is {key!r}, not a number."
                )
            key = match[1]
        numbers = tuple(
            (name, line[j]) for name, j in self.numbered if line[j] and self.platform != MOODLE
        )
        return Person(self.platform or CANVAS * bool(key), key, login, email, first, last, numbers)


def _platform(row: list[str], below: list[list[str]]) -> str | None:
    """The platform whose headings these are: empty for a roster, and None if they are not any."""
    names = set(map(plain, row))
    if {"id", "section"} <= names and names & {"student", "lastname"}:
        return CANVAS
    if "username" in names and any(map(BLACKBOARD_COLUMN.fullmatch, row)):
        return BLACKBOARD
    prefixes = {re.sub(r"\d+$", "", other[0]) for other in below if PARTICIPANT.fullmatch(other[0])}
    keyed = names & set(HEADINGS["login"].split())
    is_worksheet = (
        sum(map(bool, row)) > 4 and len(prefixes) == 1 and PARTICIPANT.fullmatch(below[0][0])
    )
    is_roster = names & set(HEADINGS["first"].split())  # a worksheet has only the full name
    columns = zip(*(other for other in below if len(other) == len(row)), strict=True)
    has_maximum = any(
        len(set(column)) == 1 and re.fullmatch(r"\d+[.,]\d\d", column[0]) for column in columns
    )
    if {"identifier", "grade"} <= names or (is_worksheet and not is_roster and has_maximum):
        return MOODLE
    return "" if keyed or names & set(HEADINGS["email"].split()) else None
