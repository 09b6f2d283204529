"""A cache for `evolve`, whose fitness function sees one network at a time. It changes no answer:

    member(x) = Network(genome)(x)

Such a function usually shows every network the same few cases. So once a second network is shown
inputs that the first was, all of them are run on those inputs at once, and the answers are kept.
Inputs that the generation before shared are `expected`, and there is no wait for a second network.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from course.arrays import Array
from course.evolution.genome import Genome
from course.evolution.network import Network, Networks

MAX_NUMBERS = 4096  # the most input numbers that a cohort remembers, which bounds its memory
type Question = tuple[tuple[int, ...], bytes]  # the shape and the contents of some inputs


class Cohort:
    """The networks of one generation, and what they have been asked."""

    def __init__(self, genomes: Sequence[Genome], expected: Iterable[Question] = ()) -> None:
        self.genomes, self.expected, self.room = genomes, set(expected), MAX_NUMBERS
        self.asked: set[Question] = set()  # of the first network
        self.answers: dict[Question, Array] = {}

    def __iter__(self) -> Iterator[Network]:
        """Each genome's network. A recurrent one has a memory of its own, and so works alone."""
        for place, genome in enumerate(self.genomes):
            yield Network(genome) if genome.recurrent else Member(genome, self, place)

    @cached_property
    def networks(self) -> Networks:
        return Networks(self.genomes)

    def answer(self, place: int, x: Array) -> Array | None:
        """The outputs of the network in that place, or None if it has to work them out alone."""
        question = x.shape, x.tobytes()
        if (answers := self.answers.get(question)) is None:
            if place == 0 and question not in self.asked and x.size <= self.room:
                self.asked.add(question)
                self.room -= x.size
            if question not in self.asked or (place == 0 and question not in self.expected):
                return None
            outputs = self.networks(x.reshape(-1, x.shape[-1]))
            answers = outputs.reshape(len(outputs), *x.shape[:-1], outputs.shape[-1])
            self.answers[question] = answers
        own: Array = answers[place]
        return own.copy()


class Member(Network):
    """A network that takes its cohort's answer where there is one."""

    def __init__(self, genome: Genome, cohort: Cohort, place: int) -> None:
        super().__init__(genome)
        self.cohort, self.place = cohort, place
        self.last: Array | None = None  # its latest inputs

    def __call__(self, inputs: ArrayLike) -> Array:
        self.last = np.array(inputs, float)
        outputs = self.cohort.answer(self.place, self.last)
        return super().__call__(self.last) if outputs is None else outputs

    def values(self) -> dict[int, Array]:
        if self.last is not None:
            super().__call__(self.last)  # the cohort keeps only the outputs
        return super().values()
