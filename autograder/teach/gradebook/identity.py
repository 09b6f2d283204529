"""Keeps one identity for a student, however each platform and each file names them."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain, count
from typing import Any

from nbgrader import api
from sqlalchemy.orm import Session

from autograder.lms.people import BRIGHTSPACE, CANVAS, MOODLE, Person
from autograder.lms.sheet import HEADINGS
from autograder.teach.gradebook.people.tables import Group
from autograder.teach.gradebook.tables import Alias
from autograder.userfiles.spelling import could_be_same, normalise, spelling, words

UNIQUE = ("orgdefinedid",)  # the headings of numbers that no two students of a school share

type Key = tuple[str, str]  # a kind of identifier, and its value


class Directory:
    """Identifiers decide. A name is used only where there is nothing else, and it is unique."""

    def __init__(self, db: Session, assignment: str) -> None:
        self.db, self.assignment = db, assignment
        self.students: dict[str, Any] = {}
        self.owner: dict[Key, str] = {}
        self.kinds: dict[str, set[str]] = defaultdict(set)
        self.spelt: dict[str, set[str]] = defaultdict(set)  # by name
        self.alike: dict[str, set[str]] = defaultdict(set)  # by name without accents
        self.saved: set[Key] = set()
        self.groups = {group.id for group in db.query(Group)}  # whom nbgrader takes for students
        for student in db.query(api.Student):
            if student.id not in self.groups:
                self._index(student)
        for alias in db.query(Alias):
            self._link(key := (alias.kind, _folded(alias.value)), alias.student_id)
            self.saved.add(key)

    @property
    def participant(self) -> str:
        """Moodle numbers its participants afresh for each assignment."""
        return f"{MOODLE} {self.assignment}"

    def name(self, student: str) -> str:
        row = self.students[student]
        return f"{row.first_name or ''} {row.last_name or ''}".strip()

    def could_be_called(self, student: str, name: str) -> bool:
        return not (name and self.name(student)) or could_be_same(name, self.name(student))

    def namesakes(self, name: str) -> list[str]:
        return sorted(self.alike.get(normalise(name), ()))

    def find(self, typed: str) -> str | None:
        """By an id, login, address, student number or full name."""
        [student] = self.find_all([Person(login=typed)]).values()
        return student

    def find_all(self, people: Iterable[Person]) -> dict[Person, str | None]:
        names = {person: person.name or person.login for person in people}
        spelt, alike = (Counter(map(form, names.values())) for form in (spelling, normalise))

        def namesakes(person: Person) -> set[str]:
            exact, bare = spelling(names[person]), normalise(names[person])
            # Accents tell people apart, so they are overlooked only in a name that has none and
            # may have lost them: one in the name of a Canvas file or of a folder, or a login.
            if exact == bare and alike[bare] == 1 and (person.is_abridged or not person.name):
                return self.alike.get(bare, set())
            return self.spelt.get(exact, set()) if spelt[exact] == 1 else set()

        return {person: self._find(person, namesakes(person)) for person in names}

    def enrol_all(self, people: Iterable[Person]) -> dict[Person, str]:
        """As `find_all`, but adds those who are new, and remembers what is learnt of each."""
        enrolled = {}
        for person, found in self.find_all(people).items():
            enrolled[person] = found or self._find(person, set()) or self._create(person)
            self.remember(person, enrolled[person])
        return enrolled

    def remember(self, person: Person, student_id: str) -> None:
        student = self.students[student_id]
        if person.name and (person.first or person.email or not student.last_name):
            first, last = _split(person, student.first_name or "", student.last_name or "")
            student.first_name, student.last_name = first[:128] or None, last[:128]
        student.email = person.email[:128] or student.email
        if person.platform == CANVAS:
            student.lms_user_id = person.key
        numbers = [(f"number {heading}", _folded(value)) for heading, value in person.numbers]
        for key in self._keys(person) + numbers:
            if key[0] in (self.participant, BRIGHTSPACE) and self.owner.get(key) != student.id:
                self._unlink(key)  # it was a group's number, or taken for a namesake's
            if key not in self.saved and self.owner.get(key, student.id) == student.id:
                self.db.merge(Alias(kind=key[0], value=key[1], student_id=student.id))
                self.saved.add(key)
                self._link(key, student.id)
        self._index(student)

    def _keys(self, person: Person) -> list[Key]:
        kind = self.participant if person.platform == MOODLE else person.platform
        keys = [(kind, person.key), ("login", person.login), ("email", person.email)]
        return [(kind, _folded(value)) for kind, value in keys if value]

    def _find(self, person: Person, namesakes: set[str]) -> str | None:
        keys = self._keys(person)
        # Someone who already has another id on the same platform is someone else.
        exclusive = {kind for kind, _ in keys[:1] if person.key}
        numbers = [(f"number {kind}", _folded(n)) for kind, n in person.numbers if kind in UNIQUE]
        for key in filter(self.owner.__contains__, keys + numbers):
            owner = self.owner[key]
            if key[0] in (self.participant, BRIGHTSPACE):  # a group may have the same number
                by_address = self.owner.get(("email", _folded(person.email)))
                if owner == by_address or self.could_be_called(owner, person.name):
                    return owner
            elif key[0] in exclusive or not self.kinds[owner] & (exclusive - {self.participant}):
                return owner
        login = _folded(person.login)
        guesses = [("id", login), ("email", login), ("id", _folded(person.email))]
        if login and not person.name:  # a folder may be named after any of a student's numbers
            guesses += [(f"number {heading}", login) for heading in HEADINGS["login"].split()]
        candidates = {self.owner[key] for key in guesses if key in self.owner}
        if person.platform == CANVAS and (student := self.owner.get(("id", person.key))):
            unnamed = not self.students[student].last_name
            if unnamed or student in self.alike.get(normalise(person.name or login), ()):
                candidates.add(student)
        if not candidates:
            candidates = namesakes
            if person.login and person.name:  # that login is not theirs, so it is a namesake
                candidates = {c for c in candidates if self.kinds[c] - {"id", "email"}}
        kinds = {kind for kind, _ in keys if kind != "login" or person.name}
        possible = [candidate for candidate in candidates if not self.kinds[candidate] & kinds]
        return possible[0] if len(possible) == len(candidates) == 1 else None

    def _create(self, person: Person) -> str:
        name = f"{person.last}-{person.key}" if person.platform == CANVAS else person.name
        wanted = folder_name(person.login or person.email.partition("@")[0] or name.lower())
        numbered = (f"{wanted}-{n}" for n in count(2))
        choices = chain([wanted, folder_name(f"{wanted}-{person.key}")], numbered)
        free = next(
            c
            for c in choices
            if ("id", _folded(c)) not in self.owner and _folded(c) not in self.groups
        )
        self.db.add(student := api.Student(id=free))
        self._index(student)
        return free

    def _index(self, student: Any) -> None:
        self.students[student.id] = student
        for kind, value in [
            ("id", student.id),
            ("email", student.email),
            (CANVAS, student.lms_user_id),
        ]:
            if value:
                self._link((kind, _folded(value)), student.id)
        first, last = student.first_name or "", student.last_name or ""
        run_together = "".join(words(last + first))  # as Canvas writes it
        for name in filter(words, [f"{first} {last}", run_together]):
            self.spelt[spelling(name)].add(student.id)
            self.alike[normalise(name)].add(student.id)

    def _link(self, key: Key, student: str) -> None:
        if student in self.students:
            self.owner.setdefault(key, student)
            self.kinds[student].add(key[0])

    def _unlink(self, key: Key) -> None:
        if student := self.owner.pop(key, None):
            self.kinds[student].discard(key[0])
        self.saved.discard(key)


def _split(person: Person, first: str, last: str) -> tuple[str, str]:
    """A name that a file gives whole is split as the one that is known, wherever that fits."""
    whole = person.last
    if person.first or not first:
        return person.first, whole
    if spelling(whole) == spelling(f"{first} {last}"):
        return first, last
    parts = whole.split()
    splits = [(" ".join(parts[:n]), " ".join(parts[n:])) for n in range(1, len(parts))]
    fitting = [each for each in splits if normalise(each[1]) == normalise(last)]
    fitting += [each for each in splits if normalise(each[0]) == normalise(first)]
    return fitting[0] if fitting else ("", whole)


def _folded(identifier: str) -> str:
    return unicodedata.normalize("NFC", identifier.casefold())[:128]


def folder_name(text: str) -> str:
    """Safe as a folder, in a web page and in a spreadsheet."""
    safe = "-".join(words(unicodedata.normalize("NFC", text), also=".@-")).strip("-.@")
    return safe[:60] or "student"
