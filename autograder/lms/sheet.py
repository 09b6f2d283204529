"""A list of students: a platform's gradebook file, or a roster typed by hand."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from autograder.errors import Refusal
from autograder.lms.people import ANY_PLATFORM, BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE, Person
from autograder.lms.table import Field, Table
from autograder.userfiles.spelling import plain

HEADINGS = {  # each as `plain` writes it, the likeliest first
    "login": "sisloginid username login loginid netid user id studentid userid "
    "studentnumber sisuserid matrikelnummer orgdefinedid",
    "email": "emailaddress email mail emailadresse adressedecourriel",
    "first": "firstname givenname forename first vorname",
    "last": "lastname familyname surname last nachname",
    "name": "student fullname name studentname member",
    "lms": "lmsuserid canvasuserid",
}
PARTICIPANT = re.compile(r"\D{3,}?(\d+)")
ADDRESS = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
BLACKBOARD_COLUMN = re.compile(r"(?P<title>.*?)\s*(\[(?P<points>[^\[\]]*)\])?\s*\|\s*\d+")
BRIGHTSPACE_COLUMN = re.compile(
    r"(?P<title>.*?)\s*Points Grade\s*(<.*?(Max ?Points:\s*(?P<points>[\d.,]+).*)?>)?",
    re.IGNORECASE,
)
TOTAL = re.compile(r"((grand|sub)?totals?|gesamt(ergebnis)?|summe)\d*(students)?")  # when `plain`
MAX_TITLE_ROWS = 20


@dataclass(frozen=True)
class Line:
    person: Person
    fields: list[Field]

    def __getitem__(self, column: int | None) -> str:
        return self.fields[column].value if column is not None and column < len(self.fields) else ""


class Sheet:
    """`platform` is empty for a plain roster. `others` are rows such as Points Possible.

    With `by_name`, a row needs no identifier beyond a name.
    """

    def __init__(self, path: Path, by_name: bool = False) -> None:
        self.table, self.by_name = Table(path), by_name
        self.separator, number, self.platform = self._find_headings()
        heading, *rows = islice(self.table.rows(self.separator), number, None)
        self.headings = [field.value for field in heading]
        cells = [[field.value for field in row] for row in rows]
        lines = [
            Line(Person(), row)
            for row, values in zip(rows, cells, strict=True)
            if values != self.headings and not _is_total(values)
        ]
        # A worksheet's headings are translated, so its columns are known by their order too.
        self.order = list(range(len(heading)))
        self.columns = {kind: self.column(*names.split()) for kind, names in HEADINGS.items()}
        if self.platform == CANVAS:
            self.columns |= {"lms": self.column("id"), "login": self.column("sisloginid")}
        elif self.platform == MOODLE:
            self.order = _worksheet_order(self.headings, cells[:MAX_TITLE_ROWS]) or self.order
            first, second = self.order[:2]
            having_at = (
                j for j in range(len(heading)) if any(ADDRESS.fullmatch(line[j]) for line in lines)
            )
            name, key = self.columns["name"], self.column("identifier")
            if name is None and second != self.column("status"):
                name = second
            self.columns = {"lms": first if key is None else key, "name": name}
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
        self.lines = [line for line in people if self._is_student(line.person)]
        self.others = [line for line in people if not self._is_student(line.person)]
        if not self.lines:
            raise Refusal(f"{path.name} lists no students.")

    def column(self, *names: str) -> int | None:
        known = [plain(heading) for heading in self.headings]
        return next((known.index(name) for name in names if name and name in known), None)

    def before(self, column: int) -> int:
        """The column that the platform writes ahead of that one."""
        return self.order[self.order.index(column) - 1]

    def require_participant(self, keys: set[str]) -> None:
        """Moodle numbers participants by assignment, so none in common means the wrong file."""
        if keys.isdisjoint(line.person.key for line in self.lines):
            name = self.table.name
            raise Refusal(f"{name} is another assignment's worksheet: no participant matches.")

    def _is_student(self, person: Person) -> bool:
        return bool(person.known_as or (self.by_name and not self.platform and plain(person.name)))

    def _find_headings(self) -> tuple[str, int, str]:
        """The separator, the number of the row of headings, and the platform."""
        found = []
        for separator in ",;\t|":
            rows = [
                [f.value for f in row] for row in islice(self.table.rows(separator), MAX_TITLE_ROWS)
            ]
            for number, row in enumerate(rows):
                if (platform := _platform(row, rows[number + 1 :], self.by_name)) is not None:
                    found.append((len(row), separator, number, platform))
                    break
        if not found:
            raise Refusal(
                f"{self.table.name} is not a {ANY_PLATFORM} gradebook, nor a list of students "
                "with a heading such as id, username or email."
            )
        return max(found, key=lambda entry: entry[0])[1:]

    def _person(self, line: Line) -> Person:
        key, login, email, first, last, name = (
            " ".join(line[self.columns.get(kind)].split())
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
        elif self.platform == BRIGHTSPACE:  # the mark keeps a spreadsheet from dropping zeros
            ids = (login, line[self.column("orgdefinedid")])
            login = next((each.removeprefix("#") for each in ids if plain(each)), "")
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
            (name, number)
            for name, j in self.numbered
            if (number := line[j].removeprefix("#")) and self.platform != MOODLE
        )
        return Person(self.platform or CANVAS * bool(key), key, login, email, first, last, numbers)


def _platform(row: list[str], below: list[list[str]], by_name: bool) -> str | None:
    """The platform whose headings these are: empty for a roster, and None if they are not any."""
    names = set(map(plain, row))
    if {"id", "section"} <= names and names & {"student", "lastname"}:
        return CANVAS
    if "username" in names and any(map(BLACKBOARD_COLUMN.fullmatch, row)):
        return BLACKBOARD
    is_brightspaces = "endoflineindicator" in names or any(map(BRIGHTSPACE_COLUMN.fullmatch, row))
    if is_brightspaces and names & {"username", "orgdefinedid"}:
        return BRIGHTSPACE
    is_roster = names & set(HEADINGS["first"].split())  # a worksheet has only the full name
    if {"identifier", "grade"} <= names or (not is_roster and _worksheet_order(row, below)):
        return MOODLE
    kinds = ["login", "email", "lms", *(["name", "last"] if by_name and len(row) > 1 else [])]
    return "" if any(names & set(HEADINGS[kind].split()) for kind in kinds) else None


def _is_total(row: list[str]) -> bool:
    """A spreadsheet's row of sums: a word for that, and nothing else but numbers."""
    texts = (cell for cell in row if not re.fullmatch(r"[\d\W]*", cell))
    return bool(TOTAL.fullmatch(plain(next(texts, "")))) and not any(texts)


