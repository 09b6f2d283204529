"""Settling reviews: each with its reason and its cells, to accept, override or replace."""

import re
import subprocess
import sys
from contextlib import suppress
from typing import Any, NamedTuple

from autograder.errors import Refusal
from autograder.notebooks.cells import Unreadable, read_notebook
from autograder.notebooks.files import PAPERWORK, Files, digest, is_module, is_notebook, is_safe
from autograder.teach.attempts.history import History
from autograder.teach.desk.brief import flag
from autograder.teach.desk.desk import Desk, Place, Request, Screen, render
from autograder.teach.desk.scheme import read_points
from autograder.teach.desk.seats import choose
from autograder.teach.desk.work import Work
from autograder.teach.gradebook.by_hand.ledger import Review
from autograder.teach.gradebook.by_hand.marking import given
from autograder.teach.gradebook.by_hand.rubric import Asked, Conflict, Entry, Mark
from autograder.userfiles.spelling import words


class Row(NamedTuple):
    asked: Asked
    entry: Entry
    title: str
    work: Work

    @property
    def score(self) -> float | None:
        return self.entry.automatic if self.entry.score is None else self.entry.score

    @property
    def is_elsewhere(self) -> bool:
        """A written answer that waits in its question's queue, and is marked there."""
        return bool(self.asked.comment_id and self.work.cells) and self.entry.score is None

    @property
    def seen(self) -> str:
        return digest({}, repr(self.entry.mark))[:16]


