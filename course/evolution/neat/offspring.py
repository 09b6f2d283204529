"""Makes children, and keeps the record of innovations that lets their genes line up."""

from collections import defaultdict
from itertools import count, product
from random import Random

from course.evolution.genome import Genome, Links
from course.evolution.neat.settings import NEATSettings

LINK_ATTEMPTS = 20


class Nursery:
    """Makes the descendants of one ancestor.

    The same new link, or the same split of a link, gets the same number in whichever genome it
    turns up. So two genes with one innovation number mean the same thing.
    """

    def __init__(self, ancestor: Genome, settings: NEATSettings, rng: Random) -> None:
        self.ancestor, self.settings, self.rng = ancestor, settings, rng
        self.use = settings.operators
        known = {(a, b): number for number, (a, b, _, _) in ancestor.links.items()}
        new_links = count(max(ancestor.links, default=-1) + 1)
        new_nodes = count(max(ancestor.functions) + 1)
        # Looking up a link, or the node that splits one, gives it the next number if it has none.
        self.innovation = defaultdict(new_links.__next__, known)
        self.node_in: dict[int, int] = defaultdict(new_nodes.__next__)

    def founder(self) -> Genome:
        """The ancestor, with its weights shaken."""
        links = self.use.mutate_weights(self.ancestor.links.copy(), self.settings.nudge, self.rng)
        return self._genome(self.ancestor.functions, links)

    def child(
        self, fitter: Genome, other: Genome | None = None, nudge: float | None = None
    ) -> Genome:
        """A mutated copy of one parent, or a mutated cross of two."""
        s, rng = self.settings, self.rng
        functions, links = fitter.functions.copy(), fitter.links.copy()
        if other:
            links = self.use.crossover(links, other.links.copy(), rng)
        if rng.random() < s.mutate_weights:
            links = self.use.mutate_weights(links, nudge or s.nudge, rng)
        if rng.random() < s.add_node:
            links = self.add_node(functions, links)
        if rng.random() < s.add_link:
            links = self.add_link(functions, links)
        if rng.random() < s.change_function:
            functions[rng.choice(list(functions))] = rng.choice(s.functions)
        return self._genome(functions, links)

    def add_node(self, functions: dict[int, str], links: Links) -> Links:
        """Split an enabled link that has not been split before. The new node joins `functions`."""
        whole = [n for n, (*_, on) in links.items() if on and self.node_in.get(n) not in functions]
        if not whole:
            return links
        number = self.rng.choice(whole)
        (source, target, _, _), node = links[number], self.node_in[number]
        functions[node] = self.rng.choice(self.settings.functions)
        first, second = self.innovation[source, node], self.innovation[node, target]
        return self.use.split_link(links, number, node, first, second)

    def add_link(self, functions: dict[int, str], links: Links) -> Links:
        """Join two nodes that are not yet joined, if a few tries find such a pair."""
        taken = {(source, target) for source, target, _, _ in links.values()}
        pairs = product([*self.ancestor.given, *functions], functions)
        free = [pair for pair in pairs if pair not in taken]
        for source, target in self.rng.sample(free, min(LINK_ATTEMPTS, len(free))):
            if self.ancestor.recurrent or not self.use.makes_cycle(links.copy(), source, target):
                weight = self.rng.uniform(-self.settings.nudge, self.settings.nudge)
                return links | {self.innovation[source, target]: (source, target, weight, True)}
        return links

    def _genome(self, functions: dict[int, str], links: Links) -> Genome:
        like = self.ancestor
        return Genome(like.inputs, like.outputs, functions, links, like.recurrent)
