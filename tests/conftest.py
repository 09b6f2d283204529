import json
import os
import shutil
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from helpers import ROOT, plain_course
from hypothesis import settings
from playwright.sync_api import sync_playwright

from autograder.marking.submission import Result, mark_submission
from autograder.runner.launcher import Launcher
from autograder.teach.course import Course
from autograder.teach.source.assignment import Assignment

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@dataclass
class Verdict:
    result: Result

    @property
    def marks(self):
        return {k: m for book in self.result.notebooks.values() for k, m in book.marks.items()}

    @property
    def total(self):
        return sum(mark.score or 0 for mark in self.marks.values())

    @property
    def flagged(self):
        return bool(self.result.reviews or self.result.unreadable)

    def cells(self):
        return json.loads(next(iter(self.result.notebooks.values())).executed)["cells"]


class Grader:
    """Marks submissions in the real sandbox, without a command's start-up for each."""

    def __init__(self, stack, root, name, **limits):
        self.root, self.assignment = root, Assignment(Course(root), name)
        job = self.assignment.job()
        self.job = replace(job, settings=replace(job.settings, **limits))
        self.launcher = stack.enter_context(Launcher(self.job.settings))

    def __call__(self, book=None, files=None):
        files = dict(files or {})
        if book:
            files[f"{self.job.templates[0].name}.ipynb"] = book
        encoded = {
            k: json.dumps(v).encode() if isinstance(v, dict) else v for k, v in files.items()
        }
        return Verdict(mark_submission(self.launcher, self.job, "student", encoded, ""))


@pytest.fixture(scope="module")
def grader_for():
    with ExitStack() as stack:
        yield lambda root, name="ps", **limits: Grader(stack, root, name, **limits)


@pytest.fixture(scope="module")
def plain(grader_for, tmp_path_factory):
    root = plain_course(tmp_path_factory.mktemp("plain"))
    return grader_for(root, seconds=1.5, memory_mb=1024, disk_mb=32)


@pytest.fixture(scope="module")
def patient(grader_for, plain):
    """With the default limits."""
    return grader_for(plain.root)


@pytest.fixture
def course(tmp_path):
    return plain_course(tmp_path / "course")


@pytest.fixture(scope="module")
def unit_one(grader_for):
    return grader_for(ROOT / "assignments", "01-tlu", seconds=2)


@pytest.fixture(scope="module")  # no longer, since its event loop would be in other tests' way
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        assert not os.environ.get("CI"), "the browser tests may not be skipped in CI"
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking"]
        )


@pytest.fixture
def open_page(browser):
    """Opens a file, paused. The test fails on a script error, or on a request for anything else."""
    faults = []
    with browser.new_context(offline=True, reduced_motion="reduce") as context:

        def open_page(path, folder=None):
            page, inside = context.new_page(), ("data:", (folder or path).as_uri())
            page.on("pageerror", faults.append)
            page.on("console", lambda m: m.type == "error" and faults.append(m.text))
            page.on("request", lambda r: r.url.startswith(inside) or faults.append(r.url))
            page.goto(path.as_uri())
            return page

        yield open_page
    assert faults == []


@pytest.fixture
def samples():
    """A folder of other people's files, which may not be committed."""
    if not os.environ.get("COURSE_SAMPLES"):
        pytest.skip("COURSE_SAMPLES is not set")
    return Path(os.environ["COURSE_SAMPLES"])
