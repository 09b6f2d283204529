"""Writes a run as the notebook that nbgrader's formgrader shows, and makes it safe to show.

The formgrader renders markdown and outputs as they are, in the marker's logged-in browser.
"""

import base64
import re
from typing import Any

from autograder.marking.notebook import Run
from autograder.notebooks.assemble import Step
from autograder.notebooks.template import Template
from autograder.runner.session import Output, Ran

TAG = re.compile(r"<(?=[A-Za-z/!?])")
LINK = re.compile(
    r"\](?=:|\((?!(https?://|attachment:|data:image/(png|jpeg|gif);base64,)"
    r"[^\s\"'<>()]+\)|[\w./ -]+\.(png|jpe?g|gif)\)))"
)
MACRO = re.compile(r"\\(?=href|unicode|style|class|cssId|require|csname|def|let|newcommand)")


def executed_notebook(template: Template, run: Run, stamp: str) -> dict[str, Any]:
    cells = []
    for index, step in enumerate(run.steps):
        cell: dict[str, Any] = _cell(step) | {"id": f"cell-{index}"}
        slot = step.slot
        if step.type == "code":
            cell["outputs"] = _outputs(run.ran.get(index, Ran()))
            if slot and slot.is_test and index not in run.ran and slot.grade_id in run.marks:
                outcome = run.marks[slot.grade_id].outcome
                image = {"image/png": outcome.png} if outcome.png else {}
                cell["outputs"] = [_output(Output("display", str(outcome), image))]
        # What the feedback page may show. A cell without this is never shown to the student.
        if step.own or (slot and step.type == "code" and not slot.skipped):
            text = step.source if step.own or not slot else slot.shown
            shown = {"source": text, "outputs": index < run.public_until}
            cell["metadata"] = cell["metadata"] | {"feedback": shown}
        cells.append(cell)
    metadata = template.metadata | {"graded": stamp}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def inert(markdown: str) -> str:
    """Markdown in which tags and script links are text. A space does it, even inside `$a<b$`."""
    return MACRO.sub(r"\\ ", LINK.sub("] ", TAG.sub("< ", markdown)))


def checked_image(mime: str, data: str) -> tuple[str, str] | None:
    """A picture that can go into a page as it is, or None."""
    try:
        encoded = base64.b64encode(base64.b64decode(data)).decode()
    except ValueError:
        return None
    return (mime, encoded) if mime in ("image/png", "image/jpeg") else None


def _cell(step: Step) -> dict[str, Any]:
    metadata = step.slot.metadata if step.slot else {}
    if step.type == "code":
        empty: dict[str, Any] = {"outputs": [], "execution_count": None}
        return {"cell_type": "code", "metadata": metadata, "source": step.source} | empty
    if not step.own:
        cell = {"cell_type": step.type, "metadata": metadata, "source": step.source}
        return cell | ({"attachments": step.attachments} if step.attachments else {})
    cell = {"cell_type": "markdown", "metadata": metadata, "source": inert(step.source)}
    pictures = {
        name: dict([image])
        for name, bundle in step.attachments.items()
        if isinstance(bundle, dict) and name.isprintable()
        for mime, data in bundle.items()
        if isinstance(data, str | list) and (image := checked_image(mime, "".join(map(str, data))))
    }
    return cell | ({"attachments": pictures} if pictures else {})


def _outputs(ran: Ran) -> list[dict[str, Any]]:
    outputs = [_output(output) for output in ran.outputs]
    if error := ran.error:
        lines = [f"{error.kind}: {error.message}"]
        lines += [f"at the student's line: {error.own_line}"] if error.own_line else []
        lines += [f"from line {error.test_line} of this test"] if error.test_line else []
        outputs.append(
            {
                "output_type": "error",
                "ename": error.kind,
                "evalue": error.message,
                "traceback": lines,
            }
        )
    return outputs


def _output(output: Output) -> dict[str, Any]:
    if output.kind in ("result", "display"):
        images = filter(None, (checked_image(*form) for form in output.forms.items()))
        data = {"text/plain": output.text} | dict(images)
        return {"output_type": "display_data", "data": data, "metadata": {}}
    name = "stdout" if output.kind == "stdout" else "stderr"
    return {"output_type": "stream", "name": name, "text": output.text}
