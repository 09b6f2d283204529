"""The options of the demos for units 1 to 5."""

import click

from autograder.errors import Refusal
from course.cli.demos import demo_command
from course.experiments.demo import Demo


@demo_command
@click.option("--weights", default="1.3,0.5,-2.2", help="One for each input, with commas between.")
@click.option("--threshold", type=float, default=1)
def tlu(weights: str, threshold: float, seed: int) -> Demo:
    """A threshold unit: its truth table, its formula and its line.

    Example: course demo tlu --weights=1,1 --threshold 2
    """
    from course.experiments import tlu

    try:
        numbers = [float(word) for word in weights.strip("[]() ").replace("−", "-").split(",")]
    except ValueError:
        raise Refusal(f"--weights takes numbers with commas between, not {weights!r}.") from None
    return tlu.demo(numbers, threshold)
