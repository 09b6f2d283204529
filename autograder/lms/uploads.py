"""Reads who handed in what, and when, from the names in a download."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from autograder.errors import Refusal
from autograder.lms.people import BLACKBOARD, CANVAS, FOLDER, MOODLE, Person
from autograder.notebooks.files import is_notebook
from autograder.userfiles.zips import Entry

CANVAS_NAME = re.compile(
    r"(?:(?=(?:LATE_)?anon_)|(?P<name>[^/]+?)_)(?P<late>(?:LATE|late)_)?"
    r"(?P<id>anon_[^\W_]+|[1-9]\d*)_(?P<order>[1-9]\d*)_(?P<file>.+)"
)
MOODLE_NAME = re.compile(
    r"(?P<prefix>(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_file_?)/?(?P<file>.+)"
)
BLACKBOARD_NAME = re.compile(
    r"(?P<stem>[^/]+_[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)


@dataclass
class Attempt:
    person: Person
    order: int  # higher for a later attempt of the same student
    files: dict[str, Entry] = field(default_factory=dict)
    time: str = ""  # in the platform's time zone
    late: bool = False
    reply_as: str = ""  # how the path of a feedback file should start, for the platform to place it


type Found = tuple[Attempt, str] | None  # an attempt without its files, and this file's own name


def sort_out(
    entries: list[Entry], own_names: Collection[str], usernames: Collection[str], title: str | None
) -> tuple[str, list[Attempt], list[str]]:
    """The platform, the attempts, and the files that are nobody's.

    `own_names` are the assignment's and its notebooks', which say nothing about a student.
    `usernames` and `title` tell where in a Blackboard name the title ends.
    """
    entries = _unwrapped(entries, own_names)
    stems = {m["stem"] for e in entries if (m := BLACKBOARD_NAME.fullmatch(str(e.path)))}
    start = f"{title}_" if title else _title(stems, own_names, usernames)
    readers: dict[str, Callable[[Entry], Found]] = {
        BLACKBOARD: lambda entry: _blackboard(entry, start),
        MOODLE: _moodle,
        CANVAS: _canvas,
    }
    counts = {name: sum(bool(read(entry)) for entry in entries) for name, read in readers.items()}
    people = {found[0].person for found in map(_canvas, entries) if found}
    if len({person.key for person in people}) < len(people):  # so those were dates, not user ids
        counts[CANVAS] = 0
    platform = max(counts, key=counts.__getitem__)
    notebooks = sum(is_notebook(entry.path.name) for entry in entries)
    if 2 * counts[platform] < max(notebooks, 1):
        platform, readers[FOLDER] = FOLDER, lambda entry: _folder(entry, own_names)

    attempts: dict[tuple[str, str], Attempt] = {}
    unplaced = []
    for entry in entries:
        if found := readers[platform](entry):
            new, name = found
            attempt = attempts.setdefault((new.person.key or new.person.login, new.time), new)
            attempt.order = max(attempt.order, new.order)
            if name:
                attempt.files[name if name not in attempt.files else f"{new.order}_{name}"] = entry
        else:
            unplaced.append(str(entry.path))
    return platform, sorted(attempts.values(), key=lambda attempt: attempt.order), unplaced


def _unwrapped(entries: list[Entry], own_names: Collection[str]) -> list[Entry]:
    """Without the one folder round everything that comes of unpacking and zipping again."""
    while len({e.path.parts[0] for e in entries}) == 1 and all(e.path.parent.name for e in entries):
        inner = [replace(e, path=PurePosixPath(*e.path.parts[1:])) for e in entries]
        names = [str(entry.path) for entry in inner]
        patterns = (CANVAS_NAME, MOODLE_NAME, BLACKBOARD_NAME)
        named = any(pattern.fullmatch(name) for name in names for pattern in patterns)
        several = len({e.path.parts[0] for e in inner if is_notebook(e.path.name)}) > 1
        is_students = any(name.removesuffix(".ipynb") in own_names for name in names)
        if MOODLE_NAME.fullmatch(str(entries[0].path)) or not (
            named or (several and not is_students)
        ):
            break
        entries = inner
    return entries


def _canvas(entry: Entry) -> Found:
    if not (m := CANVAS_NAME.fullmatch(str(entry.path))):
        return None
    person = Person(CANVAS, m["id"], last=m["name"] or "", is_abridged=True)
    prefix = str(entry.path).removesuffix(m["file"])
    return Attempt(person, int(m["order"][:18]), late=bool(m["late"]), reply_as=prefix), m["file"]


def _moodle(entry: Entry) -> Found:
    if not (m := MOODLE_NAME.fullmatch(str(entry.path))):
        return None
    person = Person(MOODLE, m["id"], last=m["name"].replace("_", " "))
    return Attempt(person, entry.modified, reply_as=m["prefix"] + "/"), m["file"]


def _blackboard(entry: Entry, title: str) -> Found:
    m = BLACKBOARD_NAME.fullmatch(str(entry.path))
    if not m or not m["stem"].startswith(title):
        return None
    username = m["stem"].removeprefix(title)
    person = Person(BLACKBOARD, username.casefold(), login=username)
    return Attempt(person, int(m["time"].replace("-", "")), time=m["time"]), m["file"] or ""


def _title(stems: set[str], own_names: Collection[str], usernames: Collection[str]) -> str:
    """Titles and usernames may both hold underscores, but only the title is the same for all."""
    if not stems:
        return ""
    first = min(stems)
    starts = [first[: m.end()] for m in re.finditer("_", first)]
    shared = [start for start in starts if all(stem.startswith(start) for stem in stems)]
    shared = shared or starts[:1]
    shared = [start for start in shared if " " not in first.removeprefix(start)] or shared
    endings = tuple(f"{name}_".casefold() for name in own_names)
    shared = [start for start in shared if start.casefold().endswith(endings)] or shared
    known = {
        start: sum(stem.removeprefix(start).casefold() in usernames for stem in stems)
        for start in shared
    }
    best = [start for start in shared if known[start] == max(known.values())]
    if len(best) > 1 and (known[best[0]] or len(stems) == 1):
        raise Refusal(f"In {first!r}, where does the assignment's title end? Give it as --title.")
    return best[-1]


def _folder(entry: Entry, own_names: Collection[str]) -> Found:
    """Either a folder for each student, or a file such as `sample-student_ps1.ipynb`."""
    student, *rest = entry.path.parts
    if rest:
        name = "/".join(rest[1:] if rest[0] in own_names and rest[1:] else rest)
    elif is_notebook(student) or student.lower().endswith(".zip"):
        name, student = student, re.sub(r"( ?\(\d+\))?\.(ipynb|zip).*$", "", student, flags=re.I)
        for own in map(re.escape, sorted(own_names, key=len, reverse=True)):
            student = re.sub(rf"^{own}([-_ ]+|$)|[-_ ]+{own}$", "", student, flags=re.I)
    else:
        return None
    return (Attempt(Person(FOLDER, login=student), entry.modified), name) if student else None
