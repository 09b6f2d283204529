"""Plug-ins for stock nbgrader, which `configure` switches on from nbgrader_config.py."""

import os
import re
import sys
from pathlib import Path
from typing import Any

from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearSolutions

from autograder.checks.seeding import SECRET_VARIABLE
from autograder.teach.course import course_secret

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
    if "nbgrader.server_extensions.formgrader" in sys.modules:  # only Jupyter's server has it
        from autograder.teach.formgrader import adopt

        adopt(config, folder)


class ClearToPlaceholders(ClearSolutions):  # type: ignore[misc]
    """A cell with `answer = ...` needs no stub, which would stop the student's Run All."""

    def preprocess_cell(self, cell: Any, resources: Any, cell_index: int) -> tuple[Any, Any]:
        cell, resources = super().preprocess_cell(cell, resources, cell_index)
        if PLACEHOLDER.search(cell.source):
            cell.source = TOP_LEVEL_STUB.sub("", cell.source)
        return cell, resources
