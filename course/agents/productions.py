"""Production systems: an ordered list of rules, of which the first that matches fires."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from course.agents.grid import MOVES
from course.networks import all_inputs, formulas

MAX_RULES = 300
ARROW = re.compile(r"→|-+>|=>|:")


class Rule(NamedTuple):
    condition: str
    action: str

    def __str__(self) -> str:
        return f"{self.condition} → {self.action}"


class ProductionSystem:
    """Rules over n features, one a line, written as in the textbook or in words.

    >>> rules = ProductionSystem('''
    ...     x1 ¬x2        → east
    ...     x1 and not x2 -> west
    ...     else          → north''', n=2)
    >>> rules([1, 0]), rules([1, 1])
    ('east', 'north')
    >>> [str(rule) for rule in rules.unreachable()]
    ['x1 and not x2 → west']
    """

    def __init__(self, text: str, n: int, letter: str = "x") -> None:
        self.n, self.letter = n, letter
        self.rules: list[Rule] = []
        lines = [line.partition("#")[0].strip() for line in text.splitlines()]
        if not 0 < sum(map(bool, lines)) <= MAX_RULES:
            raise ValueError(f"a production system needs from 1 to {MAX_RULES} rules")
        x, matches = all_inputs(n), []
        for line in filter(None, lines):
            *conditions, action = (part.strip() for part in ARROW.split(line))
            if len(conditions) != 1 or action.lower() not in MOVES:
                form = f"`condition -> action`, where the action is one of {', '.join(MOVES)}"
                raise ValueError(f"the rule {line[:60]!r} should read {form}")
            formula = "1" if conditions[0].lower() in ("else", "otherwise") else conditions[0]
            try:
                matches.append(formulas.evaluate(formula, x, letter))
            except ValueError as error:
                raise ValueError(f"in the rule {line[:60]!r}, {error}") from error
            self.rules.append(Rule(conditions[0], action.lower()))
        # There are few enough combinations of features to settle each one's rule now.
        self._first = {
            tuple(row): int(column.argmax())
            for row, column in zip(x.tolist(), np.transpose(matches), strict=True)
            if column.any()
        }

    def fired(self, features: Sequence[int]) -> int | None:
        """The number of the first rule that matches, counting from 0."""
        if len(features) != self.n:
            raise ValueError(f"these rules need {self.n} features, but got {len(features)}")
        return self._first.get(tuple(int(bool(feature)) for feature in features))

    def __call__(self, features: Sequence[int]) -> str | None:
        number = self.fired(features)
        return None if number is None else self.rules[number].action

    def unreachable(self) -> list[Rule]:
        """The rules that can never fire: whenever one matches, so does an earlier one."""
        used = set(self._first.values())
        return [rule for number, rule in enumerate(self.rules) if number not in used]

    def __repr__(self) -> str:
        warnings = [f"Unreachable: {rule}" for rule in self.unreachable()]
        return "\n".join([*map(str, self.rules), *warnings])
