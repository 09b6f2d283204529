"""`autograder grade`: marks what is new or changed, records it, and writes feedback."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from tqdm import tqdm

from autograder.errors import Refusal
from autograder.marking.cluster import on_cluster
from autograder.marking.pool import cores, on_cores
from autograder.marking.submission import Result, unmarked
from autograder.marking.worker import Work
from autograder.notebooks.cells import Unreadable
from autograder.notebooks.files import digest
from autograder.notes import Kind
from autograder.runner.launcher import require_sandbox
from autograder.teach.gradebook.book import open_gradebook
from autograder.teach.reports.feedback import executed, write_feedback
from autograder.teach.reports.summary import summarise
from autograder.teach.source.assignment import Assignment
from autograder.teach.source.fingerprint import fingerprint_of
from autograder.teach.source.trial import try_solution
from autograder.teach.storage import write_folder


def grade(
    assignment: Assignment,
    *,
    jobs: int | None = None,
    seconds: float | None = None,
    force: bool = False,
    sandbox: bool = True,
    cluster: str | None = None,
) -> list[str]:
    """Returns the closing summary."""
    course, name = assignment.course, assignment.name
    job = assignment.job(seconds, sandbox)
    if not cluster:
        require_sandbox(job.settings)
    with open_gradebook(course) as book:
        fingerprint, students = fingerprint_of(assignment, job), course.students(name)
        book.sync(assignment)
        if not course.enrols_anyone and (strangers := book.strangers(students)):
            raise Refusal(f"Not in the gradebook, and create_student is off: {strangers}")
        recorder, marked = book.recorder(name), 0

        def keep(work: Work, result: Result) -> None:
            # Files first: if we are killed in between, the stamps differ and it is graded again.
            nonlocal marked
            notebooks = {f"{n}.ipynb": m.executed for n, m in result.notebooks.items()}
            write_folder(course.path("autograded", name, work.student), result.files | notebooks)
            recorder.record(work, result)
            marked += 1

        def due(progress: Any) -> Iterator[Work]:
            for student in students:
                try:
                    files = course.submission(name, student)
                except (Unreadable, OSError) as error:
                    stamp = digest({}, fingerprint)
                    keep(
                        Work(student, {}, stamp), unmarked(job, stamp, Kind.UNREADABLE, str(error))
                    )
                else:
                    stamp = digest(files, fingerprint)
                    pages = (executed(course, name, student, t.name, stamp) for t in job.templates)
                    if force or recorder.stamps.get(student) != stamp or not all(pages):
                        yield Work(student, files, stamp)
                        continue
                progress.update()

        warnings: list[str] = []
        with tqdm(
            total=len(students), desc=name, unit=" students", leave=False, disable=None
        ) as bar:
            if first := list(islice(rest := due(bar), jobs or cores())):
                with on_cluster(job, cluster) if cluster else on_cores(job, len(first)) as mark:
                    yardsticks, warnings = try_solution(assignment, job, mark)
                    queue = (replace(work, yardsticks=yardsticks) for work in chain(first, rest))
                    for work, result in mark(queue):
                        keep(work, result)
                        bar.update()
        results = book.bring_up_to_date(name, current=set(students))
        book.save()
        write_feedback(course, results)
    return summarise(course, results, marked) + warnings
