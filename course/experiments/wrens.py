"""Unit 5: wrens learn two songs."""

import math
from collections.abc import Iterator

import numpy as np

from course import views
from course.agents.wrens import live
from course.experiments import Demo
from course.experiments.results import Row, spread, verdict
from course.networks.srn import SRN, Forgetful

HOMEWORK = "Indiana University, homework 5, 2009"


def demo(steps: int, context: bool, seed: int) -> Demo:
    life = live(steps, network=SRN if context else Forgetful, seed=seed)
    error = life.mean_error()
    figures = {"mean_error": None if math.isnan(error) else error, "trials": life.trials}
    return Demo(figures, repr(life), lambda: views.wrens.wrens_replay(life))


def reproduce(seeds: int = 20) -> Iterator[Row]:
    errors = [live(seed=seed).mean_error() for seed in range(seeds)]
    without = [live(network=Forgetful, seed=seed).mean_error() for seed in range(seeds)]
    yield Row(
        "a wren's mean error after 25,000 steps",
        HOMEWORK,
        "about 0.12",
        f"{spread(errors, 3)}; without context, {spread(without, 3)}",
        verdict(False, abs(np.mean(errors) - 0.12) < 0.02),
        seeds,
        "The homework's songs and sizes are lost. Ours are our own, and the figure depends on "
        "them, so agreement is no more than a likeness.",
    )
