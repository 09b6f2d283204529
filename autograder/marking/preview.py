"""Shows a student what the grader will make of a notebook, on the public cases."""

import json
from collections.abc import Iterator
from pathlib import Path

from autograder.errors import Refusal
from autograder.marking.notebook import Context, Run, mark_notebook
from autograder.notebooks import names
from autograder.notebooks.cells import Foreign, Unreadable, read_notebook
from autograder.notebooks.choose import identify
from autograder.notebooks.template import Template
from autograder.notes import Kind
from autograder.runner.launcher import Launcher
from autograder.runner.sandbox.settings import Settings


def preview(path: Path, originals: list[Path], seconds: float) -> tuple[Template, Run]:
    """Run a notebook afresh, unconfined and in its own folder, fitted into its original."""
    try:
        templates = [_template(original) for original in originals]
        candidate = identify(path.name, path.read_bytes(), templates)
        if candidate.is_another:
            raise Foreign("is another assignment's")
    except Unreadable as error:
        advice = " Name the notebook that you were given with --original." * isinstance(
            error, Foreign
        )
        raise Refusal(f"{path.name} {error}, so the grader could not mark it.{advice}") from error
    template, folder = candidate.template, path.resolve().parent
    preload = names.installed(template.imports, (file.name for file in folder.iterdir()))
    environment = {"NBGRADER_EXECUTION": "validate"}
    settings = Settings(seconds, sandbox=False, preload=preload, environment=environment)
    with Launcher(settings) as launcher:
        context = Context(launcher, template, folder, {}, 0, None, in_place=folder)
        return template, mark_notebook(context, candidate.assembly())


def describe(template: Template, run: Run) -> Iterator[str]:
    """The preview as lines of text."""
    earned = possible = later = 0.0
    for index, step in enumerate(run.steps):
        slot, ran = step.slot, run.ran.get(index)
        if slot and slot.is_test:
            mark = run.marks[slot.grade_id]
            yield str(mark.outcome)
            if mark.later:
                later += slot.points
            else:
                earned, possible = earned + (mark.score or 0), possible + slot.points
        elif slot and slot.points:
            later += slot.points
            blank = slot.is_answer and (slot.untouched(step.source) or not step.source.strip())
            state = "○ {}: not started" if blank else "◐ {}: a person will mark this"
            yield state.format(slot.grade_id)
        if ran and ran.error and step.own and ran.error.kind != "NotImplementedError":
            yield f"! A cell of yours stopped with {ran.error.kind}: {ran.error.message}"
            yield f"  at your line: {ran.error.own_line}"
    for title, notes in [
        ("The grader will repair this notebook:", run.notes.texts(Kind.REPAIR)),
        ("It will ask a person to look, because:", run.notes.texts(Kind.REVIEW)),
    ]:
        if notes:
            yield "\n".join(["", title, *(f"  {note}" for note in notes)])
    rest = f" Another {later:g} are marked after you hand in." if later else ""
    yield f"\n{earned:g} of {possible:g} points on the public cases.{rest}"


def save_repaired(template: Template, run: Run, path: Path) -> None:
    """Write the notebook as the grader assembled it, to a file that does not exist yet."""
    cells = []
    for index, step in enumerate(run.steps):
        slot = step.slot
        cell = {
            "cell_type": step.type,
            "id": slot.id if slot and slot.id else f"added-{index}",
            "metadata": slot.metadata if slot else {},
            "source": step.source or (slot.shown if slot else ""),
        }
        if step.type == "code":
            cell |= {"outputs": [], "execution_count": None}  # type: ignore[dict-item]
        elif step.attachments:
            cell["attachments"] = step.attachments
        cells.append(cell)
    notebook = {"cells": cells, "metadata": template.metadata, "nbformat": 4, "nbformat_minor": 5}
    with path.open("x", encoding="utf-8") as file:
        json.dump(notebook, file, indent=1)


def _template(path: Path) -> Template:
    notebook = read_notebook(path.read_bytes())
    return Template.build(path.stem, notebook, notebook)
