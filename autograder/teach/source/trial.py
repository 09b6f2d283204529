"""Grades the instructor's own solution first, so that no student pays for a fault of the set-up."""

import json
import re
from collections import defaultdict
from pathlib import Path

from autograder.errors import Refusal
from autograder.marking.pool import Marker
from autograder.marking.submission import Job
from autograder.marking.worker import Work
from autograder.marking.yardstick import Yardstick
from autograder.notebooks.names import statements
from autograder.notebooks.template import Slot
from autograder.notes import Note
from autograder.teach.places import CONFIG_FILE
from autograder.teach.source.assignment import Assignment, Edition
from autograder.teach.source.mistakes import submission

SOLUTION = "the solution"
STUB = re.compile(r"^[^#\n]*raise NotImplementedError", re.MULTILINE)


def try_solution(
    assignment: Assignment, job: Job, mark: Marker, judges: int = 1
) -> tuple[dict[str, Yardstick], list[str]]:
    """A yardstick for each notebook, and lines for the summary. Refuses if a setting is lacking.

    Judges that would stand idle try it too, since a first submission has all the cases to draw.
    """
    (_, result), *_ = mark([Work(SOLUTION, submission(assignment, {}))] * judges)
    if result.retry:
        raise Refusal(" ".join(result.reviews))
    yardsticks, said = {}, []
    for edition in assignment.editions:
        template = edition.template
        marked = result.notebooks[template.name]
        if result.unreadable or not marked.marks:
            continue
        yardstick = Yardstick.measure(_solved_tests(edition), marked.marks, marked.doubts)
        curable = [doubt for doubt in marked.doubts if doubt.denial and doubt.denial.setting]
        # A bare low number may be what a refusal has left of a score.
        if (short := yardstick.failed.union(yardstick.numbers)) and curable:
            raise Refusal(_advice(assignment, job, short, curable))
        if yardstick.failed:
            causes = " ".join(doubt.text for doubt in marked.doubts[:3])
            said.append(
                f"Your own solution fails {', '.join(sorted(yardstick.failed))}, so whoever fails "
                f"there has no mark yet. {causes or '`autograder verify` shows how.'}"
            )
        yardsticks[template.name] = yardstick
    return yardsticks, said


def _solved_tests(edition: Edition) -> list[Slot]:
    """Less those that follow an answer for which the source has only a stub."""
    solved: list[Slot] = []
    is_stub = after_test = False
    for slot in edition.template.slots:
        if slot.is_answer and slot.type == "code":
            text = edition.solutions[slot.grade_id]
            is_stub = (is_stub and not after_test) or bool(
                STUB.search(text) or not statements(text)
            )
            after_test = False
        elif slot.is_test:
            solved += [] if is_stub else [slot]
            after_test = True
    return solved


def _advice(assignment: Assignment, job: Job, tests: frozenset[str], doubts: list[Note]) -> str:
    wanted = defaultdict(list)
    for denial in (doubt.denial for doubt in doubts if doubt.denial):
        wanted[denial.setting].append(denial.subject)
    options, lines = assignment.course.options, []
    if paths := [_as_typed(path, assignment.course.root) for path in wanted.pop("readable", [])]:
        readable = dict.fromkeys([*options.readable, *paths])
        lines.append(f"readable = {json.dumps([*readable], ensure_ascii=False)}")
    if variables := wanted.pop("environment", []):  # not their values, which may be secrets
        lines.append(
            f"environment = {json.dumps(dict.fromkeys([*options.environment, *variables], '...'))}"
        )
    limits = vars(job.settings) | {"timeout": job.settings.seconds}
    lines += [f"{setting} = {4 * limits[setting]:g}" for setting in wanted]
    config = "; ".join(f"c.Autograder.{line}" for line in lines)
    remedy = f"To allow that, put this in {CONFIG_FILE}: {config}"
    return (
        f"Your own solution fails {', '.join(sorted(tests))} here, so nobody was "
        f"graded. {' '.join(doubt.text for doubt in doubts[:3])} {remedy}"
    )


def _as_typed(path: str, root: Path) -> str:
    """As it would be in a config that moves with the course."""
    for start, prefix in [(root, ""), (Path.home(), "~/")]:
        if start in Path(path).parents:
            return f"{prefix}{Path(path).relative_to(start)}"
    return path
