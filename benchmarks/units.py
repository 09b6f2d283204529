"""Grading each of the eight units: against stock nbgrader, and against the notebook's own work.

    python benchmarks/units.py [--students 3] [--more 20] [UNIT ...]

Every submission is right, and has its own name and so its own personal questions.

nbgrader, ours   Whole commands on `--students` submissions, with feedback. The marks must agree.
                 nbgrader also runs each finale, which our grader skips.
each             What one more submission costs us on one core, sandbox, gradebook and feedback
                 included: the time for `--more` further ones, divided by their number.
own              A submission's graded cells, their pictures, and its checks on public and fresh
                 cases, in this process with everything imported.
again            The same with the checks' cases already drawn, as they are for most of a class.
"""

import argparse
import ast
import importlib
import io
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from statistics import median
from unittest.mock import patch

from grading import compile_all, run
from nbgrader.api import Gradebook

from autograder.checks.seeding import SECRET_VARIABLE
from autograder.notebooks.cells import cells_of, read_notebook
from autograder.notebooks.files import Files
from autograder.teach.commands.release import release
from autograder.teach.course import Course
from autograder.teach.source.assignment import Assignment
from autograder.teach.source.mistakes import name_answers, submission
from autograder.teach.storage import write_folder

COURSE = Path(__file__).parents[1] / "assignments"
REPEATS = 3


def right_answers(assignment: Assignment, number: int) -> Files:
    return submission(assignment, name_answers(assignment, f"Student {number}"))


def with_class(assignment: Assignment, folder: Path, students: int) -> Path:
    """A copy of the course, with nothing graded."""
    shutil.copytree(assignment.course.root, folder)
    for number in range(students):
        files = right_answers(assignment, number)
        write_folder(folder / f"submitted/student-{number}" / assignment.name, files)
    return folder


def marks(folder: Path, unit: str) -> dict[str, float]:
    with Gradebook(f"sqlite:///{folder}/gradebook.db") as gradebook:
        return {s.student_id: s.score for s in gradebook.assignment_submissions(unit)}


@contextmanager
def one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    yield
    os.sched_setaffinity(0, cores)


def run_cell(source: str, namespace: dict[str, object]) -> None:
    """Run a cell, and draw the picture that it ends in, if it does."""
    tree = ast.parse(source)
    last = tree.body.pop().value if isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, "cell", "exec"), namespace)
    value = last and eval(compile(ast.Expression(last), "cell", "eval"), namespace)
    if hasattr(value, "_repr_mimebundle_"):
        value._repr_mimebundle_()


def computation(assignment: Assignment, number: int, afresh: bool) -> float:
    """The seconds that one submission takes with no grader round it."""
    [template], [data] = assignment.templates, right_answers(assignment, number).values()
    cells = zip(cells_of(read_notebook(data)), template.slots, strict=True)
    code = [cell.source for cell, slot in cells if slot.type == "code" and not slot.skipped]
    if afresh:
        checks = template.tests[0].check_call.module
        for name in [name for name in sys.modules if name.startswith(checks)]:
            del sys.modules[name]
        importlib.import_module(checks)
    grading = {"NBGRADER_EXECUTION": "autograde", SECRET_VARIABLE: assignment.course.secret()}
    with patch.dict(os.environ, grading), redirect_stdout(io.StringIO()) as shown:
        namespace, start = {"__name__": "__main__"}, time.process_time()
        for source in code:
            run_cell(source, namespace)
        seconds = time.process_time() - start
    if shown.getvalue().count("✓") != len(template.tests):
        sys.exit(f"The solution fails a check:\n{shown.getvalue()}")
    return seconds


def measure(unit: str, scratch: Path, students: int, more: int) -> str:
    shutil.copytree(COURSE / "source" / unit, scratch / "course/source" / unit)
    shutil.copy(COURSE / "nbgrader_config.py", scratch / "course")
    assignment = Assignment(Course(scratch / "course"), unit)
    release(assignment)
    sizes = {"stock": students, "ours": students, "one": 1, "more": 1 + more}
    folders = {name: with_class(assignment, scratch / name, size) for name, size in sizes.items()}

    def grade(name: str) -> float:
        return run(folders[name], "autograder", "grade", unit)

    steps = ("autograde", "generate_feedback")
    stock = sum(run(folders["stock"], "nbgrader", step, unit) for step in steps)
    ours = grade("ours")
    full = sum(test.points for test in assignment.templates[0].tests)
    expected = {f"student-{number}": full for number in range(students)}
    if not marks(folders["stock"], unit) == marks(folders["ours"], unit) == expected:
        sys.exit(f"The marks for {unit} differ, or are not full.")
    with one_core():
        each = (grade("more") - grade("one")) / more
        computation(assignment, 0, afresh=True)  # imports what the notebook needs
        own, again = (
            median(computation(assignment, n, afresh) for n in range(1, 1 + REPEATS))
            for afresh in (True, False)
        )
    return (
        f"{unit:18}{stock:7.1f} s{ours:6.1f} s{stock / ours:6.1f} ×{1000 * each:7.0f} ms"
        f"{1000 * own:6.0f} ms{each / own - 1:+7.0%}{1000 * again:6.0f} ms{each / again - 1:+7.0%}"
    )


def main() -> None:
    units = sorted(path.name for path in (COURSE / "source").iterdir() if path.is_dir())
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("units", nargs="*", metavar="UNIT", default=units)
    parser.add_argument("--students", type=int, default=3)
    parser.add_argument("--more", type=int, default=20)
    options = parser.parse_args()
    if not set(options.units) <= set(units) or min(options.students, options.more) < 1:
        parser.error(f"give counts of at least 1, and units from: {', '.join(units)}")
    compile_all()
    print(f"{options.students} submissions on {os.cpu_count()} cores.")
    print(
        f"{'unit':18}{'nbgrader':>9}{'ours':>8}{'ratio':>8}{'each':>10}"
        f"{'own':>9}{'added':>7}{'again':>9}{'added':>7}"
    )
    for unit in options.units:
        with tempfile.TemporaryDirectory() as scratch:
            print(measure(unit, Path(scratch), options.students, options.more), flush=True)
    print("The marks agree.")


if __name__ == "__main__":
    main()
