"""The options of the demos for units 1 to 5."""

from pathlib import Path

import click

from autograder.commands import A_FILE, Number
from autograder.errors import Refusal
from course.cli.demos import demo_command
from course.experiments import Demo

EPOCHS = click.IntRange(1, 10**6)
MAX_LAYERS = 16


@demo_command
@click.option("--weights", default="1.3,0.5,-2.2", help="One for each input, with commas between.")
@click.option("--threshold", type=Number(-1e100, 1e100), default=1)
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


@demo_command
@click.option("--data", type=A_FILE, help="A CSV file: one example a row, with its label last.")
@click.option("--label", metavar="COLUMN", help="Its label's heading, or column number from 1.")
@click.option(
    "--rule",
    type=click.Choice(["error-correction", "widrow-hoff", "delta"]),
    default="error-correction",
)
@click.option("--rate", type=Number(0, 10**6, min_open=True), help="The learning rate, c.")
@click.option("--epochs", type=EPOCHS, help="When to give up.")
def perceptron(
    data: Path | None,
    label: str | None,
    rule: str,
    rate: float | None,
    epochs: int | None,
    seed: int,
) -> Demo:
    """A perceptron learns, update by update.

    Example: course demo perceptron --rule delta --seed 3
    """
    from course.experiments import perceptron

    if label and not data:
        raise Refusal("--label needs --data.")
    return perceptron.demo(data, rule, rate, epochs, seed, label)


@demo_command
@click.option("--problem", type=click.Choice(["spirals", "ring", "xor"]), default="spirals")
@click.option(
    "--layer",
    "layers",
    type=click.IntRange(1, 512),
    multiple=True,
    help="A hidden layer's size; repeat it for more layers.",
)
@click.option("--hidden", type=click.Choice(["tanh", "sigmoid", "relu"]), default="tanh")
@click.option("--epochs", type=EPOCHS)
def mlp(problem: str, layers: tuple[int, ...], hidden: str, epochs: int | None, seed: int) -> Demo:
    """A multilayer network learns two spirals, with each hidden unit on show.

    Example: course demo mlp --problem ring --layer 3
    """
    from course.experiments import mlp

    if len(layers) > MAX_LAYERS:
        raise Refusal(f"--layer can be given up to {MAX_LAYERS} times.")
    return mlp.demo(problem, list(layers), hidden, epochs, seed)


@demo_command
@click.option("--maze", type=A_FILE, help="A .lay file: % is a wall, . a dot, P the start.")
@click.option(
    "--agent",
    type=click.Choice(["reactive", "perceptron", "state-machine", "patrol", "iconic", "elman"]),
    default="reactive",
)
def robot(maze: Path | None, agent: str, seed: int) -> Demo:
    """A robot eats the dots in a maze, with its sensors, features and rules on show.

    Example: course demo robot --agent state-machine
    """
    from course.experiments import robot

    return robot.demo(maze, agent, seed)


@demo_command
@click.option("--steps", type=int, default=25_000)
@click.option("--no-context", is_flag=True, help="Keep the context units empty.")
def wrens(steps: int, no_context: bool, seed: int) -> Demo:
    """Wrens learn to predict songs with Elman networks.

    Example: course demo wrens --steps 5000
    """
    from course.experiments import wrens

    return wrens.demo(steps, not no_context, seed)
