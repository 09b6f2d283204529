"""Champions, and children that no mutation touched, need not be scored again."""

from collections.abc import Callable

from course.evolution.genome import Genome

REMEMBERED = 1024  # genomes, which is some generations' worth


def once_each(score: Callable[[Genome], float]) -> Callable[[Genome], float]:
    """The same function, with a memory. It must depend on nothing but the nodes and the links."""
    known: dict[object, float] = {}

    def remembered(genome: Genome) -> float:
        genes = tuple(genome.functions.items()), tuple(genome.links.values())
        value = known[genes] = known.pop(genes) if genes in known else score(genome)
        if len(known) > REMEMBERED:
            del known[next(iter(known))]  # the one that has gone unused for longest
        return value

    return remembered
