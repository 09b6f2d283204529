"""`autograder report`: one page on how the class did, and what to teach again."""

import inspect
import pkgutil
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from typing import Any

from autograder.marking.loading import exercise_of
from autograder.notebooks.cells import cells_of, dig
from autograder.notebooks.template import Slot
from autograder.teach import outputs
from autograder.teach.commands.export import graded_assignments
from autograder.teach.gradebook.standing import (
    GRADED,
    MISSING,
    STATUSES,
    Standing,
    is_unmarked,
    score_of,
    standings,
)
from autograder.teach.gradebook.tables import open_gradebook
from autograder.teach.places import REPORTS
from autograder.teach.reports.feedback import PAGES, executed
from autograder.teach.reports.similarity import Likeness, Question
from autograder.teach.reports.summary import shared_names
from autograder.teach.source.assignment import Assignment
from autograder.teach.storage import write_file

BINS, MAX_MISCONCEPTIONS, MAX_LIKENESSES = 10, 15, 200


@dataclass(frozen=True)
class Success:
    name: str
    points: float
    scores: list[float]
    not_started: int
    waiting: int

    @property
    def share(self) -> float:
        return mean(self.scores) / self.points if self.scores and self.points else 0.0

    @property
    def full(self) -> int:
        return sum(score >= self.points for score in self.scores)


def report(assignment: Assignment, out: Path | None) -> Path:
    course = assignment.course
    usual = {name: course.root / REPORTS / f"{name}.html" for name in course.assignments()}
    path = usual.pop(assignment.name)
    outputs.require_free(course, path := out or path, outputs.REPORT, *usual.values())
    with course.locked(), open_gradebook(course) as db:
        [row] = graded_assignments(db, course, assignment.name)
        everyone = standings(db, course, row)
        scores = [standing.score for standing in everyone if standing.score is not None]
        bins = Counter(min(int(BINS * score / (row.max_score or 1)), BINS - 1) for score in scores)
        counts = Counter(standing.status for standing in everyone)
        marked = [standing for standing in everyone if standing.submission]
        page = PAGES.get_template("report.html").render(
            title=assignment.name,
            out_of=row.max_score,
            counts={status: counts[status] for status in STATUSES if counts[status]},
            centre=(mean(scores), median(scores)) if scores else None,
            bins=[bins[number] for number in range(BINS)],
            questions=_successes(assignment, marked),
            misconceptions=_misconceptions(marked),
            queue=[s for s in everyone if s.status not in (GRADED, MISSING)],
            missing=[s.student.id for s in everyone if s.status == MISSING],
            names=shared_names(marked),
            likenesses=_likenesses(assignment, marked),
            most=MAX_LIKENESSES,
        )
        db.commit()
    write_file(path, page.encode(errors="replace"))
    return path


def _successes(assignment: Assignment, marked: list[Standing]) -> list[Success]:
    grades: dict[tuple[str, str], list[Any]] = defaultdict(list)
    blank = Counter[tuple[str, str]]()
    for standing in (standing for standing in marked if standing.score is not None):
        for submitted in standing.submission.notebooks:
            notebook = submitted.notebook.name
            outcomes = standing.record.outcomes.get(notebook, {})
            for grade in submitted.grades:
                key = notebook, grade.cell.name
                grades[key].append(grade)
                state = dig(outcomes, key[1], "state")
                blank[key] += state == "not started" or (state is None and grade.auto_score == 0)
    return [
        Success(
            f"{template.name}: " * (len(assignment.templates) > 1)
            + (slot.check_call.exercise if slot.check_call else slot.grade_id),
            slot.points,
            [score_of(grade) for grade in grades[key] if not is_unmarked(grade)],
            blank[key],
            sum(map(is_unmarked, grades[key])),
        )
        for template in assignment.templates
        for slot in template.slots
        if slot.points and (key := (template.name, slot.grade_id))
    ]


def _misconceptions(marked: list[Standing]) -> list[tuple[tuple[str, str, str], int]]:
    """A check's hint names the misconception. For a plain test, the line that failed does."""
    told = Counter(
        (
            o["exercise"],
            o["hint"],
            o["details"].partition("\n")[0] if o["progress"] == "failed" else "",
        )
        for standing in marked
        for outcomes in standing.record.outcomes.values()
        for o in outcomes.values()
        if o["state"] == "wrong" and o["progress"] != "not run"
    )
    return told.most_common(MAX_MISCONCEPTIONS)


def _likenesses(assignment: Assignment, marked: list[Standing]) -> list[Likeness]:
    found: list[Likeness] = []
    for edition in assignment.editions:
        template = edition.template
        solutions = {cell.grade_id: cell.source for cell in cells_of(edition.source)}
        package = _package_source(assignment, template.tests)
        questions = {
            slot.grade_id: Question(
                slot.grade_id,
                slot.type == "code",
                slot.shown,
                {"the solution": solutions[slot.grade_id], "the package": package},
            )
            for slot in template.slots
            if slot.is_answer
        }
        for standing in marked:
            student, stamp = standing.student.id, standing.record.stamp
            notebook = executed(assignment.course, assignment.name, student, template.name, stamp)
            for cell in notebook["cells"] if notebook and standing.score is not None else []:
                if question := questions.get(dig(cell, "metadata", "nbgrader", "grade_id")):
                    question.add(student, dig(cell, "metadata", "feedback", "source") or "")
        found += (likeness for question in questions.values() for likeness in question.likenesses())
    return sorted(found, key=lambda likeness: (-likeness.share, len(likeness.students)))


def _package_source(assignment: Assignment, tests: list[Slot]) -> str:
    """The code that the checks forbid, which is the code that a student could copy."""
    exercises = (exercise_of(test, assignment.folder) for test in tests)
    sources = []
    for name in {name for exercise in exercises if exercise for name in exercise.forbidden}:
        with suppress(ImportError, AttributeError, OSError, TypeError, ValueError):
            sources.append(inspect.getsource(pkgutil.resolve_name(name)))
    return "\n".join(sources)
