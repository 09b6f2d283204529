"""The `autograder` command. Importing nbgrader is slow, so each command imports what it needs."""

import importlib.util
import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from autograder import __version__
from autograder.commands import A_FILE, A_NEW_FILE, SECONDS, Number, prepare
from autograder.errors import Refusal

if TYPE_CHECKING:
    from autograder.teach.course import Course
    from autograder.teach.source.assignment import Assignment

course_option = click.option(
    "--course",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=".",
    help="The course folder (default: the current folder).",
)
sandbox_option = click.option(
    "--no-sandbox",
    is_flag=True,
    help="Let students' code do anything you can. Only for a disposable machine.",
)


def time_zone(name: str) -> str:
    from autograder.teach.timestamps import read_zone

    read_zone(name)
    return name


def open_course(folder: Path) -> Course:
    if not importlib.util.find_spec("nbgrader"):
        raise Refusal('This needs the teach extra: run `pip install ".[teach]"` in your clone.')
    from autograder.teach.course import Course

    return Course(folder)


def open_assignment(folder: Path, name: str) -> Assignment:
    course = open_course(folder)
    from autograder.teach.source.assignment import Assignment

    return Assignment(course, name)


@click.group
@click.version_option(__version__)
@click.pass_context
def main(context: click.Context) -> None:
    """Release and grade the assignments of any nbgrader course.

    Example: autograder demo
    """
    prepare(context)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the cores are shared out by submission


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Make a course folder with one sample assignment.

    Example: autograder init my-course
    """
    from autograder.teach.commands.init import init

    init(folder)
    click.echo(f"Made {folder}. Next: autograder verify --course {folder}")


@main.command()
@click.argument("assignment", required=False)
@click.option(
    "--secrets", type=click.IntRange(1, 1000), default=1, help="Sets of fresh cases to try."
)
@course_option
@sandbox_option
def verify(assignment: str | None, secrets: int, folder: Path, no_sandbox: bool) -> None:
    """Test that solutions, blanks and recorded answers get the right marks and hints.

    Example: autograder verify 01-tlu
    """
    course = open_course(folder)
    from autograder.teach.commands.verify import verify
    from autograder.teach.source.assignment import Assignment

    failed = []
    for name in [assignment] if assignment else course.assignments() or [""]:
        verdict = verify(Assignment(course, name), secrets, not no_sandbox)
        if verdict.problems:
            failed.append(name)
            click.echo("\n  ".join([f"✗ {name}", *verdict.problems]))
        else:
            click.echo(
                f"✓ {name}: the solution, the blank, {verdict.wrong} wrong and {verdict.right} "
                "other right answers are marked as they should be, and nothing leaks."
            )
    if failed:
        raise Refusal(f"Not ready to release: {', '.join(failed)}.")


@main.command()
@click.argument("assignment")
@course_option
def release(assignment: str, folder: Path) -> None:
    """Write the student copy of an assignment.

    Example: autograder release 01-tlu
    """
    chosen = open_assignment(folder, assignment)
    from autograder.teach.commands.release import release

    click.echo("\n".join(release(chosen)))


@main.command()
@click.argument("assignment")
@click.option(
    "--jobs", type=click.IntRange(1, 4096), help="Submissions at once (default: one a core)."
)
@click.option(
    "--timeout",
    type=SECONDS,
    metavar="SECONDS",
    help="The time that one cell may use (default: 30).",
)
@click.option("--cluster", metavar="ADDRESS", help="Grade on this Dask scheduler's workers.")
@click.option("--force", is_flag=True, help="Also grade what has not changed.")
@course_option
@sandbox_option
def grade(
    assignment: str,
    jobs: int | None,
    timeout: float | None,
    cluster: str | None,
    force: bool,
    folder: Path,
    no_sandbox: bool,
) -> None:
    """Grade what is new or changed in submitted/, and write feedback.

    Example: autograder grade 01-tlu
    """
    chosen = open_assignment(folder, assignment)
    from autograder.teach.commands.grade import grade

    summary = grade(
        chosen, jobs=jobs, seconds=timeout, force=force, sandbox=not no_sandbox, cluster=cluster
    )
    click.echo("\n".join(summary))


@main.command()
@click.argument("assignment")
@click.argument("archive", type=click.Path(exists=True, path_type=Path))
@click.option("--roster", type=A_FILE, help="The platform's gradebook file, or a CSV of students.")
@click.option(
    "--title", help="The assignment's title in Blackboard, if the names leave it unclear."
)
@click.option("--replace", is_flag=True, help="Use this download even where later work is here.")
@course_option
def collect(assignment: str, archive: Path, folder: Path, **options: Any) -> None:
    """Take in a Canvas, Moodle or Blackboard download, or a folder of notebooks.

    Example: autograder collect 01-tlu submissions.zip --roster grades.csv
    """
    course = open_course(folder)
    from autograder.teach.commands.collect import collect

    click.echo("\n".join(collect(course, assignment, archive, **options)))


@main.command()
@click.argument("assignment")
@click.option("--due", metavar="WHEN", help="The due date; with --student, their extension.")
@click.option(
    "--timezone",
    "zone",
    type=time_zone,
    metavar="ZONE",
    help="For these dates, and for the platform's own times.",
)
@click.option("--grace", type=Number(0, 1e6), metavar="MINUTES", help="Lateness to overlook.")
@click.option(
    "--penalty",
    type=Number(0, 100),
    metavar="PERCENT",
    help="Of the maximum, for each day begun.",
)
@click.option("--student", help="An id, login, email address or full name.")
@click.option("--handed-in", metavar="WHEN", help="With --student: when their work came.")
@course_option
def deadline(assignment: str, folder: Path, **changes: Any) -> None:
    """Set or show the due date, the late penalty and extensions.

    Example: autograder deadline 01-tlu --due 2027-03-01 --timezone Europe/Berlin --penalty 10
    """
    chosen = open_assignment(folder, assignment)
    from autograder.teach.commands.deadline import Changes, deadline

    click.echo("\n".join(deadline(chosen, Changes(**changes))))


@main.command()
@click.argument("assignment", required=False)
@click.option("--out", type=A_NEW_FILE, required=True)
@click.option(
    "--into", type=A_FILE, metavar="LMS_CSV", help="A gradebook file to fill in a copy of."
)
@click.option("--column", help="Its column for the marks, if the assignment's name does not tell.")
@click.option("--scale/--no-scale", default=None, help="Convert marks to that column's maximum.")
@click.option("--provisional", is_flag=True, help="Also fill in marks that await a person.")
@click.option("--feedback", type=A_NEW_FILE, metavar="ZIP", help="Also write all feedback here.")
@course_option
def export(assignment: str | None, out: Path, folder: Path, **options: Any) -> None:
    """Write marks and statuses as CSV, or fill in the platform's own gradebook file.

    Example: autograder export 01-tlu --into grades.csv --out upload.csv --feedback feedback.zip
    """
    course = open_course(folder)
    from autograder.teach.commands.export import Options, export

    click.echo("\n".join(export(course, assignment, out, Options(**options))))


@main.command()
@click.argument("assignment")
@click.option("--out", type=A_NEW_FILE, help="Default: reports/ASSIGNMENT.html in the course.")
@course_option
def report(assignment: str, out: Path | None, folder: Path) -> None:
    """Write the class report: marks, misconceptions, the review queue and similar answers.

    Example: autograder report 01-tlu
    """
    chosen = open_assignment(folder, assignment)
    from autograder.teach.commands.report import report

    click.echo(f"Wrote {report(chosen, out)}")


@main.command()
@click.argument("assignment")
@click.option("--out", type=A_NEW_FILE, required=True, metavar="ZIP")
@course_option
def gradescope(assignment: str, out: Path, folder: Path) -> None:
    """Write a Gradescope autograder. It holds the hidden tests and the course's secret.

    Example: autograder gradescope 01-tlu --out autograder.zip
    """
    chosen = open_assignment(folder, assignment)
    from autograder.teach.commands.gradescope import gradescope

    gradescope(chosen, out)
    click.echo(f"Wrote {out}")


@main.command()
@click.argument("assignment", required=False)
@click.option("--students", type=click.IntRange(1, 5000), default=30, help="The size of the class.")
@course_option
@sandbox_option
def demo(assignment: str | None, students: int, folder: Path, no_sandbox: bool) -> None:
    """Grade a synthetic class in a scratch copy. Outside a course, uses a sample assignment.

    Example: autograder demo 01-tlu --course assignments
    """
    course = open_course(folder)
    from autograder.teach.commands.demo import make_class
    from autograder.teach.commands.grade import grade
    from autograder.teach.commands.init import init
    from autograder.teach.commands.report import report
    from autograder.teach.source.assignment import Assignment

    with tempfile.TemporaryDirectory() as sample:
        if not course.assignments():
            init(Path(sample))
            course = open_course(Path(sample))
        original = Assignment(course, assignment or course.assignments()[0])
        scratch = Path(tempfile.mkdtemp(prefix="autograder-demo-"))
        copy = make_class(original, scratch, students)
    click.echo(f"A synthetic class of {students} on {copy.name}, in {scratch}\n")
    click.echo("\n".join(grade(copy, sandbox=not no_sandbox)))
    click.echo(f"Class report: {report(copy, None)}")
