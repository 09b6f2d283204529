"""NEAT (Stanley and Miikkulainen 2002): evolves a network's weights and its wiring together.

`generations` is the loop. Crossover, the distance Δ and fitness sharing are functions in
`course.evolution.operators`, which `species` and `offspring` apply to a whole population.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from course.evolution.genome import Genome, minimal
from course.evolution.neat.cohort import Cohort
from course.evolution.neat.offspring import Nursery
from course.evolution.neat.settings import NEATSettings
from course.evolution.neat.species import Population
from course.evolution.network import Network


class Scores(NamedTuple):
    """What a task says of a population of P genomes."""

    values: ArrayLike  # shape (P,): higher is better
    solved: ArrayLike  # shape (P,): whether each one solves the task
    notes: Any = None  # anything to keep for a picture of the run


class Task(NamedTuple):
    """A problem for `search`: the names of the inputs and outputs, and a population's scores."""

    inputs: Sequence[str]
    outputs: Sequence[str]
    score: Callable[[list[Genome]], Scores]

    def __repr__(self) -> str:
        return f"Task({', '.join(self.inputs)} → {', '.join(self.outputs)})"


@dataclass(frozen=True)
class Generation:
    """What a `Run` keeps of one generation."""

    champion: Genome  # the best that solves the task, or else the best
    best: float  # its score
    mean: float
    solved: bool
    species: dict[int, int]  # the size of each
    evaluations: int  # so far, counting the whole of this generation
    notes: Any


def generations(task: Task, settings: NEATSettings, seed: int) -> Iterator[Generation]:
    """Score, report and reproduce, starting from networks with no hidden nodes."""
    ancestor = minimal(task.inputs, task.outputs, settings.functions[0], settings.recurrent)
    population = Population(Nursery(ancestor, settings, Random(seed)))
    for evaluations in count(settings.population, settings.population):
        values, solved, notes = task.score(population.genomes)
        scores, solved = np.asarray(values, dtype=float), np.asarray(solved, dtype=bool)
        if scores.shape != (len(population.genomes),) or not np.isfinite(scores).all():
            raise ValueError("the fitness of each network must be one finite number")
        top = np.lexsort((scores, solved))[-1]  # sorted by `solved`, and then by score
        champion, best, mean = population.genomes[top], float(scores[top]), float(scores.mean())
        sizes = {species.name: len(species.members) for species in population.species}
        yield Generation(champion, best, mean, bool(solved[top]), sizes, evaluations, notes)
        population.reproduce(scores)


class Run:
    """The generations of one search, up to the first that solves its task."""

    def __init__(self, generations: Iterable[Generation]) -> None:
        self.history: list[Generation] = []
        for generation in generations:
            self.history.append(generation)
            if generation.solved:
                break
        peak = max(self.history, key=lambda generation: (generation.solved, generation.best))
        self.champion, self.best, self.solved = peak.champion, peak.best, peak.solved
        self.evaluations = self.history[-1].evaluations

    @property
    def network(self) -> Network:
        """The champion, as a function that you can call."""
        return Network(self.champion)

    def __repr__(self) -> str:
        return f"{'Solved' if self.solved else 'Not solved'} in {self.evaluations:,} evaluations"


def search(
    task: Task,
    settings: NEATSettings,
    evaluations: int,
    seed: int = 0,
    progress: Callable[[int], object] = lambda evaluations: None,
) -> Run:
    """Run NEAT until the task is solved, or one more generation would pass `evaluations`."""
    if evaluations < settings.population:
        raise ValueError(f"one generation takes {settings.population} evaluations: allow that many")

    def score(genomes: list[Genome]) -> Scores:
        progress(len(genomes))
        return task.score(genomes)

    everything = generations(task._replace(score=score), settings, seed)
    return Run(islice(everything, evaluations // settings.population))


def evolve(
    fitness: Callable[[Network], float],
    inputs: int,
    outputs: int,
    *,
    goal: float = math.inf,
    evaluations: int = 15_000,
    seed: int = 0,
    **settings: Any,
) -> Run:
    """Evolve a network until `fitness(network)` reaches the goal. Outputs run from 0 to 1.

    >>> run = evolve(lambda net: -abs(net([1, 1])[0] - 0.3), inputs=2, outputs=1, goal=-0.01)
    >>> print(run.network([1, 1]).round(1))
    [0.3]
    """
    if min(inputs, outputs) < 1:
        raise ValueError("a network needs at least one input and one output")

    networks = Cohort([])

    def score(genomes: list[Genome]) -> Scores:
        nonlocal networks
        networks = Cohort(genomes, expected=networks.answers)
        values = np.array([fitness(network) for network in networks], dtype=float).ravel()
        return Scores(values, values >= goal)

    names = [f"x{i + 1}" for i in range(inputs)], [f"y{i + 1}" for i in range(outputs)]
    return search(Task(*names, score), NEATSettings(**settings), evaluations, seed)
