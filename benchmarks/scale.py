"""What each instructor's command and page costs, for a class and for one ten times larger.

python benchmarks/scale.py [--students 300 3000] [--without COMMAND ...]
"""

import argparse
import random
import tempfile
import time
import zipfile
from pathlib import Path

import nbformat
from grading import cell, compile_all
from marking import serving
from timing import chromium, cost, opening

from autograder.teach.commands.init import init
from autograder.teach.course import Course
from autograder.teach.source.assignment import Assignment
from autograder.teach.source.mistakes import recorded_answers, submission
from autograder.teach.storage import write_folder

ROOT = Path(__file__).resolve().parent.parent
COMMANDS = {
    "init": "init another-course",
    "verify": "verify sample",
    "release": "release sample",
    "collect": "collect sample download.zip --roster grades.csv",
    "grade": "grade sample",
    "grade, nothing new": "grade sample",
    "deadline": "deadline sample --due 2027-03-01 --timezone Europe/Berlin",
    "report": "report sample",
    "export": "export sample --into grades.csv --out up.csv --provisional --feedback feedback.zip",
    "history": "history sample",
    "totals": "totals --out totals.csv",
    "gradescope": "gradescope sample --out autograder.zip",
    "demo": "demo sample --students {students}",
    "mark": "",
    "paper": "paper {root}/assignments/papers/final.toml --roster grades.csv --out exams",
    "paper --own-code": "paper --own-code sample --out vivas",
    "grade a contest": "grade race --course contest",
    "leaderboard": "leaderboard race --course contest",
}
PAGES = {"report": "reports/sample.html", "leaderboard": "contest/leaderboards/race.html"}
CONTEST = """
from autograder.checks import Checks
check = Checks()
play = lambda root, seed: [-abs(root(x) - x**0.5) for x in range(30)]
check.contest("root", play, bars={"fair": -1}, exhibit=lambda root: root(2), replay=str)
"""


def make_class(root: Path, students: int) -> None:
    """A Canvas download of the sample assignment, in which every essay differs."""
    init(root)
    assignment, rng = Assignment(Course(root), "sample"), random.Random(0)
    recorded, words = recorded_answers(assignment), [f"word{n}" for n in range(300)]
    rows = ["Student,ID,Section,sample (1)", "Points Possible,,,8.00"]
    with zipfile.ZipFile(root / "download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for n in range(1, students + 1):
            answer = rng.choice(recorded)
            typed = {answer.cell: answer.code, "why_median": " ".join(rng.choices(words, k=80))}
            files = submission(assignment, {("sample", cell): text for cell, text in typed.items()})
            archive.writestr(f"student{n}_{n}_{n}_sample.ipynb", files["sample.ipynb"])
            rows.append(f"Student {n},{n},A,")
    (root / "grades.csv").write_text("\n".join(rows))


def make_contest(root: Path, students: int) -> None:
    """A contest that is quick to grade. `project.py` times the replays of the maze game."""

    def notebook(answer: str) -> bytes:
        test = 'from checks import check\ncheck("root", points=1)'
        cells = [cell(answer, "answer", solution=True)]
        cells.append(cell(test, "test", grade=True, locked=True, points=1))
        return nbformat.writes(nbformat.v4.new_notebook(cells=cells)).encode()

    solution = notebook("### BEGIN SOLUTION\nroot = lambda x: x**0.5\n### END SOLUTION")
    write_folder(root / "source/race", {"race.ipynb": solution, "checks.py": CONTEST.encode()})
    for n in range(students):
        answer = f"NICKNAME = 'entry {n}'\nroot = lambda x: x / {3 + 4 * n / students}"
        write_folder(root / f"submitted/s{n}/race", {"race.ipynb": notebook(answer)})


def desk(root: Path) -> str:
    """From the command to its link, and then from there to the first answer."""
    with chromium() as browser:
        page, start = browser.new_page(), time.perf_counter()
        with serving(root, "autograder", "mark", "sample", "--no-open") as link:
            served = time.perf_counter()
            page.goto(link)
            page.click("a.open")
            page.wait_for_selector("#mark")
            return (
                f"{served - start:6.2f} s, then {time.perf_counter() - served:.2f} s to an answer"
            )


def measure(root: Path, title: str, students: int) -> str:
    if title == "mark":
        return desk(root)
    words = [word.format(students=students, root=ROOT) for word in COMMANDS[title].split()]
    spent = cost(root, "autograder", *words)
    if title not in PAGES:
        return str(spent)
    with chromium() as browser:
        return f"{spent} {opening(browser, root / PAGES[title])}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[300, 3000])
    parser.add_argument("--without", nargs="+", choices=COMMANDS, default=[], metavar="COMMAND")
    options = parser.parse_args()
    compile_all()
    for size in options.students:
        with tempfile.TemporaryDirectory() as scratch:
            make_class(Path(scratch), size)
            make_contest(Path(scratch, "contest"), size)
            for title in (title for title in COMMANDS if title not in options.without):
                print(
                    f"{size:6} students  {title:20}{measure(Path(scratch), title, size)}",
                    flush=True,
                )
