"""`autograder grade`: marks what is new or changed, records it, and writes feedback."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice
from typing import Any

from tqdm import tqdm

from autograder.errors import Refusal
from autograder.marking.cluster import on_cluster
from autograder.marking.pool import cores, on_cores
from autograder.marking.submission import Result, unmarked
from autograder.marking.worker import Work
from autograder.notebooks.cells import Unreadable
from autograder.notes import Kind
from autograder.runner.launcher import require_sandbox
from autograder.teach.gradebook.book import Gradebook, open_gradebook
from autograder.teach.gradebook.journal import Line, reasons
from autograder.teach.gradebook.standing import NOT_GRADED, Results
from autograder.teach.reports.feedback import is_kept, write_feedback
from autograder.teach.reports.summary import listing, summarise
from autograder.teach.source.assignment import Assignment
from autograder.teach.source.fingerprint import Basis, fingerprint_of
from autograder.teach.source.trial import try_solution
from autograder.teach.storage import write_folder


def grade(
    assignment: Assignment,
    *,
    students: Sequence[str] = (),
    dry_run: bool = False,
    jobs: int | None = None,
    seconds: float | None = None,
    force: bool = False,
    sandbox: bool = True,
    cluster: str | None = None,
) -> list[str]:
    """Returns the closing summary. Any `students` are graded afresh, and nobody else is."""
    course, name, templates = assignment.course, assignment.name, assignment.templates
    settings = assignment.settings(seconds, sandbox)
    job = cache(partial(assignment.job, seconds, sandbox))  # sealing checks takes time
    if not cluster:
        require_sandbox(settings)
    with ExitStack() as stack:
        # Judges take as long to start as the gradebook does to open, so do both at once.
        is_busy = not (cluster or students) and _never_graded(assignment) >= (jobs or cores())
        mark = stack.enter_context(on_cores(job(), jobs or cores())) if is_busy else None
        book = stack.enter_context(open_gradebook(course.rehearsal() if dry_run else course))
        basis, everyone = fingerprint_of(assignment, settings), course.students(name)
        chosen = _named(book, name, students, everyone) or everyone
        start = book.journal(name).length()
        if not book.has_marks_on(name, basis):
            job()  # a source that is refused must not have changed the gradebook
        book.sync(assignment)
        if not students:
            book.withdraw_deleted(name)
        if not course.enrols_anyone and (strangers := book.strangers(chosen)):
            raise Refusal(f"Not in the gradebook, and create_student is off: {strangers}")
        recorder, marked = book.recorder(name), set[str]()

        def keep(work: Work, result: Result) -> None:
            # Files first: if we are killed in between, the stamps differ and it is graded again.
            if not dry_run:
                pages = {f"{n}.ipynb": m.executed for n, m in result.notebooks.items()}
                write_folder(course.path("autograded", name, work.student), result.files | pages)
            recorder.record(work, result)
            marked.add(work.student)

        def due(progress: Any) -> Iterator[Work]:
            for student in chosen:
                try:
                    files = course.submission(name, student)
                except (Unreadable, OSError) as error:
                    work = Work(student, {}, basis.stamp({}))
                    keep(work, unmarked(job(), work.stamp, Kind.UNREADABLE, str(error)))
                else:
                    stamp = basis.stamp(files)
                    pages = (is_kept(course, name, student, t.name, stamp) for t in templates)
                    if force or students or recorder.stamps.get(student) != stamp or not all(pages):
                        yield Work(student, files, stamp)
                        continue
                progress.update()

        warnings: list[str] = []
        bar = tqdm(total=len(chosen), desc=name, unit=" students", leave=False, disable=None)
        try:
            if first := list(islice(rest := due(bar), jobs or cores())):
                mark = mark or stack.enter_context(
                    on_cluster(job(), cluster) if cluster else on_cores(job(), len(first))
                )
                judges = 1 if cluster else len(first)
                yardsticks, warnings = try_solution(assignment, job(), mark, judges)
                queue = (replace(work, yardsticks=yardsticks) for work in chain(first, rest))
                for work, result in mark(queue):
                    keep(work, result)
                    bar.update()
        finally:
            bar.close()
            if marked:  # a class must not seem to be marked alike when only part of it is
                stamps = {s: recorder.stamps[s] for s in everyone if recorder.stamps.get(s)}
                recorder.outdate(s for s in stamps if _is_behind(stamps[s], basis, seconds))
        results = book.bring_up_to_date(name, current=set(chosen))
        book.save()
        changes = _changes(book, name, start, several=len(templates) > 1)
        if not dry_run:
            write_feedback(course, results)
    if dry_run:
        return _rehearsed(results, changes, len(marked)) + warnings
    changes = listing("Marks that changed", changes)
    if not students:
        return changes + [""] * bool(changes) + summarise(course, results, len(marked)) + warnings
    theirs = replace(results, everyone=[s for s in results.everyone if s.student in marked])
    said = [*(changes or ["No mark changed."]), "", *summarise(course, theirs, len(marked))]
    if behind := sum(standing.status == NOT_GRADED for standing in results.everyone):
        said.append(
            f"Others now count as not graded ({behind}), since their work or the assignment has "
            f"changed. Run `autograder grade {name}` before you export."
        )
    return said + warnings


def _never_graded(assignment: Assignment) -> int:
    course, name = assignment.course, assignment.name
    return sum(not course.path("autograded", name, s).exists() for s in course.students(name))


def _named(book: Gradebook, name: str, students: Sequence[str], handed_in: list[str]) -> list[str]:
    """A member of a group stands for the group."""
    found = sorted({book.groups(name).holder(book.find(name, typed)) for typed in students})
    if absent := [student for student in found if student not in handed_in]:
        raise Refusal(f"{absent[0]} has handed nothing in.")
    return found


def _is_behind(stamp: str, basis: Basis, seconds: float | None) -> bool:
    """A time limit that is given for this run alone says nothing about the others' marks."""
    theirs = Basis.of(stamp)
    return (theirs._replace(timeout=basis.timeout) if theirs and seconds else theirs) != basis


