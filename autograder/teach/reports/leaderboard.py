"""The leaderboard's page, made from the entries that the contests left in the gradebook."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

import numpy as np

from autograder.checks.contest import Contest, Entry, decimals_for
from autograder.teach.gradebook.standing import EXCUSED, Results
from autograder.teach.reports.nicknames import nicknames
from autograder.teach.reports.pages import PAGES

type Progress = Callable[[list[Entry]], Iterable[Entry]]


@dataclass(frozen=True)
class Row:
    """An entry, or with no `place` a bar."""

    name: str
    score: float
    margin: float = 0
    place: str = ""
    could_be: tuple[int, int] = (0, 0)  # the best and the worst place that chance allows
    replay: int | None = None


@dataclass(frozen=True)
class Board:
    name: str
    rows: list[Row]
    decimals: int
    replays: list[str]  # see `without_repeats`

    @property
    def entries(self) -> list[Row]:
        return [row for row in self.rows if row.place]

    def scale(self) -> tuple[float, float]:
        """Where the chart starts, and how much it spans."""
        low = min(row.score - row.margin for row in self.rows)
        return low, (max(row.score + row.margin for row in self.rows) - low) or 1


def entries_of(results: Results, notebook: str, test: str) -> dict[str, Entry]:
    """By student, or by group."""
    found = {}
    for standing in (each for each in results.everyone if each.status != EXCUSED):
        question = standing.notebooks.get(notebook, {}).get(test)
        if question and question.outcome and question.outcome.entry:
            found[standing.student] = question.outcome.entry
    return found  # type: ignore[return-value]


def names_for(
    entries: dict[str, Entry], results: Results, secret: str, hidden: Collection[str], named: bool
) -> dict[str, str]:
    typed = {holder: entry["nickname"] for holder, entry in entries.items()}
    names = nicknames(typed, results.everyone, secret, hidden)
    titles = {standing.student: standing.title for standing in results.everyone}
    return {
        holder: f"{name}: {titles[holder]}" if named else name for holder, name in names.items()
    }


def board(contest: Contest, entries: dict[str, Entry], replays: int, progress: Progress) -> Board:
    """`entries` are by the names to show. Scores that look the same share a place."""
    margins = sorted(entry["margin"] for entry in entries.values())
    decimals = decimals_for(margins[len(margins) // 2])
    scores = {name: round(entry["score"], decimals) for name, entry in entries.items()}
    ranked = sorted(entries, key=lambda name: (-scores[name], name.casefold()))
    sharing, shown = Counter(scores.values()), ranked[: replays if contest.replay else 0]
    rows = [Row(name, height) for name, height in contest.bars.items()]
    all_scores, all_margins = np.array([(scores[n], e["margin"]) for n, e in entries.items()]).T
    for number, name in enumerate(ranked):
        score, margin = scores[name], entries[name]["margin"]
        gaps, doubts = all_scores - score, np.hypot(margin, all_margins)
        place = f"{1 + np.sum(gaps > 0)}{'=' * (sharing[score] > 1)}"
        above, below = int(np.sum(gaps > doubts)), int(np.sum(-gaps > doubts))
        replay = number if number < len(shown) else None
        rows.append(Row(name, score, margin, place, (1 + above, len(entries) - below), replay))
    wanted = progress([entries[name] for name in shown])
    pages = [contest.replay(entry["exhibit"]) for entry in wanted if contest.replay]
    rows.sort(key=lambda row: -row.score)  # a bar stays above an entry that only equals it
    return Board(contest.name, rows, decimals, without_repeats(pages))


def without_repeats(pages: list[str]) -> list[str]:
    """The start and the end that they all share, such as a player's code, and then each middle.

    >>> without_repeats(["<p>one</p>", "<p>four</p>"])
    ['<p>', '</p>', 'one', 'four']
    """
    start = _shared_start(pages)
    rests = [page.removeprefix(start) for page in pages]
    end = _shared_start([rest[::-1] for rest in rests])[::-1]
    return [start, end, *(rest.removesuffix(end) for rest in rests)]


def _shared_start(texts: list[str]) -> str:
    first, last = min(texts, default=""), max(texts, default="")
    differing = (n for n, (a, b) in enumerate(zip(first, last, strict=False)) if a != b)
    return first[: next(differing, None)]


def page(assignment: str, boards: list[Board], named: bool) -> str:
    template = PAGES.get_template("leaderboard.html")
    return template.render(assignment=assignment, boards=boards, named=named)
