"""The checks for assignment 06-cppn."""

from collections.abc import Callable
from graphlib import TopologicalSorter
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks import Checks, Wrong
from course.evolution import network, operators, pictures
from course.evolution.genome import Array, Links
from course.exercises.genes import Case, children, some_links, weight

check = Checks()


# 1. Coordinates


def pixel_grid(rows: int, columns: int) -> Array:
    return np.array(np.meshgrid(np.linspace(-1, 1, columns), np.linspace(-1, 1, rows)))


grid = check.function("pixel_grid", pixel_grid, forbid=[pictures, pixel_grid])
grid.cases(
    "any picture",
    (3, 3),
    (2, 5),
    draw=lambda rng: tuple(rng.integers(2, 12, 2).tolist()),
    hint="Both arrays have shape (rows, columns). x runs from −1 to 1 along each row, and y down.",
)
grid.mistake(
    "x and y are swapped: x changes along a row, and y from one row to the next.",
    lambda r, c: pixel_grid(r, c)[::-1],
)
grid.mistake(
    "Your y runs upward. In a picture the top row comes first, so it has y = −1.",
    lambda r, c: pixel_grid(r, c)[:, ::-1],
)
grid.mistake("Yours run from 0 to 1. Start at −1.", lambda r, c: (pixel_grid(r, c) + 1) / 2)
grid.mistake(
    "Rows and columns are swapped: a row has `columns` pixels.", lambda r, c: pixel_grid(c, r)
)


# 2. Composing a pattern


def wallpaper(x: Array, y: Array, period: float) -> Array:
    return x * x + np.sin(2 * np.pi * y / period)


def probes(rng: Generator) -> Case:
    """Rows of points: some anywhere, their mirror images, and those one period down."""
    x, y, period = rng.uniform(0, 1, 200), rng.uniform(-1, 0, 200), round(rng.uniform(0.3, 0.9), 3)
    xs = [x, -x, x, x[::-1], x, x, x]  # then at another x, and a fraction of a period down
    ys = [y, y, y + period, y, y + period / 2, y + period / 3, y + period / 5]
    return np.array(xs), np.array(ys), period


def judge_wallpaper(yours: Any, x: Array, y: Array, period: float) -> str | None:
    try:
        values = np.array(yours, dtype=float)
    except (TypeError, ValueError):
        values = np.zeros(0)
    if values.shape != x.shape or not np.isfinite(values).all():
        return "Return an array of finite numbers with the shape of x."
    mirrored, repeated, ignores_x, *sooner = (np.allclose(v, values[0]) for v in values[1:])
    if not mirrored:
        return "The left is not a mirror image of the right. Pass x through an even function first."
    if not repeated:
        return "It does not repeat after `period`. A sine repeats when its argument grows by 2π."
    if any(sooner):
        return "It repeats sooner than `period`, or does not change with y at all."
    return "It does not change from left to right. Use x too." if ignores_x else None


paper = check.function("wallpaper", wallpaper, judge=judge_wallpaper, forbid=[wallpaper])
paper.cases("symmetry and repetition", draw=probes, count=3)


# 3 and 4. Evaluating a graph


def evaluation_order(nodes: list[int], links: Links) -> list[int]:
    needs = {node: [a for a, b, _, _ in links.values() if b == node] for node in nodes}
    return [node for node in TopologicalSorter(needs).static_order() if node in needs]


def judge_order(order: Any, nodes: list[int], links: Links) -> str | None:
    listed = list(order) if isinstance(order, list | tuple | np.ndarray) else []
    if len(listed) != len(nodes) or any(node not in listed for node in nodes):
        return "Return a list with each of `nodes` exactly once, and no input nodes."
    inner = [(a, b) for a, b, _, on in links.values() if on and a in nodes]
    late = [listed.index(a) > listed.index(b) for a, b in inner]
    hint = "A node comes before one that it needs. It must wait for all of its sources."
    return hint if any(late) else None


def graph(rng: Generator, count: int, on: float) -> tuple[list[int], Links]:
    links = some_links(rng, count, on=on)
    return rng.permutation(sorted({b for _, b, _, _ in links.values()})).tolist(), links


CHAIN = {0: (1, 6, 2.0, True), 1: (6, 5, 3.0, True), 2: (5, 4, -1.0, True)}
ordering = check.function(
    "evaluation_order", evaluation_order, judge=judge_order, forbid=[evaluation_order]
)
ordering.cases("small graphs", ([4, 5, 6], CHAIN), draw=lambda rng: graph(rng, 4, 1))
ordering.cases("tangled graphs", draw=lambda rng: graph(rng, 13, 1), weight=2)
ordering.mistake(
    "A node's number tells its age, not its place: a new node can feed an old one.",
    lambda nodes, links: sorted(nodes),
)

Functions = dict[int, Callable[[Any], Any]]


def evaluate(order: list[int], functions: Functions, links: Links, values: dict[int, Any]) -> Any:
    for node in order:
        terms = (w * values[a] for a, b, w, on in links.values() if on and b == node)
        values[node] = functions[node](sum(terms))
    return values


def graph_and_inputs(rng: Generator, on: float) -> Case:
    nodes, links = graph(rng, 8, on)
    functions = {node: (np.sin, np.cos, np.tanh)[rng.integers(3)] for node in nodes}
    values = {a: weight(rng) for a, _, _, _ in links.values() if a not in nodes}
    return evaluation_order(nodes, links), functions, links, values