def _changes(book: Gradebook, name: str, start: int, several: bool) -> list[str]:
    """A line for each student whose marks this run has moved. Markers' changes are not its own."""
    journal, title = book.journal(name), book.groups(name).title
    lines, moved = journal.lines(after=start), defaultdict[str, list[Line]](list)
    new = {line.student for line in lines if line.why == reasons.FIRST}
    for line in lines:
        if not (line.who or line.why in reasons.NO_NEWS or line.student in new):
            moved[line.student].append(line)
    totals = defaultdict[str, float](float)
    for place, score in journal.scores().items() if moved else ():
        totals[place.student] += score
    return [f"{title(s)}: {_described(moved[s], totals[s], several)}" for s in sorted(moved)]


def _described(lines: list[Line], total: float, several: bool) -> str:
    causes = defaultdict(list)
    for line in lines:
        causes[line.why].append(f"{line.question(several)} {line.change}")
    details = "; ".join(f"{', '.join(each)} ({why})" for why, each in causes.items())
    rearranged = (reasons.ADDED, reasons.REMOVED)
    if any(None in (line.before, line.after) and line.why not in rearranged for line in lines):
        return details  # a total would count what is unmarked as 0
    gain = sum((line.after or 0) - (line.before or 0) for line in lines)
    return f"{round(total - gain, 6):g} → {round(total, 6):g}. {details}"


def _rehearsed(results: Results, changes: list[str], marked: int) -> list[str]:
    states = ", ".join(f"{count} {status}" for status, count in results.counts.items())
    return [
        *(listing("Marks that would change", changes) or ["No mark would change."]),
        "",
        f"{results.assignment} would have {states or 'no students'} ({marked} marked in this run).",
        "This was a dry run: nothing was stored.",
    ]
