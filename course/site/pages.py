"""Writes every page of the site, from the lectures and what the jobs give."""

import base64
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import jinja2
from markupsafe import Markup
from pygments.formatters import HtmlFormatter
from tqdm import tqdm

from autograder.prose import MATHS_STYLE
from course import workspace
from course.site import lite, reference, search
from course.site.assignments import Assignment, by_lecture, projects
from course.site.folder import MARK
from course.site.gallery import Exhibit
from course.site.lecture import Lecture
from course.site.live import Live
from course.site.memory import Memory
from course.site.running import Runs
from course.site.slides import deal

TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("course.site"), autoescape=True)
TEMPLATES.policies["json.dumps_kwargs"] = {}  # unsorted, since the order of controls matters
TEMPLATES.globals |= {"mark": MARK, "maths_style": Markup(MATHS_STYLE)}
TEMPLATES.globals["code_styles"] = [
    Markup(HtmlFormatter(style=style).get_style_defs(".highlight"))
    for style in ("default", "github-dark")
]
TEMPLATES.filters |= {"code_html": reference.code_html, "doc_html": reference.doc_html}
LINK = Markup('<a href="{}">{}</a>')
DOWNLOAD = Markup('<a download href="{}" title="Download the {}">{}</a>')


class Heading(NamedTuple):
    title: str
    introduction: str = ""


