"""A NEAT run: its species, its scores and its champion."""

import numpy as np

from course.evolution import Genome, Run
from course.views.chart import Chart
from course.views.cppn import Still
from course.views.genome import graph
from course.views.replay import Frame, Replay
from course.views.shapes import Group, Line, Shape, Text, path
from course.views.style import INK, POSITIVE, QUIET, WHITE

BANDS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#999999")


def draw_genome(genome: Genome) -> Still:
    return Still(repr(genome), graph(genome, 620, 340), 620, 340)


def replay_run(run: Run) -> Replay:
    history, span = run.history, (0, max(1, len(run.history) - 1))
    names = sorted({name for generation in history for name in generation.species})
    sizes = [[0] + [generation.species.get(name, 0) for name in names] for generation in history]
    edges, times = np.cumsum(sizes, axis=1), np.arange(len(history))
    bands = Chart(60, 35, 400, 200, span, (0, int(edges[0, -1])))
    scores = Chart(
        60, 320, 400, 165, span, (min(g.mean for g in history), max(g.best for g in history))
    )
    stage: list[Shape] = []
    for k in range(len(names)):
        alive = np.flatnonzero(edges[:, k + 1] > edges[:, k])
        life = times[max(0, alive[0] - 1) : alive[-1] + 2].tolist()
        outline = [bands.at(t, edges[t, k]) for t in life]
        outline += [bands.at(t, edges[t, k + 1]) for t in life[::-1]]
        stage.append(Line(path(outline), WHITE, 0.5, BANDS[k % len(BANDS)]))
    stage += [
        *bands.axes("generation", "networks, with a band for each species"),
        *scores.axes("generation", "score: the best in blue, the mean in grey"),
        scores.curve(times, [g.mean for g in history], QUIET),
        scores.curve(times, [g.best for g in history], POSITIVE),
        Text(720, 19, "the champion: blue excites, orange inhibits", 16, align="middle"),
    ]
    frames = []
    for t, g in enumerate(history):
        x = bands.at(t, 0)[0]
        cursors = [Line(((x, c.y), (x, c.y + c.height)), INK, 2) for c in (bands, scores)]
        caption = f"Generation {t}: {len(g.species)} species, score {g.best:.3g}"
        champion = Group(tuple(graph(g.champion, 480, 470)), 480, 40)
        frames.append(Frame(caption + ", solved" * g.solved, [*cursors, champion]))
    return Replay("NEAT", stage, frames, fps=3)
