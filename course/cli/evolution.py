"""The options of the demos for units 6 and 7."""

from pathlib import Path

import click

from autograder.commands import A_FILE
from course.cli.demos import demo_command
from course.experiments import Demo


@demo_command
@click.option("--genome", type=A_FILE, help="One of our .json genomes, or a Picbreeder .zip.")
@click.option("--size", type=int, default=256, help="The picture's width and height in pixels.")
def cppn(genome: Path | None, size: int, seed: int) -> Demo:
    """A picture from a CPPN, and the graph that paints it.

    Example: course demo cppn --size 32 --save pattern.png
    """
    from course.experiments import cppn

    return cppn.demo(genome, size)


@demo_command
def neat(seed: int) -> Demo:
    """NEAT grows a network for XOR: its species and its champion.

    Example: course demo neat --seed 3
    """
    from course.experiments import neat

    return neat.demo(seed)


@demo_command
def hyperneat(seed: int) -> Demo:
    """HyperNEAT finds the larger box, then does so at higher resolutions.

    Example: course demo hyperneat --save boxes.html
    """
    from course.experiments import hyperneat

    return hyperneat.demo(seed)


@demo_command
@click.option("--maze", type=A_FILE, help="A maze in Lehman's format, in place of ours.")
@click.option("--search", type=click.Choice(["novelty", "fitness", "both"]), default="both")
@click.option(
    "--evaluations",
    type=click.IntRange(1, 10**7),
    default=25_000,
    help="The most that each search may use.",
)
def novelty(maze: Path | None, search: str, evaluations: int, seed: int) -> Demo:
    """Novelty search against fitness search in a deceptive maze.

    Example: course demo novelty --search novelty --evaluations 50000
    """
    from course.experiments import novelty

    return novelty.demo(maze, search, evaluations, seed)
