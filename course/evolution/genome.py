"""The genome: a graph of nodes and weighted links, written down so that it can evolve."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from course.arrays import Array

type Gene = tuple[int, int, float, bool]  # source, target, weight, enabled
type Links = dict[int, Gene]  # each gene under its innovation number
type Wiring = tuple[tuple[int, int], ...]  # each link's source and target

BIAS = 0  # the node whose value is always 1
LAST_NODE = 2**63 - 1  # the most that NumPy's integers hold
FUNCTIONS: dict[str, Callable[[Array], Any]] = {
    "identity": lambda z: z,
    "sin": np.sin,
    "cos": np.cos,
    "gaussian": lambda z: 2 * np.exp(-z * z) - 1,
    "bipolar": lambda z: np.tanh(z / 2),  # 2 / (1 + e^−z) − 1, in a form that cannot overflow
    "logistic": lambda z: 0.5 + 0.5 * np.tanh(2.45 * z),  # NEAT's 1 / (1 + e^−4.9z)
    "square": np.square,
    "exp": np.exp,
}


@dataclass(frozen=True, repr=False)
class Genome:
    """Nodes are numbered: 0 is the bias, then come the inputs, the outputs and the hidden nodes.

    `functions` names the activation function of each output and hidden node. The links may form
    a cycle only if the genome is `recurrent`.
    """

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    functions: dict[int, str]
    links: Links
    recurrent: bool = False

    def __post_init__(self) -> None:
        if "sigmoid" in self.functions.values():  # as Picbreeder and format 1 call the bipolar
            renamed = {n: "bipolar" if f == "sigmoid" else f for n, f in self.functions.items()}
            object.__setattr__(self, "functions", renamed)

    @property
    def given(self) -> range:
        """The nodes whose values are not computed: the bias and the inputs."""
        return range(1 + len(self.inputs))

    @property
    def output_nodes(self) -> range:
        """The numbers of the outputs, in the order of their names."""
        return range(1 + len(self.inputs), 1 + len(self.inputs) + len(self.outputs))

    @property
    def hidden(self) -> list[int]:
        """The numbers of the nodes that are computed, but are not outputs."""
        return [node for node in self.functions if node not in self.output_nodes]

    @property
    def enabled(self) -> list[tuple[int, int, float]]:
        """The source, target and weight of each link that is switched on."""
        return [(source, target, w) for source, target, w, on in self.links.values() if on]

    def layers(self) -> list[list[int]]:
        """The computed nodes, grouped so that each needs only nodes of earlier groups."""
        wiring = tuple([(source, target) for source, target, _, _ in self.links.values()])
        return [list(layer) for layer in in_order(self.given, tuple(self.functions), wiring)]

    def checked(self) -> Genome:
        """The genome itself, if it is sound. Use this on any that was written by hand."""
        for node in self.output_nodes:
            if node not in self.functions:
                raise ValueError(f"output node {node} has no function")
        for node, name in self.functions.items():
            if node < len(self.given):
                raise ValueError(f"node {node} has a function, but is not an output or hidden node")
            if node > LAST_NODE:
                raise ValueError(f"a node's number is more than {LAST_NODE:,}")
            if name not in FUNCTIONS:
                raise ValueError(f"the function {name[:30]!r} is not one of {', '.join(FUNCTIONS)}")
        for number, (source, target, weight, _) in self.links.items():
            if source not in self.functions and source not in self.given:
                raise ValueError(f"link {number} starts at node {source}, which does not exist")
            if target not in self.functions:
                raise ValueError(f"link {number} ends at {target}, not at an output or hidden node")
            if not np.isfinite(weight):
                raise ValueError(f"link {number} has the weight {weight}")
        if not self.recurrent:
            self.layers()
        return self

    def __repr__(self) -> str:
        ends = f"{', '.join(self.inputs)} → {', '.join(self.outputs)}"
        return f"Genome({ends}; hidden nodes: {len(self.hidden)}, links: {len(self.enabled)})"


@lru_cache(maxsize=1024)  # most of a population differ in their weights alone
def in_order(given: range, nodes: tuple[int, ...], wiring: Wiring) -> list[list[int]]:
    """The nodes in groups, each of which is ready once the ones before it are known."""
    needs: dict[int, set[int]] = {node: set() for node in nodes}
    for source, target in wiring:
        needs[target].add(source)
    known, layers = set(given), []
    while needs:
        ready = [node for node, sources in needs.items() if sources <= known]
        if not ready:
            raise ValueError(f"the links form a cycle, so node {min(needs)} has no value")
        for node in ready:
            del needs[node]
        known.update(ready)
        layers.append(ready)
    return layers


def minimal(
    inputs: Sequence[str], outputs: Sequence[str], function: str, recurrent: bool = False
) -> Genome:
    """No hidden nodes: the bias and every input link to every output, with weight 0."""
    given = range(1 + len(inputs))
    functions = {len(given) + k: function for k in range(len(outputs))}
    genes = [(source, target, 0.0, True) for target in functions for source in given]
    return Genome(tuple(inputs), tuple(outputs), functions, dict(enumerate(genes)), recurrent)


def wire(
    inputs: Sequence[str],
    outputs: Sequence[str],
    nodes: Mapping[str, tuple[str, Mapping[str, float]]],
) -> Genome:
    """A genome from named nodes, each with its function and the weight of each of its sources.

    >>> wire(["x"], ["f"], {"wave": ("sin", {"x": 3}), "f": ("gaussian", {"wave": 1, "bias": 1})})
    Genome(x → f; hidden nodes: 1, links: 3)
    """
    names = dict.fromkeys(["bias", *inputs, *outputs, *nodes])
    number = {name: n for n, name in enumerate(names)}
    genes = []
    for target, (_, weights) in nodes.items():
        for source, weight in weights.items():
            if source not in number:
                raise ValueError(f"{target} reads {source!r}, which is neither input nor node")
            genes.append((number[source], number[target], float(weight), True))
    functions = {number[name]: function for name, (function, _) in nodes.items()}
    return Genome(tuple(inputs), tuple(outputs), functions, dict(enumerate(genes))).checked()


def save_genome(genome: Genome, path: Path | str) -> None:
    """Write a genome as JSON, which `load_genome` reads."""
    from course.files.genomes import Genes, write_genes  # here, since the readers are slow to load

    genes = Genes(genome.inputs, genome.outputs, genome.functions, genome.links, genome.recurrent)
    write_genes(genes, path)


def load_genome(path: Path | str) -> Genome:
    """Our JSON, or a Picbreeder genome, zipped or not. The contents decide, not the name."""
    from course.files.genomes import read_genes

    try:
        return Genome(*read_genes(path)).checked()
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{path} cannot be used as a genome: {error}") from None
