"""The `course` command. Each command imports what it needs, so that --help is instant."""

import json
import os
import subprocess
import sys
import tempfile
import webbrowser
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from autograder import __version__
from autograder.commands import Commands
from autograder.errors import Refusal
from course import workspace

if TYPE_CHECKING:
    from course.experiments.demo import Demo

A_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
A_NEW_FILE = click.Path(dir_okay=False, path_type=Path)
FORMATS = (".html", ".gif", ".png")


@click.group(cls=Commands)
@click.version_option(__version__)
def main() -> None:
    """A course on neural agents: lectures, assignments and demos.

    Example: course start
    """


@main.command()
@click.argument(
    "folder",
    metavar="[DIR]",
    default="neural-agents",
    type=click.Path(file_okay=False, path_type=Path),
)
@click.option("--no-open", is_flag=True, help="Copy the notebooks without opening JupyterLab.")
def start(folder: Path, no_open: bool) -> None:
    """Copy the lectures and assignments to DIR, never over your work, and open JupyterLab.

    Example: course start my-notebooks
    """
    copied, kept = workspace.copy_materials(folder)
    click.echo(f"{folder}: {copied} new files, and {kept} of yours left as they are.")
    if not no_open:
        # Notebooks should get this Python, even if its environment is not activated.
        path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
        command = [sys.executable, "-m", "jupyterlab"]
        sys.exit(subprocess.call(command, cwd=folder, env=os.environ | {"PATH": path}))


@main.command()
@click.argument("notebook", type=A_FILE)
@click.option(
    "--original", type=A_FILE, help="The notebook as handed out, if it is not one of ours."
)
@click.option(
    "--repair", type=A_NEW_FILE, help="Also write the repaired notebook to this new file."
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=30,
    metavar="SECONDS",
    help="The time that one cell may use.",
)
def check(notebook: Path, original: Path | None, repair: Path | None, timeout: float) -> None:
    """Run a notebook afresh, and show each exercise's state as the grader will see it.

    Example: course check assignments/01-tlu/01-tlu.ipynb
    """
    from autograder.marking.preview import describe, preview, save_repaired

    if repair and repair.exists():
        raise Refusal(f"{repair} already exists. Give --repair a new file.")
    template, run = preview(notebook, [original] if original else workspace.originals(), timeout)
    click.echo("\n".join(describe(template, run)))
    if repair:
        save_repaired(template, run, repair)
        click.echo(f"Wrote {repair}")
    elif run.repairs:
        click.echo("To get the repaired notebook, add: --repair repaired.ipynb")


@main.group(invoke_without_command=True, subcommand_metavar="[NAME] [OPTIONS]")
@click.pass_context
def demo(context: click.Context) -> None:
    """Run a demo and open it. Without a NAME, list the demos.

    Example: course demo tlu --save unit.png
    """
    if context.invoked_subcommand is None:
        for name, command in demo.commands.items():
            click.echo(f"{name:12}{command.get_short_help_str(limit=80)}")


def demo_command(run: Callable[..., "Demo"]) -> click.Command:
    """Make `run` a demo, with the options that all demos share."""

    @demo.command(run.__name__)
    @click.option("--seed", type=click.IntRange(0), default=0, help="Where randomness starts.")
    @click.option(
        "--save", type=A_NEW_FILE, help="Write an .html, .gif or .png file; open nothing."
    )
    @click.option("--json", "as_json", is_flag=True, help="Print the figures; open nothing.")
    @wraps(run)
    def command(save: Path | None, as_json: bool, **options: Any) -> None:
        if save and save.suffix.lower() not in FORMATS:
            raise Refusal(
                f"--save takes a file that ends in {', '.join(FORMATS)}, not {save.name}."
            )
        try:
            result = run(**options)
        except ValueError as error:  # the models check their own input
            raise Refusal(str(error)) from error
        click.echo(json.dumps(result.figures) if as_json else result.summary)
        if save or not as_json:
            path = save or Path(tempfile.mkdtemp(prefix="course-")) / f"{run.__name__}.html"
            result.view().save(path)
            click.echo(f"Wrote {path}", err=as_json)
            if not save:
                webbrowser.open(path.as_uri())

    return command


@demo_command
@click.option("--weights", default="1.3,0.5,-2.2", help="One for each input, with commas between.")
@click.option("--threshold", type=float, default=1)
def tlu(weights: str, threshold: float, seed: int) -> "Demo":
    """A threshold unit: its truth table, its formula and its line.

    Example: course demo tlu --weights=1,1 --threshold 2
    """
    from course.experiments import tlu

    try:
        numbers = [float(word) for word in weights.strip("[]() ").replace("−", "-").split(",")]
    except ValueError:
        raise Refusal(f"--weights takes numbers with commas between, not {weights!r}.") from None
    return tlu.demo(numbers, threshold)
