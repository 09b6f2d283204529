"""Marking one question: its screen, saving a mark, and editing its rubric."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest

from autograder.errors import Refusal
from autograder.notebooks.files import digest
from autograder.teach.desk.desk import Desk, Place, Request, Screen, progress, render
from autograder.teach.desk.piles import Key
from autograder.teach.desk.scheme import items_of, read_points
from autograder.teach.desk.seats import choose
from autograder.teach.desk.weighing import require_weighed
from autograder.teach.desk.work import BLANK
from autograder.teach.gradebook.by_hand.marking import given
from autograder.teach.gradebook.by_hand.rubric import Conflict, Entry, Item, Mark, Rubric

MAX_ITEMS, MAX_WORDING, OFFERED_COMMENTS, NAMED = 40, 1000, 200, 50


class Answers:
    def __init__(self, desk: Desk, request: Request) -> None:
        self.desk, self.ledger, self.request, self.seat = desk, desk.ledger, request, request.seat
        with self.ledger.reading():
            found = [asked for asked in desk.questions() if asked.id == request["question"]]
        if not found or found[0].name not in desk.shelf(found[0]).names:
            raise Conflict("That question is no longer in the assignment.")
        self.asked, self.shelf = found[0], desk.shelf(found[0])
        self.brief = self.shelf.source.briefs[self.asked.name]
        self.here = {"question": self.asked.id, "id": request["id"]}
        self.undos = desk.seats.undos[self.seat.marker]

    def show(self) -> Screen | None:
        """The answer `id`, or with `step` the next one that is `open` or `any`. None at the end."""
        asked, request = self.asked, self.request
        if request["brief"] != self._brief_digest():
            with self.ledger.writing():
                self.ledger.start_rubric(asked, items_of(self.brief.bullets, asked.points))
        with self.ledger.reading():
            require_weighed(self.ledger, asked)
            entries = self.ledger.entries(asked)
            while True:
                piles = self.shelf.piles(asked, entries)
                if not (key := self._choose(piles)):
                    return None
                pile = piles[key]
                first = next((entry for entry in pile if entry.id == request["id"]), pile[0])
                work = self.shelf.work(asked, first)
                if self.shelf.key(asked, first) == key:  # or a regrade has just replaced it
                    break
            rubric, named = self.ledger.rubric(asked), bool(request["named"])
            students = [entry.student for entry in pile[:NAMED]]
            names = self.ledger.names(asked.assignment, students) if named else []
        held = self.desk.seats.held(asked.id, self.seat)
        self.seat.queue, self.seat.holding = asked.id, key.answer
        everyone = [entry for each in piles.values() for entry in each]
        comments = Counter(entry.mark.comment for entry in everyone if entry.mark.comment)
        cells = [] if key.answer == BLANK.digest else work.answering(asked.name)
        title = self.shelf.source.title(asked.name)
        screen = {
            "place": {"question": asked.id, "id": first.id},
            "title": f"{asked.assignment}: {title}",
            "work": render(
                "answer",
                cells=[(work.html(cell, named), work.is_own(cell)) for cell in cells],
                entry=first,
                count=len(pile),
                names=names,
                holder=held.get(key.answer),
                twins=[p[0] for k, p in piles.items() if k.answer == key.answer and k != key],
            ),
            "panel": render(
                "marking",
                rubric=rubric,
                rubric_seen=_digest(rubric),
                entry=first,
                seen=key.seen,
                count=len(pile),
                used=Counter(number for entry in everyone for number in entry.mark.ticked),
                question=asked.id,
                having=request["having"],
                comments=[text for text, _ in comments.most_common(OFFERED_COMMENTS)],
                progress=progress(everyone),
            ),
            "briefSeen": self._brief_digest(),
        }
        if request["brief"] != self._brief_digest():
            screen["brief"] = render("brief", brief=self.brief)
        return screen

    def _choose(self, piles: dict[Key, list[Entry]]) -> Key | None:
        keys, step, having = list(piles), self.request["step"], self.request["having"]
        wanted = self.request["id"]
        at = next((p for p, pile in enumerate(piles.values()) for e in pile if e.id == wanted), -1)
        if at >= 0 and not step:
            return keys[at]
        if having:
            fitting = (k for k in keys[at + 1 :] if having in map(str, k.mark.ticked))
            return next(fitting, None)
        is_open = [pile[0].is_open for pile in piles.values()]
        if step == "any" or (at < 0 and not any(is_open)):
            return keys[(at + 1) % len(keys)] if keys else None
        for place, key in enumerate(keys if at >= 0 else []):
            if is_open[place] and key.answer == keys[at].answer and not is_open[at]:
                return key  # the rest of a pile, of which one was marked alone
        held = set(self.desk.seats.held(self.asked.id, self.seat))
        chosen = choose([key.answer for key in keys], is_open, held, at)
        return None if chosen is None else keys[chosen]

    def save(self) -> tuple[Place, str]:
        """Give the mark to all who have the answer and the mark that were on screen."""
        asked, request, who = self.asked, self.request, self.seat.marker
        if asked.name not in self.shelf.orders:  # the desk has restarted, or the source has changed
            with self.ledger.reading():
                self.shelf.piles(asked, self.ledger.entries(asked))
        with self._writing():
            rubric = self.ledger.rubric(asked)
            mark, pile = self._mark(rubric), self._pile_seen()
            if not (first := next((entry for entry in pile if entry.id == request["id"]), None)):
                self._explain(mark)
                return self.here, "That was saved already."
            pile = [first] if request["alone"] else pile
            blank = request["seen"].startswith(f"{BLANK.digest}:")
            pairs = [(e, given(e, mark, who, blank)) for e in pile if e.mark != mark or e.in_doubt]
            self.ledger.write(asked, pairs, who, "marked by hand")
        if not pairs:
            return self.here, ""
        self.undos.append(lambda: self._take_back(pairs))
        told = f"Saved {rubric.score(mark):g} of {asked.points:g}"
        told += f" for {len(pairs):,} answers." if len(pairs) > 1 else "."
        return self.here, told + " The rubric has changed." * (request["rubric"] != _digest(rubric))

    def _mark(self, rubric: Rubric) -> Mark:
        numbers = {str(item.number): item.number for item in rubric.in_use}
        if not numbers.keys() >= set(self.request.all("item")):
            raise Conflict("An item that you ticked has just been removed from the rubric.")
        ticked = tuple(sorted({numbers[item] for item in self.request.all("item")}))
        adjustment = 0.0
        if typed := self.request["typed"]:
            adjustment = read_points(typed, 0, rubric.out_of) - rubric.worth(ticked)
        elif not ticked:
            raise Refusal("Choose an item, type a mark, or press 0 for no points.")
        return Mark(ticked, round(adjustment, 6), self.request.comment)

    def _pile_seen(self) -> list[Entry]:
        """The gradebook is locked, so a regrade that changes one of these will see its mark."""
        seen, asked = self.request["seen"], self.asked
        students = self.shelf.authors.get((asked.name, seen.partition(":")[0]), set())
        keys = ((e, self.shelf.key(asked, e, True)) for e in self.ledger.entries(asked, students))
        return [entry for entry, key in keys if key and key.seen == seen]

    def _explain(self, mark: Mark) -> None:
        """Why the answer is not as it was seen. Returns if this very mark is there already."""
        entries = (e for e in self.ledger.entries(self.asked) if e.id == self.request["id"])
        key = (entry := next(entries, None)) and self.shelf.key(self.asked, entry, afresh=True)
        if not (entry and key and self.request["seen"].startswith(f"{key.answer}:")):
            raise Conflict("This answer changed while it was on your screen. Read it again.")
        if (entry.mark, entry.who, entry.in_doubt) != (mark, self.seat.marker, False):
            did = "changed this mark" if entry.score is None else f"gave this {entry.score:g}"
            raise Conflict(f"{entry.who or 'Someone else'} {did} while it was on your screen.")

    def _take_back(self, pairs: list[tuple[Entry, Entry]]) -> Place:
        with self._writing():
            now = {e.id: e for e in self.ledger.entries(self.asked, {e.student for e, _ in pairs})}
            back = [
                (entry, old._replace(automatic=entry.automatic, extra=entry.extra))
                for old, new in pairs
                if (entry := now.get(new.id))
                if (entry.mark, entry.at, entry.in_doubt) == (new.mark, new.at, False)
            ]
            if len(back) < len(pairs):
                raise Conflict("That mark or its answer has changed since, so it was not undone.")
            self.ledger.write(self.asked, back, self.seat.marker, "a mark was undone")
        return self.here

    def edit(self) -> tuple[Place, str]:
        """Reword, re-weigh, remove and add items."""
        with self._writing():
            before = self.ledger.rubric(self.asked)
            if self.request["rubric"] != _digest(before):
                raise Conflict("Another marker has just changed the rubric. Look at theirs first.")
            after = Rubric(before.out_of, self._edited(before))
            if after == before:
                return self.here, ""
            moved = self.ledger.change_rubric(self.asked, after.items, self.seat.marker)
        self.undos.append(lambda: self._restore(before, after))
        return self.here, f"The rubric is saved. It changed {moved:,} mark{'s' * (moved != 1)}."

    def _edited(self, rubric: Rubric) -> tuple[Item, ...]:
        items = {item.number: item for item in rubric.items}
        rows = zip(self.request.all("points"), self.request.all("wording"), strict=False)
        for item, row in zip_longest(rubric.in_use, rows):
            points, text = row or (f"{item.points:g}", item.text)
            if item and str(item.number) in self.request.all("remove"):
                items[item.number] = item._replace(removed=True)
            elif item or points or text:
                if not 0 < len(text) <= MAX_WORDING:
                    raise Refusal(f"An item needs words, of {MAX_WORDING:,} characters at most.")
                worth = read_points(points or "0", -rubric.out_of, max(rubric.out_of, 0))
                if item and points == f"{item.points:g}":  # as it was shown, which may be rounded
                    worth = item.points
                item = item or Item(max(items, default=0) + 1, worth, text)
                items[item.number] = item._replace(points=worth, text=text)
        if sum(not item.removed for item in items.values()) > MAX_ITEMS:
            raise Refusal(f"A rubric can have {MAX_ITEMS} items at most.")
        return tuple(items.values())

    def _restore(self, before: Rubric, after: Rubric) -> Place:
        with self._writing():
            now = self.ledger.rubric(self.asked)
            added = now.items[len(before.items) :]
            used = {number for e in self.ledger.entries(self.asked) for number in e.mark.ticked}
            if now.in_use != after.in_use or any(i.number in used and not i.removed for i in added):
                raise Conflict("The rubric has been changed or used since, so it was not undone.")
            items = [*before.items, *(item._replace(removed=True) for item in added)]
            self.ledger.change_rubric(self.asked, items, self.seat.marker)
        return self.here

    def notebook(self) -> Screen:
        with self.ledger.reading():
            entries = self.ledger.entries(self.asked)
        works = (self.shelf.work(self.asked, e) for e in entries if e.id == self.request["id"])
        page = render(
            "notebook", works=list(works), named=bool(self.request["named"]), at=self.asked.name
        )
        return {"notebook": page}

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self.ledger.writing():
            if self.asked not in self.ledger.questions():  # an undo can be from before a regrade
                raise Conflict("That question's points have changed since, so nothing was done.")
            require_weighed(self.ledger, self.asked)
            yield

    def _brief_digest(self) -> str:
        return digest({}, self.asked.id, repr(self.brief), repr(self.asked.points))[:16]


def _digest(rubric: Rubric) -> str:
    return digest({}, repr(rubric))[:16]
