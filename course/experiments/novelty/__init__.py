"""Unit 7: novelty search against fitness search."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tqdm import tqdm

from course import views
from course.evolution import MAZES, Run, WallMaze, search
from course.evolution.novelty import MAZE_SETTINGS, Novelty, at_random, closeness, maze_task
from course.experiments import Demo
from course.experiments.neat import figures_of
from course.experiments.novelty.meanwhile import Progress, Work, meanwhile
from course.experiments.results import Row, spread

BOTH, BUDGET, SEEDS = ("novelty", "fitness"), 25_000, 5
CONTROLS = ("novelty with no archive", "random scores")


def explore(maze: WallMaze, kind: str, evaluations: int, seed: int, progress: Progress) -> Run:
    rewards = Novelty(), closeness(maze), Novelty(keep=0), at_random(seed)
    task = maze_task(maze, rewards[(*BOTH, *CONTROLS).index(kind)])
    return search(task, MAZE_SETTINGS, evaluations, seed, progress)


def with_bar(work: Work[Run], kind: str, evaluations: int) -> Run:
    with tqdm(desc=kind, total=evaluations, leave=False, disable=None, unit=" robots") as bar:
        return work(bar.update)


def demo(file: Path | None, kind: str, evaluations: int, seed: int) -> Demo:
    maze = WallMaze.read(file) if file else MAZES["hook"]
    work = {name: partial(explore, maze, name, evaluations, seed) for name in BOTH}
    if kind == "both":
        with meanwhile(work["novelty"]) as novelty:
            fitness = with_bar(work["fitness"], "fitness", evaluations)
            runs = {"novelty": with_bar(novelty, "novelty", evaluations), "fitness": fitness}
    else:
        runs = {kind: with_bar(work[kind], kind, evaluations)}
    first = next(iter(runs.values()))
    figures = figures_of(first) | {name: figures_of(run) for name, run in runs.items()}
    summary = "\n".join(f"{name}: {run}" for name, run in runs.items())
    return Demo(figures, summary, lambda: views.novelty.replay_search(maze, **runs))


def reproduce() -> Iterator[Row]:
    results = []
    for kind in (*BOTH, *CONTROLS):
        works = [partial(explore, MAZES["hook"], kind, BUDGET, seed) for seed in range(SEEDS)]
        runs = [with_bar(work, kind, BUDGET) for work in works]
        costs = [run.evaluations for run in runs if run.solved]
        results.append(f"{kind} {len(costs)} of {SEEDS}")
        results[-1] += f" in {spread(costs, 0)} evaluations" if costs else ""
    yield Row(
        "novelty search solves a deceptive maze that fitness search seldom does",
        "Lehman and Stanley 2011",
        "hard maze: novelty 39 of 40 in 35,109 evaluations; fitness 3 of 40",
        f"our hook maze, within {BUDGET:,}: {'; '.join(results)}",
        "not comparable",
        SEEDS,
        "The maze, the budget and the last two controls are ours. Our NEAT is not steady-state.",
    )
