"""Exercises 1 to 4: from coordinates to a picture."""

from collections.abc import Callable
from graphlib import TopologicalSorter
from operator import call
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks import Checks, Handle, Wrong, drive, expect_all, form_hint
from autograder.checks.function import Case
from course.arrays import Array
from course.evolution import network, pictures
from course.evolution.genome import Links
from course.exercises.genes import (
    is_genome,
    nodes_of,
    some_links,
    weight,
)

check = Checks(open=True, deterministic=True)


# 1. The warm-up


def pixel_grid(rows: int, columns: int) -> Array:
    return np.array(np.meshgrid(np.linspace(-1, 1, columns), np.linspace(-1, 1, rows)))


grid = check.function(
    "pixel_grid", pixel_grid, valid=lambda *sides: min(sides) >= 2, forbid=[pictures, pixel_grid]
)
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
grid.mistake(
    "Those are the values along the two edges. `np.meshgrid` repeats them for every pixel.",
    lambda r, c: (np.linspace(-1, 1, c), np.linspace(-1, 1, r)),
)
grid.mistake(
    "Yours stop one step short of 1. `np.linspace` includes both ends.",
    lambda r, c: np.meshgrid(2 * np.arange(c) / c - 1, 2 * np.arange(r) / r - 1),
)


# 2. Composing a pattern


def wallpaper(x: Array, y: Array, period: float) -> Any:
    return x * x + np.sin(2 * np.pi * y / period)


ROWS = 2 * 3 * 5 * 7  # in one period, so that a half, a third and so on are whole rows
designing = check.exercise("wallpaper", forbid=[wallpaper], stand_in=wallpaper)


def painted(design: Handle, x: Array, y: Array, period: float) -> Array:
    case = f"x and y have shape {x.shape}, and period = {period}"
    yours = drive(call, design, x, y, period, case=case)
    if hint := form_hint(yours, x):
        raise Wrong(hint, case=case)
    hint = "Some of your values are infinite, or are not numbers."
    expect_all(np.isfinite(yours), hint, case=case, x=x, y=y, yours=yours)
    return np.array(yours, dtype=float)


@designing.stage("shape and type", weight=0)
def is_a_picture(design: Handle, rng: Generator) -> None:
    x, y = 0.9 * pixel_grid(4, 6)
    painted(design, x, y, 0.5)


@designing.stage("symmetry and repetition")
def is_a_wallpaper(design: Handle, rng: Generator) -> None:
    for period in rng.uniform(0.3, 0.9, 2).round(3).tolist():
        # The random offsets keep pixels off the edges of stripes, where rounding would decide.
        right = (np.arange(20) + rng.random(20)) / 20
        down = (np.arange(2 * ROWS) + rng.random()) * period / ROWS - 1
        x, y = np.meshgrid([*-right[::-1], *right], down)
        ink, case = painted(design, x, y, period), f"period = {period}"
        mirrored, below = ink[:, ::-1], np.roll(ink, ROWS, axis=0)
        hint = (
            "The left is not a mirror image of the right. Pass x first through an even function, "
            "one with f(−x) = f(x)."
        )
        values = {"x": x, "y": y, "f(x, y)": ink}
        expect_all(np.isclose(ink, mirrored), hint, case=case, **values, **{"f(−x, y)": mirrored})
        is_near = abs(ink - below).mean() < 0.03 * abs(ink - ink.mean(axis=0)).mean()
        hint = (
            "It very nearly repeats after `period`. Did you round a number? For π, write `np.pi`."
            if is_near
            else "It does not repeat after `period`. A sine repeats when its argument grows by 2π."
        )
        values["f(x, y + period)"] = below
        expect_all(np.isclose(ink, below)[:ROWS], hint, case=case, **values)
        if dull := dullness(ink):
            raise Wrong(dull, case=case)


