"""The course as a folder of pages that need no server and no network."""

import re
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from autograder.errors import Refusal
from course import workspace
from course.site.folder import PARTS, Folder
from course.site.gallery import EXHIBITS
from course.site.lecture import Shelf
from course.site.live import Live
from course.site.memory import Memory
from course.site.pages import Heading, Pages
from course.site.running import Job, Runs
from course.site.running.demo import DemoRun
from course.site.running.kernel import LectureRun

OUR_TITLE = "Neural agents"
OUR_INTRODUCTION = (
    "From one neuron to robots that remember, networks that evolve and societies that invent."
)


def build(
    path: Path,
    notebooks: Path,
    only: Sequence[str] = (),
    fresh: bool = False,
    live: bool = False,
    title: str = "",
) -> tuple[Path, Path]:
    """Returns the students' front page and the lecturer's. Writes the whole site, or nothing."""
    files = sorted(notebooks.glob("[!.]*.ipynb"))
    folder = Folder(path, files)
    for start in only or [""]:
        if not any(file.name.startswith(start) for file in files):
            raise Refusal(f"There is no notebook {start}*.ipynb in {notebooks}.")
    chosen = [file for file in files if file.name.startswith(tuple(only) or "")]
    exhibits, heading = [] if only else EXHIBITS, _heading(title, notebooks, files)
    records = Path(folder.speaker, "runs")
    with ExitStack() as stack:
        draft = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="course-site-")))
        for part in (*PARTS, folder.speaker):
            (draft / part).mkdir()
        memory = Memory(None if fresh else path / records, draft / records)
        shelf = Shelf(chosen, notebooks, memory)
        path.mkdir(parents=True, exist_ok=True)
        # Before any job, since it may lack a tool or a network.
        python = Live(draft, memory, not only) if live else None
        jobs: dict[str, Job] = {
            one.file.name: LectureRun.of(one.file, one.book) for one in shelf.lectures
        }
        jobs |= {one.name: DemoRun(one.command) for one in reversed(exhibits)}  # slow first
        runs = stack.enter_context(Runs(memory))
        runs.start(jobs)
        pages = shelf.lectures, shelf.handouts()
        Pages(draft, folder.speaker, heading, *pages, exhibits, memory, python).write(runs)
        folder.publish(draft)
    return folder.index, path / folder.speaker / "index.html"


def _heading(title: str, notebooks: Path, files: list[Path]) -> Heading:
    """A course with none of our lectures is named after its folder, and not introduced as ours."""
    if any((workspace.FOLDERS["lectures"] / file.name).exists() for file in files):
        return Heading(title or OUR_TITLE, OUR_INTRODUCTION)
    name = " ".join(re.split(r"[\s_-]+", notebooks.resolve().name)).strip() or "lectures"
    return Heading(title or name[0].upper() + name[1:])
