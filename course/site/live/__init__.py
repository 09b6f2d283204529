"""The widgets of a live site, which run in their pages: `page.js`, `worker.js` and `host.py`."""

import pkgutil
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any

from course.site.gallery import Exhibit
from course.site.lecture import Lecture
from course.site.memory import Memory
from course.site.running import Runs
from course.site.running.kernel import Code, LectureRun
from course.site.running.widgets import RECORD
from course.site.runtime import Runtime

HERE = Path(__file__).parent
WHOLE_TERM = "index"


@dataclass
class Widget:
    name: str  # of its own page, and of its state in an address
    record: dict[str, Any]
    lecture: Lecture | None = None

    @property
    def title(self) -> str:
        return str(self.record["kind"]).replace("Playground", " playground")

    def goes_with(self, exhibit: Exhibit) -> bool:
        if exhibit.playground:
            return self.name == exhibit.playground
        return self.lecture is not None and self.lecture.name == exhibit.lecture


class Live:
    def __init__(self, site: Path, memory: Memory, is_whole: bool) -> None:
        """A site that `is_whole` also has the playgrounds that no lecture shows."""
        self.site, self.memory, self.is_whole = site, memory, is_whole
        self.runtime = Runtime(site, memory)
        self.playgrounds: list[Widget] = []
        self.drilled: dict[str, Lecture | None] = {}  # the lectures that have questions
        self.practice: dict[str, Widget] = {}  # by lecture
        shutil.copyfile(HERE / "worker.js", site / "live" / "worker.js")
        (site / ".nojekyll").touch()  # or GitHub Pages may drop the names that start with _

    def gather(self, lectures: Sequence[Lecture], runs: Runs) -> None:
        """Take the widgets that the lectures showed, and start a job that makes the others."""
        for lecture in lectures:
            for record in lecture.records():
                self._add(record, lecture)
        classes, units = self.memory(_catalogue)
        shown = {widget.record["kind"] for widget in self.playgrounds}
        named = {lecture.name: lecture for lecture in lectures}
        drilled = [*(name for name in units if name in named), None]
        self.drilled = {unit or WHOLE_TERM: named.get(unit or "") for unit in drilled}
        sources = [
            f"from {module} import {name}; {name}()"
            for module, name in classes
            if self.is_whole and name not in shown
        ]
        sources += [
            f"from course.questions.practice import practice; practice({u!r})" for u in drilled
        ]
        cells = [Code(source, [], True) for source in sources]
        runs.start({"widgets": LectureRun(HERE / "the widgets", cells)})

    def finish(self, runs: Runs) -> None:
        """Take the widgets of that job."""
        records = [cell[-1]["data"][RECORD] for cell in runs.result("widgets")]
        first = len(records) - len(self.drilled)
        for record in records[:first]:
            self._add(record)
        for (name, lecture), record in zip(self.drilled.items(), records[first:], strict=True):
            self.practice[name] = Widget("question", record, lecture)

    def of(self, record: dict[str, Any]) -> Widget:
        return next(widget for widget in self.playgrounds if widget.record is record)

    def settings(self, up: str) -> dict[str, Any]:
        """For `page.js`, in a page from which `up` leads to the site's root."""
        runtime, folder = self.runtime, self.site / "live"
        files = [*runtime.pyodide.iterdir(), runtime.numpy, *runtime.libraries, runtime.package]
        sizes = {file.relative_to(folder).as_posix(): file.stat().st_size for file in files}
        host = (HERE / "host.py").read_text(encoding="utf-8")
        return {"worker": f"{up}live/worker.js", "sizes": sizes, "host": host}

    def _add(self, record: dict[str, Any], lecture: Lecture | None = None) -> None:
        stem = re.sub(r"\W|playground$", "", record["kind"].lower())
        names = (stem + f"-{number}" * (number > 1) for number in count(1))
        taken = {widget.name for widget in self.playgrounds}
        self.playgrounds.append(Widget(next(n for n in names if n not in taken), record, lecture))


def _catalogue() -> tuple[list[tuple[str, str]], list[str]]:
    """Each playground's module and name, and the lectures that have questions."""
    from course.questions import units

    return [(cls.__module__, cls.__name__) for cls in discover()], list(units())


def discover() -> Iterator[type]:
    """Every playground that a module of `course.views.live` defines."""
    from course.views import live  # not before `warm_up`, which must be the first to load NumPy
    from course.views.live.playground import Playground

    for found in pkgutil.walk_packages(live.__path__, f"{live.__name__}."):
        for value in vars(import_module(found.name)).values():
            is_one = isinstance(value, type) and issubclass(value, Playground)
            if is_one and value.__module__ == found.name and hasattr(value, "controls"):
                yield value
