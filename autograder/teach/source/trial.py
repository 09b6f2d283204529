"""Grades the instructor's own solution first, so that no student pays for a fault of the set-up."""

import json
from pathlib import Path

from autograder.errors import Refusal
from autograder.marking.pool import Marker
from autograder.marking.submission import Job
from autograder.marking.worker import Work
from autograder.marking.yardstick import Yardstick
from autograder.notes import Note
from autograder.teach.places import CONFIG_FILE
from autograder.teach.source.assignment import Assignment
from autograder.teach.source.mistakes import submission

SOLUTION = "the solution"
ANY_FILE = 'If it needs files outside its folder, list them: c.Autograder.readable = ["PATH"]'


def try_solution(assignment: Assignment, job: Job, mark: Marker) -> dict[str, Yardstick]:
    """A yardstick for each notebook. Refuses if the grader is what holds the solution back."""
    [(_, result)] = mark([Work(SOLUTION, submission(assignment, {}))])
    if result.retry:
        raise Refusal(" ".join(result.reviews))
    yardsticks = {}
    for template in job.templates:
        marked = result.notebooks[template.name]
        if result.unreadable or not marked.marks:
            continue
        yardstick = Yardstick.measure(template.tests, marked.marks, marked.unwritten, marked.doubts)
        if yardstick.failed and marked.doubts:
            raise Refusal(_advice(assignment, job, yardstick, marked.doubts))
        yardsticks[template.name] = yardstick
    return yardsticks


def failures(yardsticks: dict[str, Yardstick]) -> list[str]:
    """For the closing summary."""
    if not (failed := sorted(name for each in yardsticks.values() for name in each.failed)):
        return []
    return [
        f"Your own solution fails {', '.join(failed)}, so whoever fails there has no mark yet. "
        f"`autograder verify` shows how. {ANY_FILE}"
    ]


def _advice(assignment: Assignment, job: Job, yardstick: Yardstick, doubts: list[Note]) -> str:
    denials = [doubt.denial for doubt in doubts if doubt.denial]
    lines = []
    if paths := [
        _as_typed(denial.path, assignment.course.root) for denial in denials if denial.path
    ]:
        readable = dict.fromkeys([*assignment.course.options.readable, *paths])
        lines.append(f"readable = {json.dumps([*readable], ensure_ascii=False)}")
    limits = vars(job.settings) | {"timeout": job.settings.seconds}
    for setting in sorted({denial.setting for denial in denials} - {"", "readable"}):
        value = "{NAME: VALUE}" if setting == "environment" else f"{4 * limits[setting]:g}"
        lines.append(f"{setting} = {value}")
    config = "; ".join(f"c.Autograder.{line}" for line in lines)
    remedy = f"To allow that, put this in {CONFIG_FILE}: {config}" if lines else "Change that."
    return (
        f"Your own solution fails {', '.join(sorted(yardstick.failed))} here, so nobody was "
        f"graded. {' '.join(doubt.text for doubt in doubts[:3])} {remedy}"
    )


def _as_typed(path: str, root: Path) -> str:
    """As it would be in a config that moves with the course."""
    for start, prefix in [(root, ""), (Path.home(), "~/")]:
        if start in Path(path).parents:
            return f"{prefix}{Path(path).relative_to(start)}"
    return path
