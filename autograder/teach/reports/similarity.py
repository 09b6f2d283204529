"""Finds students whose answers share what few others have, by runs of normalised tokens.

An index from each run to the few answers that have it keeps the time linear in the class's size.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, groupby

from autograder.checks.runs import MAX_CHARACTERS, RUN, runs, tokens

MIN_RUNS = 30  # rare ones; fewer are chance, or one slip that two students made
MIN_COPIED = 50  # of a reference, on which short right answers converge
ALIKE = 0.8  # of the shorter answer
RARE = 10  # a run that more students than this have is a natural way to write it
NATURAL = 0.25  # and so is one that this share of the class has, if that is more than a handful
HANDFUL = 3

type Marked = list[tuple[str, bool]]  # a text in pieces, and whether each is shared


@dataclass(frozen=True)
class Likeness:
    question: Question
    students: tuple[str, ...]
    reference: str  # what they are like, or "" for each other
    share: float
    evidence: int  # rare runs in common
    sides: tuple[tuple[str, str], ...]  # the two that are shown: whose, and the text

    def marked(self) -> list[tuple[str, Marked]]:
        (a, first), (b, second) = self.sides
        return [(a, self.question.marked(first, second)), (b, self.question.marked(second, first))]


@dataclass(frozen=True)
class Group:
    students: list[str]
    likenesses: list[Likeness]


def groups(likenesses: Iterable[Likeness]) -> list[Group]:
    """Students who are linked by any question, those with the most in common first."""
    ranked = sorted(likenesses, key=lambda likeness: -likeness.evidence)
    leader: dict[object, object] = {}

    def find(member: object) -> object:
        while leader.setdefault(member, member) != member:
            leader[member] = leader[leader[member]]
            member = leader[member]
        return member

    for likeness in (likeness for likeness in ranked if not likeness.reference):
        for student in likeness.students:
            leader[find(student)] = find(likeness.students[0])
    found = defaultdict(list)
    for likeness in ranked:  # two who are each like the solution need not know each other
        found[likeness.reference or find(likeness.students[0]), bool(likeness.reference)].append(
            likeness
        )
    made = [Group(sorted({s for each in g for s in each.students}), g) for g in found.values()]
    return sorted(made, key=lambda g: -sum(e.evidence for e in g.likenesses) / len(g.students))


class Question:
    """All the answers to one question. Equal ones are held once."""

    def __init__(
        self, title: str, is_code: bool, starter: str, references: Mapping[str, str]
    ) -> None:
        self.title, self.is_code, self.references = title, is_code, references
        self.starter = set(self._runs(starter))
        self.authors: dict[frozenset[int], list[str]] = defaultdict(list)
        self.texts: dict[str, str] = {}
        self.count = 0
        self.widespread: Counter[str] = Counter()  # references that too many are like to name them

    def add(self, student: str, text: str) -> None:
        self.count += 1
        if len(own := frozenset(self._runs(text)) - self.starter) >= MIN_RUNS:
            if len(authors := self.authors[own]) < 2:
                self.texts[student] = text[:MAX_CHARACTERS]
            authors.append(student)

    def likenesses(self) -> Iterator[Likeness]:
        few = max(HANDFUL, min(RARE, NATURAL * self.count))
        known = {title: set(self._runs(text)) for title, text in self.references.items()}
        given, answers, copies = set[int]().union(*known.values()), [], defaultdict(list)
        for answer, students in self.authors.items():
            shares = {title: len(each & answer) / len(answer) for title, each in known.items()}
            if shares and shares[title := max(shares, key=shares.__getitem__)] >= ALIKE:
                sides = self._side(students[0]), (title, self.references[title])
                if (evidence := len(known[title] & answer)) >= MIN_COPIED:
                    copy = Likeness(self, tuple(students), title, shares[title], evidence, sides)
                    copies[title].append(copy)
            else:
                answers.append(answer)
        for title, found in copies.items():
            if (count := sum(len(likeness.students) for likeness in found)) <= few:
                yield from found
            else:
                self.widespread[title] = count
        holders = Counter[int]()
        for answer, students in self.authors.items():
            holders.update(dict.fromkeys(answer, len(students)))
        index: dict[int, list[int]] = defaultdict(list)
        for number, answer in enumerate(answers):
            rare = [run for run in answer - given if 1 < holders[run] <= few]
            if len(students := self.authors[answer]) > 1 and len(rare) >= MIN_RUNS:
                yield self._between(students, students[1], 1.0, len(rare))
            for run in rare:
                index[run].append(number)
        shared = Counter(pair for numbers in index.values() for pair in combinations(numbers, 2))
        for (a, b), evidence in shared.items():
            first, second = answers[a], answers[b]
            if evidence >= MIN_RUNS:
                share = len(first & second) / min(len(first), len(second))
                if share >= ALIKE:
                    both = [*self.authors[first], *self.authors[second]]
                    yield self._between(both, self.authors[second][0], share, evidence)

    def marked(self, text: str, other: str) -> Marked:
        shared = [False] * len(text)
        theirs, found = set(self._runs(other)) - self.starter, tokens(text, self.is_code)
        for first, run in enumerate(self._runs(text)):
            if run in theirs:
                start, end = found[first].start(), found[first + RUN - 1].end()
                shared[start:end] = [True] * (end - start)
        pieces = groupby(zip(text, shared, strict=True), lambda pair: pair[1])
        return [("".join(letter for letter, _ in piece), is_shared) for is_shared, piece in pieces]

    def _between(self, students: list[str], other: str, share: float, evidence: int) -> Likeness:
        sides = self._side(students[0]), self._side(other)
        return Likeness(self, tuple(students), "", share, evidence, sides)

    def _side(self, student: str) -> tuple[str, str]:
        return student, self.texts[student]

    def _runs(self, text: str) -> Iterator[int]:
        return runs(text, self.is_code)
