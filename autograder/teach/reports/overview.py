"""The class report: how the class did, and what to teach again."""

import inspect
import pkgutil
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from statistics import mean, median

from autograder.marking.loading import exercise_of
from autograder.notebooks.cells import cells_of, dig
from autograder.notebooks.template import Slot
from autograder.teach.gradebook.standing import GRADED, MISSING, Results, Standing
from autograder.teach.reports.feedback import PAGES, executed
from autograder.teach.reports.similarity import Likeness, Question
from autograder.teach.reports.summary import shared_names
from autograder.teach.source.assignment import Assignment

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


def overview(assignment: Assignment, results: Results) -> str:
    scores, everyone = results.scores, results.everyone
    bins = Counter(min(int(BINS * score / (results.out_of or 1)), BINS - 1) for score in scores)
    marked = [standing for standing in everyone if standing.score is not None]
    return PAGES.get_template("report.html").render(
        title=assignment.name,
        out_of=results.out_of,
        counts=results.counts,
        centre=(mean(scores), median(scores)) if scores else None,
        bins=[bins[number] for number in range(BINS)],
        questions=list(_successes(assignment, marked)),
        misconceptions=_misconceptions(assignment, everyone),
        queue=[s for s in everyone if s.status not in (GRADED, MISSING)],
        missing=[s.student for s in everyone if s.status == MISSING],
        names=shared_names(everyone),
        likenesses=_likenesses(assignment, marked),
        most=MAX_LIKENESSES,
    )


def _successes(assignment: Assignment, marked: list[Standing]) -> Iterator[Success]:
    for template in assignment.templates:
        for slot in (slot for slot in template.slots if slot.points):
            asked = [q for s in marked if (q := dig(s.notebooks, template.name, slot.grade_id))]
            scores = [question.score for question in asked if question.score is not None]
            prefix = f"{template.name}: " * (len(assignment.templates) > 1)
            name = slot.check_call.exercise if slot.check_call else slot.grade_id
            blank = sum(question.not_started for question in asked)
            yield Success(prefix + name, slot.points, scores, blank, len(asked) - len(scores))


def _misconceptions(
    assignment: Assignment, everyone: list[Standing]
) -> list[tuple[tuple[str, str, str], int]]:
    """A check's hint names the misconception. For a plain test, the line that failed does."""
    plain = {t.grade_id for each in assignment.templates for t in each.tests if not t.check_call}
    told = Counter(
        (o.exercise, o.hint, o.details.partition("\n")[0] if question.name in plain else "")
        for standing in everyone
        for question in standing.questions
        if (o := question.outcome) and o.state == "wrong"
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
            student, stamp = standing.student, standing.stamp
            notebook = executed(assignment.course, assignment.name, student, template.name, stamp)
            for cell in notebook["cells"] if notebook else []:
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
