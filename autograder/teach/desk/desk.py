"""What all the desk's screens share, and the first of them: what there is to mark."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import jinja2
from markupsafe import Markup

from autograder.errors import Refusal
from autograder.notebooks.cells import Unreadable
from autograder.teach.course import Course
from autograder.teach.desk.brief import Source
from autograder.teach.desk.piles import Shelf
from autograder.teach.desk.seats import Seat, Seats
from autograder.teach.desk.work import file_time
from autograder.teach.gradebook.by_hand.ledger import Ledger
from autograder.teach.gradebook.by_hand.rubric import Asked, Entry
from autograder.teach.reports.pages import PAGES

MAX_COMMENT = 20_000  # characters
TEMPLATES = PAGES.overlay(loader=jinja2.PackageLoader("autograder.teach.desk"))
type Place = dict[str, str]  # what a screen shows: a `question` or `reviews`, and an `id`
type Screen = dict[str, Any]  # its place, its title, and the HTML of its parts


@dataclass(frozen=True)
class Request:
    seat: Seat
    fields: Mapping[str, Sequence[str]]
    files: dict[str, bytes] = field(default_factory=dict)

    def __getitem__(self, name: str) -> str:
        return next(iter(self.all(name)), "")

    def all(self, name: str) -> Sequence[str]:
        return self.fields.get(name, ())

    def to(self, place: Place) -> Request:
        """A request by the same marker, to see that place."""
        kept = {name: self.all(name) for name in ("named", "having")}
        return Request(self.seat, kept | {name: [value] for name, value in place.items()})

    @property
    def comment(self) -> str:
        if len(text := self["comment"].replace("\r\n", "\n")) > MAX_COMMENT:
            raise Refusal(f"A comment can have {MAX_COMMENT:,} characters at most.")
        return text


class Desk:
    def __init__(self, course: Course, ledger: Ledger, assignment: str | None) -> None:
        self.course, self.ledger, self.assignment = course, ledger, assignment
        self.seats = Seats()
        self._shelves = lru_cache(maxsize=64)(self._read_source)

    def questions(self, assignment: str | None = None) -> list[Asked]:
        """Tests and all, in the order of their notebooks. Those with no source are left out."""
        found = defaultdict(list)
        for asked in self.ledger.questions():
            if {assignment, self.assignment} <= {None, asked.assignment}:
                found[asked.assignment, asked.notebook].append(asked)
        return [
            asked
            for (name, notebook), each in found.items()
            if self._path(name, notebook).exists()
            for places in [self.shelf(each[0]).source.places]
            for asked in sorted(each, key=lambda asked: places.get(asked.name, len(places)))
        ]

    def shelf(self, asked: Asked) -> Shelf:
        where = asked.assignment, asked.notebook
        return self._shelves(*where, file_time(self._path(*where)))

    def overview(self, request: Request) -> Screen:
        request.seat.queue = request.seat.holding = ""
        reviews = self.ledger.reviews()
        rows: dict[str, list[dict[str, Any]]] = {}
        for asked in self.questions():
            listed, shelf = rows.setdefault(asked.assignment, []), self.shelf(asked)
            row = {"asked": asked, "title": shelf.source.title(asked.name)}
            if reweighted := self.ledger.reweighted(asked):
                listed.append(row | {"reweighted": reweighted})
            elif asked.name in shelf.names:
                entries = self.ledger.entries(asked)
                if any(entry.is_open for entry in entries):  # some may have no work to see
                    entries = [e for pile in shelf.piles(asked, entries).values() for e in pile]
                listed.append(row | {"progress": progress(entries)})
        untimed = {name: self.ledger.untimed(name) for name in rows}
        page = render("overview", assignments=rows, reviews=reviews, untimed=untimed)
        return {"place": {}, "title": "Marking", "work": page}

    def _path(self, assignment: str, notebook: str) -> Any:
        return self.course.path("source", assignment) / f"{notebook}.ipynb"

    def _read_source(self, assignment: str, notebook: str, _time: object) -> Shelf:
        path = self._path(assignment, notebook)
        try:
            return Shelf(self.course, Source(self.course, assignment, path.read_bytes()))
        except Unreadable as error:
            raise Refusal(f"{path.name} in the source of {assignment} {error}.") from error


def progress(entries: Sequence[Entry]) -> dict[str, Any]:
    """Blank answers are left out of the means, or whoever took those would seem harsh."""
    given = defaultdict(list)
    for entry in entries:
        if not entry.is_open:
            given[entry.who or "the formgrader"].append(entry)
    markers = []
    for who, marked in sorted(given.items()):
        scores = [e.score or 0.0 for e in marked if not e.was_blank]
        markers.append((who, len(marked), sum(scores) / len(scores) if scores else None))
    return {"done": sum(map(len, given.values())), "total": len(entries), "markers": markers}


def render(name: str, /, **facts: Any) -> Markup:
    return Markup(TEMPLATES.get_template(f"{name}.html").render(facts))
