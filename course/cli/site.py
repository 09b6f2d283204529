"""`course site` and `course serve`: the course as pages."""

import shlex
import sys
from contextlib import suppress
from pathlib import Path

import click

from course import workspace

A_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--lectures", type=A_FOLDER, help="A folder of your own lecture notebooks, in place of ours."
)
@click.option(
    "--only",
    metavar="NAME",
    multiple=True,
    help="Just the lectures whose names start so, such as 03b, and no gallery. May be repeated.",
)
@click.option(
    "--title",
    default="",
    help="The course's name. Without it, a course of your own is named after its folder.",
)
@click.option("--fresh", is_flag=True, help="Run everything again, whether or not it has changed.")
@click.option(
    "--live",
    is_flag=True,
    help="Add Python in the browser, for playgrounds, practice and notebooks. It needs npm.",
)
def site(
    folder: Path, lectures: Path | None, only: tuple[str, ...], title: str, fresh: bool, live: bool
) -> None:
    """Write the lectures, their slides and every demo to DIR, as a site that needs no network.

    Example: course site public --live
    """
    from course.site import build

    lectures = lectures or workspace.FOLDERS["lectures"]
    front, speaker = build(folder, lectures, only, fresh, live, title.strip())
    if live:
        # Windows' command prompt takes a single quote for part of the name.
        typed = f'"{folder}"' if sys.platform == "win32" else shlex.quote(str(folder))
        click.echo(f"To try it, run: course serve {typed}")
    else:
        click.echo(f"Open {front}")
    click.echo(f"To teach, with your notes, open {speaker}")


@click.command
@click.argument("folder", metavar="DIR", type=A_FOLDER)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="A browser keeps the work in its notebooks apart for each port.",
)
@click.option("--no-open", is_flag=True, help="Print the address without opening a browser.")
def serve(folder: Path, port: int, no_open: bool) -> None:
    """Serve the site in DIR to this computer alone, until Ctrl+C. A --live site needs that.

    Example: course serve public
    """
    from course.site.server import Server

    with Server(folder, port) as server, suppress(KeyboardInterrupt):
        click.echo(f"Open {server.address}")
        for page in folder.glob("speaker-*/index.html"):
            click.echo(f"To teach, with your notes, open {server.address}{page.parent.name}/")
        if not no_open:
            click.launch(server.address)
        server.serve_forever()
