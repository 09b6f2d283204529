"""The four-sensor robot again, with an Elman network in place of hand-made features."""

from copy import copy
from dataclasses import replace

import numpy as np

from course.agents.grid import MOVES, SIDES, Percept
from course.agents.mazes import random_room
from course.agents.robots import StateMachine, remembered_features
from course.agents.simulation import Decision, Robot, simulate
from course.networks.srn import SRN

ACTIONS = list(MOVES)
EPISODE, ROOMS = 30, 24


def taught_network(seed: int = 0, steps: int = 15_000) -> SRN:
    """A 4-8-4 network that learns by watching the state machine, in random rooms.

    Two episodes in three start on a boundary. Otherwise it would seldom see a small object's
    corners, or a corner just after its context has been cleared.
    """
    rng = np.random.default_rng(seed)
    net = SRN(4, 8, 4, output="softmax", rate=0.1, spread=0.5, seed=seed)
    rooms, teacher = [random_room(rng) for _ in range(ROOMS)], StateMachine()
    for episode in range(steps // EPISODE):
        room = rooms[episode % ROOMS]
        cells = room.reachable
        if episode % 3:
            cells = sorted(room.boundaries[rng.integers(len(room.boundaries))])
        start = cells[rng.integers(len(cells))]
        lesson = simulate(replace(room, start=start, dots=frozenset()), copy(teacher), EPISODE)
        net.clear()
        for cell, decision in lesson.steps:
            net.step(room.sense(cell, SIDES), [action == decision.action for action in ACTIONS])
    return net


class ElmanRobot(Robot):
    """Takes the move of the largest output. Its only memory is the network's context."""

    sensors = SIDES
    rules = tuple(f"{action} is the largest output" for action in ACTIONS)

    def __init__(self, net: SRN) -> None:
        self.net = net
        self.last: tuple[Percept, str | None] = (0, 0, 0, 0), None  # only for the comparison below
        net.clear()

    def __call__(self, percept: Percept) -> Decision:
        choice = int(self.net.step(percept).argmax())
        self.memory = tuple(self.net.context.round(3))
        hidden = {f"h{i}": float(h) for i, h in enumerate(self.net.context, 1)}
        by_hand = {f"w{i}": w for i, w in enumerate(remembered_features(percept, *self.last), 1)}
        self.last = percept, ACTIONS[choice]
        return Decision(ACTIONS[choice], hidden | by_hand, choice)
