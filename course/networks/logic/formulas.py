"""Formulas of Boolean logic: the shortest one for a truth table, and reading one that was typed."""

import re
import unicodedata
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

Term = str  # one character an input: "1-0" is x1 ∧ ¬x3, and says nothing about x2
type Column = NDArray[np.bool_]  # a value for each row of a truth table


def covers(term: Term, row: str) -> bool:
    return all(wanted in ("-", bit) for wanted, bit in zip(term, row, strict=True))


def prime_terms(true_rows: Collection[str]) -> list[Term]:
    """The terms that cover only true rows and cannot lose a letter (Quine and McCluskey).

    Two terms that differ in one input merge into one that ignores it: 100 and 110 give 1-0.
    """
    terms, primes = set(true_rows), set[Term]()
    while terms:
        merged, used = set(), set()
        for term in terms:
            for i in (i for i, letter in enumerate(term) if letter == "0"):
                if (partner := f"{term[:i]}1{term[i + 1 :]}") in terms:
                    merged.add(f"{term[:i]}-{term[i + 1 :]}")
                    used |= {term, partner}
        primes |= terms - used
        terms = merged
    return sorted(primes, key=lambda term: term.replace("1", "!").replace("-", "~"))


def minimal_terms(true_rows: Collection[str]) -> list[Term]:
    """The fewest terms that cover all the true rows, and of those, the fewest letters."""
    primes = prime_terms(true_rows)
    choices = {row: {term for term in primes if covers(term, row)} for row in true_rows}
    # A row that only one term covers forces that term. For a TLU, these are all the terms.
    forced = {term for terms in choices.values() if len(terms) == 1 for term in terms}
    left = sorted((terms for terms in choices.values() if not terms & forced), key=len)
    best = set(primes)

    def size(terms: set[Term]) -> tuple[int, int]:
        return len(terms), sum(len(term.replace("-", "")) for term in terms)

    def search(chosen: set[Term], uncovered: list[set[Term]]) -> None:
        nonlocal best
        if not uncovered:
            best = min(best, chosen, key=size)
        elif len(chosen) + _terms_needed(uncovered) <= len(best):
            for term in sorted(uncovered[0]):
                search(chosen | {term}, [terms for terms in uncovered if term not in terms])

    search(forced, left)
    return [term for term in primes if term in best]


def _terms_needed(uncovered: list[set[Term]]) -> int:
    """A lower bound: rows that share no term need a term each."""
    count, seen = 0, set[Term]()
    for terms in uncovered:
        if not terms & seen:
            count, seen = count + 1, seen | terms
    return count


def write(terms: Sequence[Term]) -> str:
    """An OR of ANDs, as text.

    >>> write(["1-0", "-1-"])
    '(x1 ∧ ¬x3) ∨ x2'
    """
    parts = []
    for term in terms:
        letters = [f"{'¬' * (bit == '0')}x{i}" for i, bit in enumerate(term, 1) if bit != "-"]
        text = " ∧ ".join(letters) or "1"
        parts.append(f"({text})" if len(letters) > 1 and len(terms) > 1 else text)
    return " ∨ ".join(parts) or "0"


SPELLINGS = {
    "or": r"or|\\lor|\\vee|\|\|?|[∨+]|v",
    "and": r"and|\\land|\\wedge|\\cdot|&&?|[∧*·⋅]",
    "not": r"not|\\lnot|\\neg|[¬~!]",
    "prime": r"['’′]",
    "input": r"[a-z]_?\{?\d+\}?",
    "true": r"true|1",
    "false": r"false|0",
    "open": r"[(\[]",
    "close": r"[)\]]",
    "unknown": r"[^\s$]",
}
TOKEN = re.compile("|".join(f"(?P<{kind}>{spelling})" for kind, spelling in SPELLINGS.items()))
MAX_LENGTH, MAX_NESTING = 50_000, 100


def evaluate(formula: str, x: NDArray[np.int64], name: str = "x") -> Column:
    """A typed formula's value on each row of x, shape (m, n). NOT binds tightest, and OR loosest.

    `x1 and not x3`, `x1 & ~x3`, `x₁ ∧ ¬x₃` and `x1 x3'` all say the same. `name` is the
    letter that the inputs go by.
    """
    if len(formula) > MAX_LENGTH:
        raise ValueError("the formula is too long")
    text = unicodedata.normalize("NFKC", formula).lower()
    tokens = [("end", "the end"), *((t.lastgroup, t[0]) for t in [*TOKEN.finditer(text)][::-1])]

    def take(kind: str) -> bool:
        return tokens[-1][0] == kind and bool(tokens.pop())

    def any_of(depth: int) -> Column:
        value = all_of(depth)
        while take("or"):
            value = value | all_of(depth)
        return value

    def all_of(depth: int) -> Column:
        value = letter(depth)
        while take("and") or tokens[-1][0] in ("input", "not", "open"):
            value = value & letter(depth)
        return value

    def letter(depth: int) -> Column:
        kind, word = tokens.pop()
        if depth > MAX_NESTING:
            raise ValueError("the formula is nested too deeply")
        if kind == "not":
            return ~letter(depth + 1)
        if kind == "open":
            value = any_of(depth + 1)
            if not take("close"):
                raise ValueError(f"expected a closing bracket, but found {tokens[-1][1]}")
        elif kind in ("true", "false"):
            value = np.full(len(x), kind == "true")
        elif (
            kind == "input"
            and word[0] == name
            and 1 <= (i := int(word[1:].strip("_{}"))) <= x.shape[1]
        ):
            value = x[:, i - 1] == 1
        else:
            raise ValueError(f"expected one of {name}1 to {name}{x.shape[1]}, but found {word}")
        while take("prime"):
            value = ~value
        return value

    value = any_of(0)
    if not take("end"):
        raise ValueError(f"expected `and` or `or`, but found {tokens[-1][1]}")
    return value
