"""Unit 7: NEAT on XOR."""

from collections.abc import Iterator

import numpy as np
from tqdm import trange

from course import views
from course.evolution import XOR, NEATSettings, Run, search
from course.experiments import Demo
from course.experiments.results import Row, spread, verdict

PAPER = "Stanley and Miikkulainen 2002"
PAPER_SETTINGS = NEATSettings(add_link=0.05, threshold=3)
BUDGET, SEEDS = 75_000, 100


def figures_of(run: Run) -> dict[str, object]:
    return {"solved": run.solved, "evaluations": run.evaluations}


def demo(seed: int) -> Demo:
    run = search(XOR, NEATSettings(), BUDGET, seed)
    summary = f"XOR: {run}, by {run.champion}"
    return Demo(figures_of(run), summary, lambda: views.neat.replay_run(run))


def reproduce() -> Iterator[Row]:
    for name, settings, note in [
        ("the paper's rates", PAPER_SETTINGS, "The size of a nudge and the selection are ours."),
        ("our defaults", NEATSettings(), "They add links more often, and have wider species."),
    ]:
        seeds = trange(SEEDS, leave=False, disable=None)
        runs = [search(XOR, settings, BUDGET, seed) for seed in seeds]
        solved, evaluations = sum(run.solved for run in runs), [run.evaluations for run in runs]
        hidden = np.mean([len(run.champion.hidden) for run in runs])
        yield Row(
            f"NEAT solves XOR, with {name}",
            PAPER,
            "100 of 100 runs; 4,755 evaluations; 2.35 hidden nodes",
            f"{solved} of {SEEDS}; {spread(evaluations, 0)} evaluations; {hidden:.2f} hidden nodes",
            verdict(solved == SEEDS and bool(np.mean(evaluations) <= 4755), solved >= 0.9 * SEEDS),
            SEEDS,
            note,
        )
