"""Finds unusually similar answers, by the runs of normalised tokens that they share.

An index from each run to the few students who have it keeps the time linear in the class's size.
"""

import builtins
import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

from autograder.userfiles.spelling import words

RUN = 8  # tokens
MIN_RUNS = 30  # of the student's own; a shorter answer has few ways to be written
ALIKE = 0.8
RARE = 10  # a run that more students than this have is the natural way to write it
NATURAL = 0.25  # and so is a whole answer that this share of a class has
MAX_TOKENS = 20_000
NOISE = re.compile(r'""".*?"""|\'\'\'.*?\'\'\'|#[^\n]*', re.DOTALL)
TOKEN = re.compile(r"\.?[^\W\d]\w*|\d[\w.]*|\S")
KEPT = {*keyword.kwlist, *vars(builtins)}


@dataclass(frozen=True)
class Likeness:
    question: str
    students: tuple[str, ...]
    to: str  # "each other", or the name of a reference
    share: float


def runs(text: str, is_code: bool) -> frozenset[int]:
    """In code, comments and layout are dropped, and all names are alike."""
    if is_code:
        found = TOKEN.findall(NOISE.sub("", text))[:MAX_TOKENS]
        tokens = ["_" if t.isidentifier() and t not in KEPT else t for t in found]
    else:
        tokens = words(text.casefold())[:MAX_TOKENS]
    return frozenset(hash(tuple(tokens[i : i + RUN])) for i in range(len(tokens) - RUN + 1))


class Question:
    """All the answers to one question. Equal ones are held once."""

    def __init__(
        self, name: str, is_code: bool, starter: str, references: Mapping[str, str]
    ) -> None:
        self.name, self.is_code, self.starter = name, is_code, runs(starter, is_code)
        self.references = {title: runs(text, is_code) for title, text in references.items()}
        self.authors: dict[tuple[int, ...], list[str]] = defaultdict(list)
        self.count = 0

    def add(self, student: str, text: str) -> None:
        self.count += 1
        if len(own := runs(text, self.is_code) - self.starter) >= MIN_RUNS:
            self.authors[tuple(sorted(own))].append(student)

    def likenesses(self) -> Iterator[Likeness]:
        answers = list(self.authors)
        holders = Counter(run for answer in answers for run in answer)
        index: dict[int, list[int]] = defaultdict(list)
        for number, answer in enumerate(answers):
            students = tuple(self.authors[answer])
            shares = {
                t: len(r.intersection(answer)) / len(answer) for t, r in self.references.items()
            }
            if shares and shares[closest := max(shares, key=shares.__getitem__)] >= ALIKE:
                yield Likeness(self.name, students, closest, shares[closest])
                continue
            if 1 < len(students) <= max(RARE / 2, NATURAL * self.count):
                yield Likeness(self.name, students, "each other", 1.0)
            for run in answer:
                if 1 < holders[run] <= RARE:
                    index[run].append(number)
        shared = Counter(pair for numbers in index.values() for pair in combinations(numbers, 2))
        for (a, b), rare in shared.items():
            if rare >= MIN_RUNS:
                first, second = answers[a], answers[b]
                share = len(set(first).intersection(second)) / min(len(first), len(second))
                if share >= ALIKE:
                    students = (*self.authors[first], *self.authors[second])
                    yield Likeness(self.name, students, "each other", share)
