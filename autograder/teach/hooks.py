"""Plug-ins for stock nbgrader, which `configure` switches on from nbgrader_config.py."""

import fnmatch
import os
import re
import shutil
import sys
from functools import partial
from pathlib import Path
from typing import Any

from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearSolutions

from autograder.checks.seeding import SECRET_VARIABLE
from autograder.errors import Refusal
from autograder.teach.course import Course, course_secret
from autograder.teach.source.lint import drop_leftovers
from autograder.teach.storage import write_file

PLACEHOLDER = re.compile(r"^\w+ = \.\.\.", re.MULTILINE)
TOP_LEVEL_STUB = re.compile(r"\n# YOUR CODE HERE\nraise NotImplementedError\(\)$")


def configure(config: Any, config_file: str) -> None:
    """Make stock nbgrader release and mark this course as `autograder` does."""
    folder = Path(config_file).resolve().parent
    os.environ[SECRET_VARIABLE] = course_secret(folder)
    stock = GenerateAssignment.preprocessors.default()
    config.GenerateAssignment.preprocessors = [
        ClearToPlaceholders if step is ClearSolutions else step for step in stock
    ]
    config.GenerateAssignment.post_convert_hook = partial(_seal, folder)
    if "nbgrader.server_extensions.formgrader" in sys.modules:  # only Jupyter's server has it
        from autograder.teach.formgrader import adopt

        adopt(config, folder)


def _seal(folder: Path, assignment: str, **_: object) -> None:
    """Stock nbgrader has just released every file beside the notebooks, checks and all."""
    from autograder.teach.source.assignment import Assignment

    course = Course(folder)
    for name in fnmatch.filter(course.assignments(), assignment):
        release = course.path("release", name)
        try:
            handed_out = (source := Assignment(course, name)).release_files()
            for path in source.supplied:
                (release / path).unlink(missing_ok=True)
                if path in handed_out:
                    write_file(release / path, handed_out[path])
        except (Refusal, OSError) as error:  # nbgrader would only log it, and carry on
            shutil.rmtree(release, ignore_errors=True)
            sys.exit(f"{name} was not released: {error}")


class ClearToPlaceholders(ClearSolutions):  # type: ignore[misc]
    """A cell with `answer = ...` needs no stub, which would stop the student's Run All."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        nb, resources = super().preprocess(nb, resources)
        drop_leftovers(nb)
        return nb, resources

    def preprocess_cell(self, cell: Any, resources: Any, cell_index: int) -> tuple[Any, Any]:
        cell, resources = super().preprocess_cell(cell, resources, cell_index)
        if PLACEHOLDER.search(cell.source):
            cell.source = TOP_LEVEL_STUB.sub("", cell.source)
        return cell, resources
