"""An assignment, made from its source by nbgrader's own release steps."""

import os
import sys
from collections import defaultdict
from contextlib import chdir, suppress
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.converters import GenerateAssignment
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.preprocessors import CheckCellMetadata, IncludeHeaderFooter, SaveCells
from traitlets.utils.importstring import import_item

from autograder import __version__
from autograder.errors import Refusal
from autograder.marking.judge import exercise_of
from autograder.marking.submission import Job
from autograder.notebooks import names
from autograder.notebooks.cells import Unreadable, language, read_notebook
from autograder.notebooks.files import Files, digest, read_files
from autograder.notebooks.template import Template
from autograder.teach import lint
from autograder.teach.course import QUIET, Course
from autograder.teach.places import AUTOTESTS_FILE


@dataclass
class Edition:
    """The forms of one notebook."""

    source: Any  # with solutions, between the course's header and footer
    release: Any  # the student's copy
    template: Template
    secrets: list[tuple[str, str]]  # its delimited regions, and the cells that they are in


class Assignment:
    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name = course, course.require(name)
        self.folder = course.path("source", self.name)
        files = read_files(self.folder, course.layout.ignore, links=True, limited=False)
        self.supplied = {path: data for path, data in files.items() if not path.endswith(".ipynb")}
        self.editions: list[Edition] = []
        for path in sorted(path for path in files if path.endswith(".ipynb") and "/" not in path):
            try:
                self.editions.append(self._edition(path.removesuffix(".ipynb"), files[path]))
            except Unreadable as error:
                raise Refusal(f"{self.folder / path} {error}.") from error
            except Exception as error:  # nbgrader's steps raise all kinds
                cause = str(error).strip().partition("\n")[0]
                raise Refusal(f"{self.folder / path}: {cause}") from error
        self.templates = [edition.template for edition in self.editions]

    def job(self, seconds: float | None = None, sandbox: bool = True) -> Job:
        imports = [name for template in self.templates for name in template.imports]
        preload = names.installed(imports, self.supplied)
        own = self.course.config.Autograde.get("exclude_overwriting", {}).get(self.name, [])
        settings = self.course.settings(preload, seconds, sandbox)
        return Job(self.templates, self.supplied, own, self.folder, settings, self.course.secret())

    def check_modules(self) -> set[str]:
        """The modules that the tests take their checks from."""
        return {
            slot.check_call.module
            for template in self.templates
            for slot in template.tests
            if slot.check_call and exercise_of(slot, self.folder)
        }

    def fingerprint(self, job: Job) -> str:
        """Changes whenever the same submission could get other marks."""
        sources = [(c.source, c.metadata) for e in self.editions for c in e.source.cells]
        code = sorted({path for module in self.check_modules() for path in _code_of(module)})
        files = self.supplied | {f"/{i}": path.read_bytes() for i, path in enumerate(code)}
        autotests = self.course.root / AUTOTESTS_FILE
        files["/autotests"] = autotests.read_bytes() if autotests.exists() else b""
        limits = job.settings
        return digest(
            files,
            repr([sources, job.students_own, limits.environment, self.course.options.readable]),
            repr([float(limits.seconds), limits.memory_mb, limits.disk_mb, limits.tasks]),
            job.secret,
            __version__,
        )

    def release_files(self) -> Files:
        notebooks = {
            f"{e.template.name}.ipynb": (nbformat.writes(e.release) + "\n").encode()
            for e in self.editions
        }
        return self.supplied | notebooks

    def _edition(self, name: str, data: bytes) -> Edition:
        notebook = nbformat.from_dict(read_notebook(data))
        if language(notebook) != "python":
            raise Unreadable(f"is for a {language(notebook)} kernel, and only Python can be graded")
        converter = GenerateAssignment(self.course.layout, config=self.course.config, log=QUIET)
        steps = [import_item(s) if isinstance(s, str) else s for s in converter.preprocessors]
        resources: dict[str, Any] = defaultdict(str, metadata={"path": str(self.folder)})
        resources["nbgrader"] = {"notebook": name, "assignment": self.name, "student": "."}
        validator = MetadataValidator()
        validator.log = QUIET
        source = master = None
        secrets = []
        # AUTOTEST starts a kernel called `python`, which must be found without an activated venv.
        if (tools := str(Path(sys.executable).parent)) not in os.get_exec_path():
            os.environ["PATH"] = os.pathsep.join([tools, *os.get_exec_path()])
        with chdir(self.course.root):
            for step in steps:
                if source is None and not issubclass(step, IncludeHeaderFooter):
                    _upgrade(validator, notebook)
                    source = deepcopy(notebook)
                    secrets = lint.secret_parts(source, self.course.config)
                if issubclass(step, SaveCells):
                    master = deepcopy(notebook)
                elif not issubclass(step, CheckCellMetadata):  # `_upgrade` has checked it
                    notebook, resources = step(parent=converter)(notebook, resources)
        if master is None:
            raise Refusal("GenerateAssignment.preprocessors must include SaveCells.")
        notebook.metadata["autograder"] = {"assignment": self.name, "version": __version__}
        earlier = None
        with suppress(OSError, Unreadable):
            path = self.course.path("release", self.name) / f"{name}.ipynb"
            earlier = read_notebook(path.read_bytes())
        template = Template.build(name, _plain(master), _plain(notebook), source, earlier)
        lint.check_tests(template, self.folder)
        return Edition(source, notebook, template, secrets)


def _upgrade(validator: Any, notebook: Any) -> None:
    """Bring metadata of older schemas up to date, in memory, and refuse any that is invalid."""
    validator.v1.log = validator.v2.log = QUIET
    validator.upgrade_notebook_metadata(notebook)
    validator.validate_nb(notebook)


def _plain(value: Any) -> Any:
    """Without nbformat's classes, so that the judges need not import it."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else value


def _code_of(module: str) -> list[Path]:
    """An imported module's file or, if it is in a package, all the files that it may draw on."""
    loaded = sys.modules.get(module)
    if not (loaded and (file := getattr(loaded, "__file__", None))):
        return []
    return list(Path(file).parent.rglob("*.py")) if loaded.__package__ else [Path(file)]