@dataclass
class Pages:
    site: Path
    speaker: str  # the folder for the notes
    heading: Heading
    lectures: list[Lecture]
    handouts: list[Lecture]
    exhibits: list[Exhibit]
    memory: Memory
    live: Live | None = None
    sections: list[tuple[str, ...]] = field(default_factory=list)  # for search

    def write(self, runs: Runs) -> None:
        """Whatever need not wait for a job is done while the jobs run."""
        for assignment in self.offered:
            assignment.write(self.site)
        packages = self.memory(_reference, self.heading)
        for lecture in self.lectures:
            lecture.take(runs.result(lecture.file.name))
        if self.live:
            self.live.gather(self.lectures, runs)
        around = zip(
            [None, *self.lectures], self.lectures, [*self.lectures[1:], None], strict=False
        )
        for before, lecture, after in around:
            self._lecture(lecture, before=before, after=after)
        for handout in self.handouts:
            handout.take([])
            parts = list(handout.parts())
            self._page(f"lectures/{handout.name}", "lecture", lecture=handout, parts=parts)
            self._copy_files(handout)
        for package, (_, html) in packages.items():
            self._save(f"reference/{package}", html, is_searched=True)
        if self.live:
            self._live(self.live, runs)
        self._page("index", "index", packages=packages)
        for exhibit in self.exhibits:
            demo = runs.result(exhibit.name)
            self._page(f"demos/{exhibit.name}", "demo", exhibit=exhibit, body=demo["body"])
            thumbnail = base64.b64decode(demo["thumbnail"])
            (self.site / "demos" / f"{exhibit.name}.png").write_bytes(thumbnail)
        self._page("search", "search", sections=self.sections)
        self._page(f"{self.speaker}/index", "teach")

    def _live(self, live: Live, runs: Runs) -> None:
        assignments = [assignment.notebook for assignment in self.offered]
        lite.build(self.site, live.runtime, [*self.lectures, *self.handouts], assignments)
        live.finish(runs)
        for widget in live.playgrounds:
            self._page(f"play/{widget.name}", "live/play", widget=widget)
        for name, widget in live.practice.items():
            self._page(f"practice/{name}", "live/practice", widget=widget)

    def _lecture(self, lecture: Lecture, **facts: object) -> None:
        shown = lecture.parts(partial(_on_slide, self.live) if self.live else None)
        slides = deal(list(shown), self.memory)
        parts = lecture.parts(partial(_in_page, self.live) if self.live else None)
        public = [part for part in parts if not workspace.is_private(part.cell)]
        self._copy_files(lecture)
        self._page(f"lectures/{lecture.name}", "lecture", lecture=lecture, parts=public, **facts)
        self._page(f"slides/{lecture.name}", "slides", lecture=lecture, slides=slides)
        self._page(
            f"{self.speaker}/{lecture.name}.notes", "speaker", lecture=lecture, slides=slides
        )
        (self.site / "lectures" / lecture.file.name).write_text(f"{lecture.handed_out}\n", "utf-8")

    def _page(self, name: str, template: str, **facts: object) -> None:
        html = TEMPLATES.get_template(f"{template}.html").render(
            up=(up := "../" * name.count("/")),
            heading=self.heading,
            links=lambda lecture: list(self._links(lecture, up)),
            live=self.live,
            assignments=self.assignments,
            projects=self.projects,
            offer=partial(self._offer, up),
            lectures=self.lectures,
            handouts=self.handouts,
            exhibits=self.exhibits,
            **facts,
        )
        self._save(name, html, is_searched=template in ("lecture", "demo"))

    def _save(self, name: str, html: str, is_searched: bool) -> None:
        (self.site / name).parent.mkdir(exist_ok=True)
        (self.site / f"{name}.html").write_text(html, encoding="utf-8")
        if is_searched:
            self.sections += self.memory(search.entries, name, html)

    def _links(self, lecture: Lecture, up: str) -> Iterator[Markup]:
        """To all that goes with a lecture. A live site opens notebooks, as well as giving them."""
        name = quote(lecture.name)
        yield LINK.format(f"{up}slides/{name}.html", "Slides")
        if self.live and lecture.name in self.live.drilled:
            yield LINK.format(f"{up}practice/{name}.html", "Practice")
        opened = lite.address(f"lectures/{lecture.file.name}")
        yield self._offer(up, "Notebook", f"lectures/{name}.ipynb", opened)
        if assignment := self.assignments.get(lecture.name):
            yield self._offer(up, "Assignment", assignment.download, assignment.opened)

    def _offer(self, up: str, label: str, file: str, opened: str) -> Markup:
        given = DOWNLOAD.format(up + file, label.lower(), "(file)" if self.live else label)
        both = Markup("<span>{}&nbsp;{}</span>").format(LINK.format(up + opened, label), given)
        return both if self.live else given

    @cached_property
    def assignments(self) -> dict[str, Assignment]:
        return by_lecture({lecture.name for lecture in self.lectures})

    @cached_property
    def projects(self) -> list[Assignment]:
        return projects(self.assignments)

    @property
    def offered(self) -> list[Assignment]:
        return sorted({*self.assignments.values(), *self.projects})

    def _copy_files(self, lecture: Lecture) -> None:
        """Copy the files that a lecture names, and warn of whatever will not show."""
        home, faults = lecture.file.parent.resolve(), [*dict.fromkeys(lecture.faults)]
        for name in sorted(lecture.files):
            file = (home / name).resolve()
            if file.suffix == ".ipynb" and file in lecture.published:
                continue  # it is written without its private cells
            if file.is_file() and file.is_relative_to(home) and file.suffix != ".ipynb":
                lecture.secrets.check_file(file)
                copy = self.site / "lectures" / file.relative_to(home)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, copy)
            else:
                faults.append(name)
        if faults:
            tqdm.write(f"{lecture.file}: the site cannot show {', '.join(faults)}", file=sys.stderr)


def _reference(heading: Heading) -> dict[str, tuple[str, str]]:
    """Each package's summary, and its page."""
    render = partial(TEMPLATES.get_template("reference.html").render, heading=heading, up="../")
    return {p.package: (reference.doc_html(p.summary), render(page=p)) for p in reference.pages()}


def _in_page(live: Live, record: dict[str, Any], recording: str) -> str:
    return TEMPLATES.get_template("live/widget.html").render(widget=live.of(record))


def _on_slide(live: Live, record: dict[str, Any], recording: str) -> str:
    """A clicker drives the recording, and the controls need the room of a page of their own."""
    link = f'<a href="../play/{live.of(record).name}.html">Open it live</a>'
    return f'<div class="output"><p class="live">This is a recording. {link}</p>{recording}</div>'
