"""Species protect a new structure until its weights have had time to improve."""

import math
from dataclasses import dataclass, field
from itertools import accumulate, count, pairwise

import numpy as np

from course.arrays import Array
from course.evolution.genome import Genome
from course.evolution.neat.offspring import Nursery

LARGE = 5  # the champion of a species with more members than this is copied unchanged
INTERSPECIES = 0.001  # the chance that a mate comes from the whole population
ADAPTATION = 1.1  # the factor by which an adapting threshold moves in a generation


@dataclass
class Species:
    name: int
    representative: Genome
    members: list[int] = field(default_factory=list)  # their places in the population, best first
    record: float = -math.inf
    stale: int = 0  # the generations since it last broke its record


class Population:
    """The living genomes, divided into species."""

    def __init__(self, nursery: Nursery) -> None:
        self.nursery, self.settings, self.rng = nursery, nursery.settings, nursery.rng
        self.threshold, self.names = self.settings.threshold, count(1)
        self.species: list[Species] = []
        self.genomes = [nursery.founder() for _ in range(self.settings.population)]
        self.speciate([])

    def speciate(self, homes: list[Species]) -> None:
        """Each genome joins the first species that it is close to, or founds a new one.

        It tries the one that it was born in before the others, which saves most comparisons.
        """
        s, distance = self.settings, self.settings.operators.distance
        for place, genome in enumerate(self.genomes):
            for species in homes[place : place + 1] + self.species:
                a, b = genome.links, species.representative.links
                N = max(len(a), len(b), 1) if s.normalise else 1
                Δ = distance(a, b, s.c1 / N, s.c2 / N, s.c3)
                if self.threshold > Δ:
                    species.members.append(place)
                    break
            else:
                self.species.append(Species(next(self.names), genome, [place]))
        self.species = [species for species in self.species if species.members]
        if s.species:
            self.threshold *= ADAPTATION ** int(np.sign(len(self.species) - s.species))

    def reproduce(self, scores: Array) -> None:
        """Replace the population, given each genome's score."""
        score = (scores - min(scores.min(), 0)).tolist()  # sharing needs scores from 0 up
        self.rank(scores.tolist())
        parts = self.settings.operators.shares(
            [[score[place] for place in species.members] for species in self.species]
        )
        # Rounding the running total keeps the population's size exact.
        totals = [round(total * self.settings.population) for total in accumulate([0, *parts])]
        sizes = [after - before for before, after in pairwise(totals)]
        children, homes = [], []
        for species, size in zip(self.species, sizes, strict=True):
            children += self.litter(species, size, score)
            homes += [species] * size
            species.representative = self.genomes[self.rng.choice(species.members)]
            species.members = []
        self.genomes = children
        self.speciate([] if self.settings.species else homes)  # to adapt, species must merge

    def rank(self, score: list[float]) -> None:
        """Sort each species, and drop those that have stagnated, unless they hold the best."""
        for species in self.species:
            species.members.sort(key=score.__getitem__, reverse=True)
            best = score[species.members[0]]
            species.stale = 0 if best > species.record else species.stale + 1
            species.record = max(species.record, best)
        leader = max(self.species, key=lambda species: score[species.members[0]])
        limit = self.settings.stagnation
        self.species = [s for s in self.species if s.stale < limit or s is leader]

    def litter(self, species: Species, size: int, score: list[float]) -> list[Genome]:
        """The children of a species' best members."""
        rng, genomes = self.rng, self.genomes
        parents = species.members[: 1 + int(self.settings.survivors * len(species.members))]
        children = [genomes[parents[0]]] if size and len(species.members) > LARGE else []
        while len(children) < size:
            a = rng.choice(parents)
            if rng.random() < self.settings.mutate_only:
                children.append(self.nursery.child(genomes[a]))
            else:
                b = rng.choice(range(len(genomes)) if rng.random() < INTERSPECIES else parents)
                fitter, other = (a, b) if score[a] >= score[b] else (b, a)
                children.append(self.nursery.child(genomes[fitter], genomes[other]))
        return children