evaluating = check.function("evaluate", evaluate, forbid=[network, evaluate])
evaluating.cases(
    "every link enabled",
    ([6, 5, 4], dict.fromkeys([4, 5, 6], np.square), CHAIN, {1: 0.5}),
    draw=lambda rng: graph_and_inputs(rng, 1),
    hint="Add up weight × value over all of the links into a node, and then apply its function.",
    weight=2,
)
evaluating.cases(
    "disabled links",
    draw=lambda rng: graph_and_inputs(rng, 0.6),
    hint="Skip disabled links. A node with no enabled link has the sum 0, so its value is f(0).",
)
evaluating.mistake(
    "You count disabled links too. They stay in the genome, but carry no signal.",
    lambda o, f, g, v: evaluate(o, f, {n: (a, b, w, True) for n, (a, b, w, _) in g.items()}, v),
)
evaluating.mistake(
    "You store the weighted sum. Pass it through the node's function first.",
    lambda o, f, g, v: evaluate(o, dict.fromkeys(f, float), g, v),
)
evaluating.mistake(
    "You add up the sources without multiplying each by its link's weight.",
    lambda o, f, g, v: evaluate(o, f, {n: (a, b, 1, on) for n, (a, b, _, on) in g.items()}, v),
)


# 5. Mutating weights

mutating = check.exercise("mutate_weights", forbid=[operators], stand_in=operators.mutate_weights)


def mutated_weights(mutate: Any, rng: Generator, times: int) -> tuple[Array, Array, float]:
    """The parent's weights, far from 0, the children's, shape (times, 5), and the size used."""
    size = round(rng.uniform(0.2, 0.7), 2)
    parent = {n: (a, b, w + 8, on) for n, (a, b, w, on) in some_links(rng, 5, on=0.5).items()}
    wiring = {n: (a, b, on) for n, (a, b, _, on) in parent.items()}
    litter = children(mutate, (parent, size), rng, times)
    for child in litter:
        if {n: (a, b, on) for n, (a, b, _, on) in child.items()} != wiring:
            hint = "Keep every gene, with its number, its ends and its switch. Only weights change."
            raise Wrong(hint, case=f"links = {parent}", yours=child)
    table = np.array([[genes[n][2] for n in parent] for genes in [parent, *litter]])
    return table[0], table[1:], size


@mutating.stage("the same genes", weight=0)
def keeps_the_genes(mutate: Any, rng: Generator) -> None:
    mutated_weights(mutate, rng, 2)


@mutating.stage("nudges", weight=2)
def nudges(mutate: Any, rng: Generator) -> None:
    old, new, size = mutated_weights(mutate, rng, 200)
    replaced = abs(new) <= size
    steps = np.where(replaced, new, new - old) / size
    if replaced.mean() > 0.5:
        raise Wrong("You replace most weights. Nine times in ten, add to the old weight.")
    if not (abs(steps) <= 1 + 1e-9).all():
        raise Wrong("A weight moved by more than `size`. Use `rng.uniform(-size, size)`.")
    if (steps == 0).mean() > 0.02:
        raise Wrong("Some weights did not change. Every gene mutates, disabled ones too.")
    if steps[~replaced].min() > -0.9 or steps[~replaced].max() < 0.9:
        raise Wrong("The nudges should cover the whole range, from −size to size.")
    if np.isclose(steps[:, 0], steps[:, 1]).mean() > 0.5:
        raise Wrong("All of a child's weights moved together. Draw a new number for each gene.")


@mutating.stage("one in ten replaced")
def replaces(mutate: Any, rng: Generator) -> None:
    _, new, size = mutated_weights(mutate, rng, 600)
    replaced = abs(new) <= size
    if not 0.065 < replaced.mean() < 0.135:  # six standard deviations either way
        hint = "One weight in ten should be replaced by a number from −size to size."
        raise Wrong(hint, yours=f"{replaced.mean():.0%}", expected="10%")
    if replaced.all(axis=1).mean() > 0.03:
        raise Wrong("You replace all of a child's weights or none. Decide for each gene.")


# 6. Adding a node


def link_to_split(rng: Generator) -> Case:
    links = some_links(rng, 4)
    number, node, first = next(iter(links)), int(rng.integers(7, 30)), int(rng.integers(8, 30))
    links[number] = (*links[number][:3], True)
    return links, number, node, first, first + int(rng.integers(1, 4))


def slip(change: Callable[[Links, int, int, int], Links]) -> Callable[..., Links]:
    """A mistake, as a change to the right child."""
    return lambda g, n, node, i, j: change(operators.split_link(g, n, node, i, j), n, i, j)


splitting = check.function("split_link", operators.split_link, forbid=[operators])
splitting.cases(
    "any link",
    ({0: (1, 4, -2.5, True)}, 0, 5, 1, 2),
    draw=link_to_split,
    hint="Disable the old gene, add source → node and node → target, and keep all other genes.",
)
splitting.mistake(
    "The old link is still enabled, so its signal now arrives twice.",
    slip(lambda g, n, i, j: g | {n: (*g[n][:3], True)}),
)
splitting.mistake(
    "You deleted the old gene. Keep it, disabled: crossover needs it to line genomes up.",
    slip(lambda g, n, i, j: {k: gene for k, gene in g.items() if k != n}),
)
splitting.mistake(
    "The weights are swapped: 1 goes into the new node, and the old weight comes out of it.",
    slip(lambda g, n, i, j: g | {i: (*g[i][:2], g[j][2], True), j: (*g[j][:2], 1.0, True)}),
)
