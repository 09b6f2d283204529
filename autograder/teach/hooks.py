"""Plug-ins for stock nbgrader, which `configure` switches on from nbgrader_config.py."""

import os
import re
from html import escape
from pathlib import Path
from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearSolutions

from autograder.checks.seeding import SECRET_VARIABLE
from autograder.teach.course import course_secret

PLACEHOLDER = re.compile(r"^\w+ = \.\.\.", re.MULTILINE)
TOP_LEVEL_STUB = re.compile(r"\n# YOUR CODE HERE\nraise NotImplementedError\(\)$")


def configure(config: Any, config_file: str) -> None:
    """Make stock nbgrader release and mark this course as `autograder` does."""
    os.environ[SECRET_VARIABLE] = course_secret(Path(config_file).resolve().parent)
    stock = GenerateAssignment.preprocessors.default()
    config.GenerateAssignment.preprocessors = [
        ClearToPlaceholders if step is ClearSolutions else step for step in stock
    ]
    config.HTMLExporter.preprocessors = [EscapeNames]


class ClearToPlaceholders(ClearSolutions):  # type: ignore[misc]
    """A cell with `answer = ...` needs no stub, which would stop the student's Run All."""

    def preprocess_cell(self, cell: Any, resources: Any, cell_index: int) -> tuple[Any, Any]:
        cell, resources = super().preprocess_cell(cell, resources, cell_index)
        if PLACEHOLDER.search(cell.source):
            cell.source = TOP_LEVEL_STUB.sub("", cell.source)
        return cell, resources


class EscapeNames(Preprocessor):
    """The formgrader's marking page writes a student's name into its HTML as it is."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        for key in ("student", "first_name", "last_name", "notebook_path"):
            if isinstance(resources.get(key), str):
                resources[key] = escape(resources[key])
        return nb, resources
