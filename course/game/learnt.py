"""Two players that are networks, from `training`. Each remembers only its last move."""

from functools import cache
from pathlib import Path

import numpy as np

from course.arrays import Array
from course.evolution.genome import Genome
from course.evolution.network import Network
from course.files import genomes
from course.game.playing import NAMES
from course.game.rules import NO_WAY, SIDE, SIGHT, WAYS, Percept
from course.game.senses import LINE, TURNED, blocked, flat, in_line, risky, threats
from course.networks.mlp import MLP

WEIGHTS = Path(__file__).with_name("weights")


def best_way(values: Array, percept: Percept) -> Array:
    """The way of highest value that is not a wall. Machines differ in a sum's last digits, so
    those are rounded off."""
    return np.array(np.where(blocked(percept), -np.inf, values.round(6)).argmax(axis=-1))


def facing(percept: Percept, last: int) -> Array:
    """The walls, the food and the threats, turned so that the last move is up. Shape (147,)."""
    views = np.array([percept.walls, percept.dots | percept.capsules, threats(percept)])
    return flat(views)[:, TURNED[last]].ravel()


def save_network(net: MLP, path: Path | str) -> None:
    """The weights and biases of an imitator's network, as an .npz file."""
    np.savez_compressed(path, *(array.astype(np.float16) for array in net.weights + net.biases))


def new_network(hidden: int, seed: int = 0) -> MLP:
    """From `facing` to the chances of going ahead, right, back and left."""
    return MLP([3 * SIDE * SIDE, hidden, 4], "relu", "softmax", 0.05, momentum=0.9, seed=seed)


def load_network(path: Path | str) -> MLP:
    """What `save_network` wrote."""
    with np.load(path) as file:
        W0, W1, b0, b1 = (file[name].astype(float) for name in file.files)
    net = new_network(hidden=len(b0))
    net.weights, net.biases = [W0, W1], [b0, b1]
    return net


@cache
def pupil() -> MLP:
    return load_network(WEIGHTS / "imitation.npz")


class Imitator:
    """A multilayer network that watched the `Mapper`. It sees the raw cells, and has no map."""

    def __init__(self, net: MLP | None = None) -> None:
        self.net, self.last = net or pupil(), 0

    def __call__(self, percept: Percept) -> str:
        turns = self.net(facing(percept, self.last))
        self.last = int(best_way(turns[(WAYS - self.last) % 4], percept))
        return NAMES[self.last]


INPUTS = ("back", "risky", "food next", "food in line", "food pull", "threat pull", "prey pull")


def pulls() -> Array:
    """How much each of the 49 cells draws a player each way: 1 / distance², if it lies that way."""
    ahead, aside = np.mgrid[SIGHT : -SIGHT - 1 : -1, -SIGHT : SIGHT + 1]
    strength = (ahead > 0) / np.maximum(abs(ahead) + abs(aside), 1) ** 2
    table = np.zeros((SIDE * SIDE, 4))
    for way in WAYS:
        table[TURNED[way], way] = strength
    return table


PULLS = pulls()


def way_features(percept: Percept, last: Array) -> Array:
    """The `INPUTS` for each of the four ways. Shape (…, 4, 7)."""
    food, threat = percept.dots | percept.capsules, threats(percept)
    prey = percept.ghosts & ~threat
    back = last[..., None] == (WAYS + 2) % 4
    near = [back, risky(percept), flat(food)[..., LINE[:, 0]], in_line(percept, food)]
    return np.stack([*near, *(flat(things) @ PULLS for things in (food, threat, prey))], axis=-1)


@cache
def champion() -> Genome:
    """Not by `load_genome`, whose reader of any encoding is not there in a browser."""
    return Genome(*genomes.parse_json((WEIGHTS / "neat.json").read_text(encoding="utf-8")))


class Evolved:
    """A network from NEAT. It gives each of the four ways a value, and takes the best."""

    def __init__(self, genome: Genome | None = None) -> None:
        self.network, self.last = Network(genome or champion()), np.array(NO_WAY)

    def __call__(self, percept: Percept) -> str:
        values = self.network(way_features(percept, self.last))[..., 0]
        self.last = best_way(values, percept)
        return NAMES[self.last]