def _worksheet_order(row: list[str], below: list[list[str]]) -> list[int]:
    """Its columns from the first on, which may be on the right. Empty if it is no worksheet."""
    for way in (1, -1):
        if _is_worksheet(row[::way], [other[::way] for other in below]):
            return list(range(len(row)))[::way]
    return []


def _is_worksheet(row: list[str], below: list[list[str]]) -> bool:
    """In any language: numbered participants, and a maximum that is the same for all."""
    rows = [other for other in below if PARTICIPANT.fullmatch(other[0])]
    prefixes = {re.sub(r"\d+$", "", other[0]) for other in rows}
    if sum(map(bool, row)) < 5 or len(prefixes) != 1 or 2 * len(rows) < len(below) - 2:
        return False
    whole = (other for other in rows if len(other) == len(row))
    columns = [set(column) for column in zip(*whole, strict=True)]

    def holds(j: int, pattern: str) -> bool:
        return j < len(columns) and all(re.fullmatch(pattern, cell) for cell in columns[j])

    # A roster may have one year for all, so a round number needs the grades before it, and
    # after it the words that say whether a grade can be changed.
    return any(
        holds(j, r"\d+[.,]\d\d")
        or (holds(j, r"\d[\d.,eE+]*") and holds(j - 1, r"[\d.,eE+]*") and holds(j + 1, r"[^\d@]+"))
        for j in range(3, len(columns))
        if len(columns[j]) == 1
    )
