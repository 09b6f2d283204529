"""Unit 6: a picture from a graph."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from course import views
from course.evolution import load_genome, paint, sine_and_exponential
from course.experiments import Demo
from course.experiments.results import Row, verdict


def demo(file: Path | None, size: int) -> Demo:
    genome = load_genome(file) if file else sine_and_exponential()
    pixels = paint(genome, size)
    figures = {"size": size, "sum": int(pixels.sum()), "links": len(genome.enabled)}
    summary = f"{genome} at {size} × {size}"
    return Demo(figures, summary, lambda: views.cppn.Painting(genome, pixels))


def reproduce() -> Iterator[Row]:
    pixels = paint(sine_and_exponential(), 32)
    samples = pixels[np.array([1, 16, 32, 5]) - 1, np.array([1, 16, 32, 20]) - 1]
    theirs, ours = "114735; [160, 55, 255, 167]", f"{pixels.sum()}; {samples.tolist()}"
    claim = "the sine-and-exponential pattern: its sum; pixels (1,1), (16,16), (32,32), (5,20)"
    note = "The demo calls its exponential a Gaussian, but the exponent is positive."
    yield Row(claim, "a MATLAB demo's formula", theirs, ours, verdict(ours == theirs), note=note)
