"""`autograder release`: writes the student copy, unless it would give something away."""

from autograder.errors import Refusal
from autograder.teach.gradebook.book import open_gradebook
from autograder.teach.reports.summary import listing
from autograder.teach.source.assignment import Assignment
from autograder.teach.source.leaks import leaks
from autograder.teach.storage import write_folder


def release(assignment: Assignment) -> list[str]:
    """Returns the closing summary."""
    if found := leaks(assignment):
        raise Refusal(found[0])
    course = assignment.course
    folder = course.path("release", assignment.name)
    with open_gradebook(course) as book:
        book.introduce(assignment)
        write_folder(folder, files := assignment.release_files())
    withheld = {*assignment.handout.withheld, *assignment.supplied.keys() - files}
    return [
        f"Wrote {folder}",
        *listing(
            "Kept from students", [f"{p} (sealed)" if p in files else p for p in sorted(withheld)]
        ),
        *listing("Checked at grading only", assignment.handout.deferred),
    ]
