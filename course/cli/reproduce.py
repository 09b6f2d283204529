"""`course reproduce`: prints the rows that each experiment's `reproduce` function yields."""

import importlib
import json
import textwrap
from dataclasses import asdict

import click

from autograder.errors import Refusal
from course.cli.demos import UNITS


@click.command()
@click.argument("name", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print the rows as JSON.")
def reproduce(name: str | None, as_json: bool) -> None:
    """Work out published results afresh, and show ours beside them. NAME is a demo's.

    Example: course reproduce tlu
    """
    from tqdm import tqdm

    if name and name not in UNITS:
        raise Refusal(f"There are no results called {name!r}. Choose from: {', '.join(UNITS)}.")
    rows = []
    for unit in tqdm([name] if name else UNITS, leave=False, disable=None, unit=" models"):
        for row in importlib.import_module(f"course.experiments.{unit}").reproduce():
            rows.append({"name": unit, **asdict(row)})
            if not as_json:
                seeds = f" [seeds 0 to {row.seeds - 1}]" if row.seeds else ""
                lines = {
                    "published": f"{row.published} [{row.source}]",
                    "ours": row.ours + seeds,
                    "verdict": f"{row.verdict}. {row.note}",
                }
                shown = (
                    textwrap.fill(
                        text, 100, initial_indent=f"  {key:11}", subsequent_indent=" " * 13
                    )
                    for key, text in lines.items()
                )
                tqdm.write("\n".join([f"{unit}: {row.claim}", *shown, ""]))
    if as_json:
        click.echo(json.dumps(rows))
