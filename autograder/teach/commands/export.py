"""`autograder export`: marks as CSV or in a platform's own file, and feedback as one zip."""

import csv
import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbgrader import api
from sqlalchemy.orm import Session

from autograder.errors import Refusal
from autograder.teach import outputs
from autograder.teach.commands.fill import fill
from autograder.teach.course import Course
from autograder.teach.gradebook.standing import Standing, standings
from autograder.teach.gradebook.tables import open_gradebook
from autograder.teach.reports.feedback import write_feedback
from autograder.teach.storage import replacing, write_file
from autograder.userfiles.spreadsheet import escape_formula

COLUMNS = """assignment duedate timestamp student_id last_name first_name email raw_score
    late_submission_penalty score max_score status note"""


@dataclass(frozen=True)
class Options:
    into: Path | None = None
    column: str | None = None
    scale: bool | None = None
    provisional: bool = False
    feedback: Path | None = None


def export(
    course: Course, name: str | None, out: Path, options: Options | None = None
) -> list[str]:
    """Also brings the feedback pages up to date with any marks given by hand."""
    options = options or Options()
    if not course.assignments():
        course.require("")
    kind = outputs.UPLOAD if options.into else outputs.MARKS
    outputs.require_free(course, out, kind, options.into, options.feedback)
    if options.feedback:
        outputs.require_free(course, options.feedback, outputs.FEEDBACK, options.into)
    with course.locked(), open_gradebook(course) as db:
        assignments = graded_assignments(db, course, name)
        if len(assignments) > 1 and (options.into or options.feedback):
            raise Refusal("--into and --feedback take one assignment at a time. Name it.")
        classes = [(assignment, standings(db, course, assignment)) for assignment in assignments]
        for assignment, everyone in classes:
            write_feedback(course, assignment, everyone)
        if options.into:
            settings = options.column, options.scale, options.provisional
            data, summary = fill(db, assignment, everyone, options.into, *settings)
            summary.append(f"Wrote {out}")
        else:
            rows = [row for pair in classes for row in _rows(*pair)]
            data, summary = _csv(rows), [f"Wrote {len(rows)} rows to {out}"]
        write_file(out, data)
        if options.feedback:
            count = _zip_feedback(course, assignment, everyone, options.feedback)
            summary.append(f"Wrote {count} feedback pages to {options.feedback}")
        db.commit()
    return summary


def graded_assignments(db: Session, course: Course, name: str | None) -> list[Any]:
    query = db.query(api.Assignment).order_by(api.Assignment.duedate, api.Assignment.name)
    assignments = [a for a in query if name is None or a.name == name.rstrip("/\\")]
    if not assignments:
        what = course.require(name) if name else "anything"
        raise Refusal(f"The gradebook has no marks for {what} yet. Run `autograder grade`.")
    return assignments


def _rows(assignment: Any, everyone: list[Standing]) -> Iterator[list[object]]:
    for standing in everyone:
        student, marked = standing.student, standing.score is not None
        waiting = f"To mark by hand: {standing.waiting}." if standing.waiting else ""
        yield [
            assignment.name,
            assignment.duedate,
            standing.submission and standing.submission.timestamp,
            *(student.id, student.last_name, student.first_name, student.email),
            standing.raw_score,
            standing.penalty if marked else None,
            standing.score,
            assignment.max_score,
            standing.status,
            " ".join(filter(None, [*standing.causes, waiting, standing.lateness])),
        ]


def _csv(rows: list[list[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([COLUMNS.split(), *([*map(escape_formula, row)] for row in rows)])
    # Excel needs the byte-order mark to read Müller, and nothing needs it for plain ASCII.
    encoding = "ascii" if text.getvalue().isascii() else "utf-8-sig"
    return text.getvalue().encode(encoding, errors="replace")


def _zip_feedback(course: Course, assignment: Any, everyone: list[Standing], path: Path) -> int:
    """Named as each student's upload was, so that the platform can hand each page back."""
    with replacing(path) as partial, zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive:
        for standing in (standing for standing in everyone if standing.submission):
            student = standing.student.id
            start = standing.record.reply_as or f"{student}/"
            for page in sorted(course.path("feedback", assignment.name, student).glob("*.html")):
                archive.write(page, f"{start}{page.stem}-feedback.html")
        return len(archive.namelist())
