"""`autograder export`: nbgrader's CSV columns, then each student's status and its cause."""

import csv
import io
from pathlib import Path

from nbgrader import api

from autograder.errors import Refusal
from autograder.teach.course import Course
from autograder.teach.gradebook import open_gradebook
from autograder.teach.standing import standings
from autograder.teach.storage import write_file

COLUMNS = """assignment duedate timestamp student_id last_name first_name email raw_score
    late_submission_penalty score max_score status note"""
FORMULA_STARTS = ("=", "+", "-", "@")


def export(course: Course, name: str | None, out: Path) -> int:
    """Returns the number of rows."""
    if not course.assignments():
        course.require("")
    rows = []
    with course.locked(), open_gradebook(course) as db:
        query = db.query(api.Assignment).order_by(api.Assignment.duedate, api.Assignment.name)
        assignments = [a for a in query if name is None or a.name == name.rstrip("/\\")]
        if not assignments:
            what = course.require(name) if name else "anything"
            raise Refusal(f"The gradebook has no marks for {what} yet. Run `autograder grade`.")
        for assignment in assignments:
            for standing in standings(db, course, assignment):
                student, marked = standing.student, standing.score is not None
                waiting = [f"To mark by hand: {standing.waiting}."] if standing.waiting else []
                rows.append(
                    [
                        assignment.name,
                        assignment.duedate,
                        standing.submission and standing.submission.timestamp,
                        *(student.id, student.last_name, student.first_name, student.email),
                        standing.raw_score,
                        standing.penalty if marked else None,
                        standing.score,
                        assignment.max_score,
                        standing.status,
                        " ".join(standing.causes + waiting),
                    ]
                )
        db.commit()
    text = io.StringIO()
    csv.writer(text).writerows([COLUMNS.split(), *([*map(as_text, row)] for row in rows)])
    # Excel needs the byte-order mark to read Müller, and nothing needs it for plain ASCII.
    encoding = "ascii" if text.getvalue().isascii() else "utf-8-sig"
    write_file(out, text.getvalue().encode(encoding, errors="replace"))
    return len(rows)


def as_text(value: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS)
    return f"'{value}" if is_formula else value