def dullness(ink: Array) -> str | None:
    """How a picture that is two periods high varies too little, if it does."""
    if np.allclose(ink, ink[0]):
        return "It does not change from top to bottom. Use y too."
    if any(np.allclose(ink, np.roll(ink, ROWS // n, axis=0)) for n in (2, 3, 5, 7)):
        return "It repeats sooner than `period`. Note that |sin| and sin² repeat after only π."
    if np.allclose(ink, ink[:, :1]):
        return "It does not change from left to right. Use x too."
    return None


# 3 and 4. Evaluating a graph


def evaluation_order(nodes: list[int], links: Links) -> list[int]:
    needs = {node: [a for a, b, _, _ in links.values() if b == node] for node in nodes}
    return [node for node in TopologicalSorter(needs).static_order() if node in needs]


def judge_order(order: Any, nodes: list[int], links: Links) -> str | Wrong | None:
    if not isinstance(order, list | tuple | np.ndarray) or not all(map(np.isscalar, order)):
        return "Return one flat list of nodes."
    listed = list(order)
    if extra := [node for node in listed if node not in nodes]:
        hint = "Return only the nodes in `nodes`, and no input nodes."
        return Wrong(hint, witness=f"{extra[0]} is not in nodes.")
    if twice := [node for node in nodes if listed.count(node) > 1]:
        hint = "A node is in your list twice. Once it has its place, pass over it."
        return Wrong(hint, witness=f"Node {twice[0]} is there more than once.")
    if missing := [node for node in nodes if node not in listed]:
        hint = "Some nodes are missing. One pass is not enough: go round until all have a place."
        return Wrong(hint, witness=f"Node {missing[0]} is missing.")
    for number, (a, b, _, _) in links.items():
        if a in nodes and listed.index(a) > listed.index(b):
            hint = "A node comes before one that it needs. It must wait for all of its sources."
            return Wrong(
                hint, witness=f"Node {b} comes before {a}, which feeds it by link {number}."
            )
    return None


def is_graph(nodes: list[int], links: Links) -> bool:
    """The links have no cycle, and each leads to one of the nodes, which are all different."""
    targets = {b for _, b, _, _ in links.values()}
    return is_genome(links) and len(set(nodes)) == len(nodes) and targets <= set(nodes)


def graph(rng: Generator, count: int, on: float) -> tuple[list[int], Links]:
    links = some_links(rng, count, on=on)
    return rng.permutation(sorted({b for _, b, _, _ in links.values()})).tolist(), links


CHAIN = {0: (1, 6, 2.0, True), 1: (6, 5, 3.0, True), 2: (5, 4, -1.0, True)}
ordering = check.function(
    "evaluation_order",
    evaluation_order,
    judge=judge_order,
    valid=is_graph,
    forbid=[evaluation_order],
)
ordering.cases("small graphs", ([4, 5, 6], CHAIN), draw=lambda rng: graph(rng, 4, 1))
ordering.cases("tangled graphs", draw=lambda rng: graph(rng, 13, 1), weight=2)
ordering.mistake(
    "A node's number tells its age, not its place: a new node can feed an old one.",
    lambda nodes, links: sorted(nodes),
)

type Functions = dict[int, Callable[[Any], Any]]


def evaluate(order: list[int], functions: Functions, links: Links, values: dict[int, Any]) -> Any:
    for node in order:
        terms = (w * values[a] for a, b, w, on in links.values() if on and b == node)
        values[node] = functions[node](sum(terms))
    return values


def never_reset(order: list[int], functions: Functions, links: Links, values: Any) -> Any:
    total = 0
    for node in order:
        total = total + sum(w * values[a] for a, b, w, on in links.values() if on and b == node)
        values[node] = functions[node](total)
    return values


def graph_and_inputs(rng: Generator, on: float, pixels: int = 0) -> Case:
    nodes, links = graph(rng, 8, on)
    functions = {node: (np.sin, np.cos, np.tanh)[rng.integers(3)] for node in nodes}
    inputs = [a for a, _, _, _ in links.values() if a not in nodes]
    values = {a: rng.normal(size=pixels).round(2) if pixels else weight(rng) for a in inputs}
    return evaluation_order(nodes, links), functions, links, values


def is_network(
    order: list[int], functions: Functions, links: Links, values: dict[int, Any]
) -> bool:
    """No two genes join the same nodes. Sources come earlier in `order`, or are in `values`."""
    return (
        is_graph(order, links)
        and judge_order(order, order, links) is None
        and functions.keys() >= set(order)
        and values.keys() >= nodes_of(links) - set(order)
        and values.keys().isdisjoint(order)
        and len(shapes := {np.shape(value) for value in values.values()}) <= 1
        and shapes != {(1,)}
    )


SQUARES = dict.fromkeys([4, 5, 6], np.square)
evaluating = check.function("evaluate", evaluate, valid=is_network, forbid=[network, evaluate])
evaluating.cases(
    "every link enabled",
    ([6, 5, 4], SQUARES, CHAIN, {1: 0.5}),
    ([4], {4: np.square}, {0: (1, 4, 2.0, True), 1: (2, 4, 3.0, True)}, {1: 1.0, 2: 1.0}),
    draw=lambda rng: graph_and_inputs(rng, 1),
    hint="Add up weight × value over all of the links into a node, and then apply its function.",
    weight=3,
)
evaluating.cases(
    "disabled links",
    ([4], {4: np.square}, {0: (1, 4, 2.0, True), 1: (2, 4, 3.0, False)}, {1: 1.0, 2: 1.0}),
    ([4], {4: np.cos}, {0: (1, 4, 2.0, False)}, {1: 1.0}),
    draw=lambda rng: graph_and_inputs(rng, 0.6),
    hint="Skip disabled links. A node with no enabled link has the sum 0, so its value is f(0).",
    weight=2,
)
evaluating.cases(
    "arrays of pixels",
    ([6, 5, 4], SQUARES, CHAIN, {1: np.array([0.5, 0.0])}),
    draw=lambda rng: graph_and_inputs(rng, 1, pixels=3),
    hint="Each pixel has a sum of its own. Add with `+`, since `np.sum` adds up the pixels too.",
    count=10,
)
evaluating.mistake(
    "You count disabled links too. They stay in the genome, but carry no signal.",
    lambda o, f, g, v: evaluate(o, f, {n: (a, b, w, True) for n, (a, b, w, _) in g.items()}, v),
)
evaluating.mistake(
    "You store the weighted sum. Pass it through the node's function first.",
    lambda o, f, g, v: evaluate(o, dict.fromkeys(f, np.positive), g, v),
)
evaluating.mistake(
    "You add up the sources without multiplying each by its link's weight.",
    lambda o, f, g, v: evaluate(o, f, {n: (a, b, 1, on) for n, (a, b, _, on) in g.items()}, v),
)
evaluating.mistake(
    "Each link overwrites the one before. Add up all of the links into a node.",
    lambda o, f, g, v: evaluate(o, f, {gene[1]: gene for gene in g.values() if gene[3]}, v),
)
evaluating.mistake("Your sum carries over. Start it at 0 again for each node.", never_reset)
evaluating.mistake(
    "You stop after the first node. Is your `return` inside the loop?",
    lambda o, f, g, v: evaluate(o[:1], f, g, v),
)
evaluating.mistake(
    "The inputs are missing from your dict. Return their values too.",
    lambda o, f, g, v: {n: value for n, value in evaluate(o, f, g, v).items() if n in o},
)
