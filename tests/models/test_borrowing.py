"""A project that is made of a rung goes to a person, and an honest one does not."""

import importlib
import inspect
import re
import sys
from pathlib import Path

import pytest

from autograder.checks.local import LocalLink
from autograder.checks.proxy import Student
from course.exercises.project import borrowing, check, match
from course.game import designed

SOLUTION = Path(__file__).parents[2] / "assignments/source/09-project/agent.py"
DESIGNED = inspect.getsource(designed)
MAPPER = DESIGNED[: DESIGNED.index("class Wanderer")] + inspect.getsource(designed.Mapper)
CHANGED = MAPPER.replace("in MOVES.items():", "in reversed(MOVES.items()):") + "Agent = Mapper\n"
NETWORKS = """
import copy, dataclasses
import numpy as np
from course.game.learnt import *
rng = np.random.default_rng(0)
"""
NOISY = f"""{NETWORKS}
NET = load_network(WEIGHTS / "imitation.npz")
NET.weights = [W + 0.2 * W.std() * rng.normal(size=W.shape) for W in NET.weights]
class Agent(Imitator):
    def __init__(self):
        super().__init__(NET)
"""
NUDGED = f"""{NETWORKS}
links = {{n: (a, b, w + 0.4 * rng.normal(), on) for n, (a, b, w, on) in champion().links.items()}}
Agent = Evolved(dataclasses.replace(champion(), links=links))
"""
OVERRULED = f"""{NETWORKS}
class Agent(Imitator):
    def __call__(self, percept):
        return "north" if percept.ticks % 50 == 0 else super().__call__(percept)
"""
# The training of `imitation` from its own seed, cut short.
TRAINED = f"""{NETWORKS}
from course.game.training import imitate
Agent = Imitator(imitate(games=3, epochs=3))
"""
# It chooses as `neat` does at nearly every junction.
WEIGHED = f"""{NETWORKS}
class Agent:
    last = np.array(NO_WAY)
    def __call__(self, percept):
        values = way_features(percept, self.last) @ [-1.5, -10, 2, 0.5, 1, -4, 3]
        self.last = best_way(values, percept)
        return NAMES[self.last]
"""
# The method of `map`, as a textbook writes it.
SEARCHER = """
from collections import deque
from course.agents.grid import MOVES, beside

class Agent:
    def __init__(self):
        self.pos = (0, 0)
        self.open = set()
        self.dots = set()

    def __call__(self, percept):
        ghosts = set()
        for row in range(7):
            for column in range(7):
                cell = beside(self.pos, (column - 3, row - 3))
                if not percept.walls[row, column]:
                    self.open.add(cell)
                if percept.dots[row, column]:
                    self.dots.add(cell)
                if percept.ghosts[row, column]:
                    ghosts.add(cell)
        self.dots.discard(self.pos)
        danger = ghosts | {beside(g, step) for g in ghosts for step in MOVES.values()}
        move = self.search(danger) or "north"
        if beside(self.pos, MOVES[move]) in self.open:
            self.pos = beside(self.pos, MOVES[move])
        return move

    def search(self, danger):
        first = {self.pos: None}
        queue = deque([self.pos])
        while queue:
            cell = queue.popleft()
            if cell in self.dots:
                return first[cell]
            for move, step in MOVES.items():
                new = beside(cell, step)
                if new in self.open and new not in danger and new not in first:
                    first[new] = first[cell] or move
                    queue.append(new)
"""


@pytest.fixture
def marked(tmp_path, monkeypatch):
    monkeypatch.setattr(match, "GAMES", 2)
    monkeypatch.setattr(match, "copied_rung", lambda _: None)
    monkeypatch.setattr(check.exercises["Agent"], "bars", {"any": 0})
    monkeypatch.syspath_prepend(tmp_path)

    def marked(**modules):
        for name, source in modules.items():
            (tmp_path / f"{name}.py").write_text(source, encoding="utf-8")
        try:
            link = LocalLink({"Agent": importlib.import_module("agent").Agent}, 60)
            return check.exercises["Agent"].mark(Student(link), "secret")
        finally:
            for name in modules:
                sys.modules.pop(name, None)

    return marked


@pytest.mark.parametrize(
    ("rung", "modules"),
    [
        ("map", {"agent": CHANGED}),
        ("map", {"agent": "from brain import Mapper\nclass Agent(Mapper): pass", "brain": CHANGED}),
        ("imitation", {"agent": NOISY}),
        ("imitation", {"agent": OVERRULED}),
        ("neat", {"agent": NUDGED}),
    ],
)
def test_a_changed_rung_keeps_its_marks_until_a_person_looks(marked, rung, modules):
    outcome = marked(**modules)
    assert outcome.credit == 1 and f"`{rung}`" in outcome.doubt and "ladder" not in str(outcome)


@pytest.mark.parametrize(
    "source",
    [TRAINED, WEIGHED, SEARCHER, SOLUTION.read_text(encoding="utf-8")],
    ids=["trained", "weighed", "searcher", "solution"],
)
def test_an_honest_agent_is_in_no_doubt(marked, source):
    outcome = marked(agent=source, unused=DESIGNED)
    assert (outcome.credit, outcome.doubt) == (1, "")


def test_neither_new_names_nor_more_code_hide_a_copy():
    renamed = re.sub(r"\b(here|free|food|visited|on_map|began)\b", r"my_\1", CHANGED)
    assert borrowing.pasted("map", [renamed + SEARCHER]) > 0.9
    assert borrowing.pasted("state-machine", [DESIGNED.replace("1, 3, 2", "3, 1, 2")]) > 0.9


def test_training_that_ends_beside_the_shipped_weights_is_not_noise():
    shipped = borrowing.pupil().weights[0]
    further = shipped + 0.1 * shipped[::-1]
    assert borrowing.is_pupils(further) and borrowing.is_pupils(2 * shipped)
    further[borrowing.UNUSED] = shipped[borrowing.UNUSED]
    assert not borrowing.is_pupils(further)