class Reviews:
    def __init__(self, desk: Desk, request: Request) -> None:
        self.desk, self.ledger, self.request, self.seat = desk, desk.ledger, request, request.seat
        self.assignment = request["reviews"]
        self.here = {"reviews": self.assignment, "id": request["id"]}

    def show(self) -> Screen | None:
        named, queue = bool(self.request["named"]), f"reviews of {self.assignment}"
        held = self.desk.seats.held(queue, self.seat)
        with self.ledger.reading():
            waiting, wanted = self.ledger.reviews()[self.assignment], self.request["id"]
            if self.request["step"] or not wanted:
                ids = sorted({*waiting, wanted} - {""})
                at = ids.index(wanted) if wanted else -1
                taken = set() if self.request["step"] == "any" else set(held)
                place = choose(ids, [id_ in waiting for id_ in ids], taken, at)
                if place is None:
                    return None
                wanted = ids[place]
            review, rows = self._load(wanted)
            [name] = self.ledger.names(self.assignment, [review.standing.student])
        self.seat.queue, self.seat.holding = queue, wanted
        standing = review.standing
        hide = (lambda text: text) if named else _hider(name, *standing.details)
        reasons = " ".join(standing.causes)
        concerned = [
            row
            for row in rows
            if not row.is_elsewhere
            if row.score is None or row.entry.in_doubt or f"`{row.asked.name}`" in reasons
            or (row.score < row.asked.points and not row.asked.comment_id)
        ]  # fmt: skip
        return {
            "place": {"reviews": self.assignment, "id": wanted},
            "title": f"{self.assignment}: reviews",
            "brief": render(
                "reasons",
                review=review,
                causes=list(map(hide, standing.causes)),
                files=[(hide(file), len(data)) for file, data in self._files(review).items()],
            ),
            "work": render(
                "review",
                cells=list(self._cells(rows, concerned, reasons, named)),
                has_work=any(row.work.cells for row in rows),
                name=name * named,
                holder=held.get(wanted),
            ),
            "panel": render(
                "settling",
                review=review,
                concerned=concerned,
                others=[row for row in rows if row not in concerned and not row.is_elsewhere],
                seen=_seen(review, rows),
                left=len(waiting),
            ),
        }

    def _load(self, id_: str) -> tuple[Review, list[Row]]:
        review, rows, works = self.ledger.review(id_), [], dict[str, Work]()
        if review.assignment != self.assignment or self.desk.assignment not in (
            None,
            self.assignment,
        ):
            raise Refusal("That submission is not on this desk.")
        for asked in self.desk.questions(self.assignment):
            shelf = self.desk.shelf(asked)
            for entry in self.ledger.entries(asked, [review.standing.student]):
                if asked.notebook not in works:
                    works[asked.notebook] = shelf.work(asked, entry)
                rows.append(
                    Row(asked, entry, shelf.source.title(asked.name), works[asked.notebook])
                )
        return review, rows

    def _cells(self, rows: list[Row], concerned: list[Row], reasons: str, named: bool) -> Any:
        """The questions in doubt with their answers, and any cell that is named or that failed."""
        for work in dict.fromkeys(row.work for row in rows):
            asked = {row.asked.name: row for row in concerned if row.work is work}
            wanted = {*asked, *map(work.source.answer_for, asked)}
            for number, cell in enumerate(work.cells, 1):
                name, outputs = flag(cell, "grade_id"), cell.get("outputs") or []
                failed = any(o["output_type"] == "error" for o in outputs)
                is_named = f"`{name}`" in reasons or f"(number {number})" in reasons
                if (name and name in wanted) or failed or is_named:
                    yield asked.get(name), name, work.html(cell, named), work.is_own(cell)

    def _files(self, review: Review) -> Files:
        with suppress(Unreadable, OSError):
            files = self.desk.course.submission(self.assignment, review.standing.student)
            return {name: data for name, data in files.items() if name not in PAPERWORK}
        return {}

    def save(self) -> tuple[Place, str]:
        """Accept the marks, with any that were typed over them."""
        request, who = self.request, self.seat.marker
        with self.ledger.writing():
            review, rows = self._load(request["id"])
            if request["seen"] != _seen(review, rows):
                raise Conflict("This was regraded or settled while it was on your screen.")
            changes = [(row, new) for row in rows if (new := self._decided(row)) != row.entry]
            waited = {row.asked for row, _ in changes if self.ledger.reweighted(row.asked)}
            for row, new in changes:
                self.ledger.write(row.asked, [(row.entry, new)], who, "marked in a review")
            self.ledger.remark(review, request.comment)
            self.ledger.settle(review, who)
            after = self._state()

        def undo() -> Place:
            with self.ledger.writing():
                if self._state() != after:
                    raise Conflict("That submission has changed since, so it was not undone.")
                now = {row.asked: row.entry for row in self._load(review.id)[1]}
                for row, _ in changes:
                    write = self.ledger.write_scored if row.asked in waited else self.ledger.write
                    write(row.asked, [(now[row.asked], row.entry)], who, "a mark was undone")
                self.ledger.remark(review, review.standing.remark)
                self.ledger.settle(review, who, settled=not review.is_open)
            return self.here

        self.desk.seats.undos[who].append(undo)
        moved = sum(new.mark != row.entry.mark for row, new in changes)
        return self.here, f"Settled, with {moved or 'no'} mark{'s' * (moved != 1)} changed."

    def _decided(self, row: Row) -> Entry:
        entry, name = row.entry, row.asked.id
        if not self.request.all(f"seen-{name}"):
            return entry  # it was not on the form
        if self.request[f"seen-{name}"] != row.seen:
            raise Conflict(f"{entry.who or 'Someone else'} has just marked “{row.title}”.")
        if not (typed := self.request[f"mark-{name}"]):
            raise Refusal(f"“{row.title}” needs a mark. 0 gives no points to all that have none.")
        is_too_high = (entry.score or 0) > row.asked.points  # as after a re-weighting
        if typed == self.request[f"shown-{name}"] and not is_too_high:
            return given(entry, entry.mark, self.seat.marker) if entry.in_doubt else entry
        mark = Mark((), read_points(typed, 0, row.asked.points), entry.mark.comment)
        return given(entry, mark, self.seat.marker, is_blank=not row.work.cells)

    def _state(self) -> object:
        review, rows = self._load(self.request["id"])
        on_form = [
            (row.asked, row.entry, bool(self.ledger.reweighted(row.asked)))
            for row in rows
            if self.request.all(f"seen-{row.asked.id}")
        ]
        return _seen(review, rows), on_form

    def notebook(self) -> Screen:
        with self.ledger.reading():
            works = list(dict.fromkeys(row.work for row in self._load(self.request["id"])[1]))
        return {
            "notebook": render("notebook", works=works, named=bool(self.request["named"]), at="")
        }

    def file(self) -> tuple[str, bytes]:
        """One of the files that were handed in, under a name that does not say whose it is."""
        with self.ledger.reading():
            files = list(self._files(self._load(self.request["id"])[0]).items())
        for number, (name, data) in enumerate(files):
            if str(number) == self.request["file"]:
                ending = re.search(r"(\.\w{1,8})?\Z", name, re.ASCII)
                return f"handed-in{ending[0] if ending else ''}", data
        raise Refusal("That file is no longer there.")

    def replacement(self) -> tuple[str, Files]:
        """The student, and the sound notebooks that were sent for them."""
        with self.ledger.reading():
            review, rows = self._load(self.request["id"])
        if self.request["seen"] != _seen(review, rows):
            raise Conflict("This was regraded or settled while it was on your screen.")
        if not self.request.files:
            raise Refusal("Choose a notebook first.")
        for name, data in self.request.files.items():
            if "/" in name or not (is_safe(name) and (is_notebook(name) or is_module(name))):
                raise Refusal(f"{name[:80]} is not named as a notebook or a Python file is.")
            try:
                if is_notebook(name):
                    read_notebook(data)
            except Unreadable as error:
                raise Refusal(f"{name} {error}.") from error
        return review.standing.student, self.request.files

    def replace(self, student: str, notebooks: Files) -> str:
        """Takes seconds, and uses no state of the desk's, so it can run in a thread."""
        course = self.desk.course
        with course.locked():
            History(course, self.assignment, student).mend(notebooks)
        command = ["-P", "-m", "autograder", "grade", f"--course={course.root}"]
        command += [f"--student={student}", "--", self.assignment]
        done = subprocess.run([sys.executable, *command], capture_output=True, encoding="utf-8")
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2].removeprefix("Error: ")
            raise Refusal(f"The notebook is in place, but it could not be graded: {cause}")
        return "Replaced and graded. The earlier files are in attempts/."


def _seen(review: Review, rows: list[Row]) -> str:
    """The work, the reasons and the automatic marks, and the files in case a regrade is midway."""
    standing = review.standing
    facts = [review.work, review.is_open, standing.causes, standing.remark]
    return digest({}, repr([facts, [(r.entry.automatic, r.work.time) for r in rows]]))[:16]


def _hider(*names: str | None) -> Any:
    """Students put their names into their files' names."""
    parts = {word for name in names for word in words((name or "").partition("@")[0])}
    pattern = "|".join(map(re.escape, sorted(parts, key=len, reverse=True)))
    in_a_name = re.compile(rf"(?i)(?<![^\W_])(?:{pattern})(?![^\W_])(?=[\w ()-]*?[\w)]?[./]\w)")
    return lambda text: in_a_name.sub("…", text)
