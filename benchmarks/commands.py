"""Times what students and lecturers wait for: every `course` command, page and playground.

    python benchmarks/commands.py [starting] [checks] [demos] [playgrounds] [site]

Commands are timed whole, with Python's start. Whatever has a size is timed again at ten times
that, or at the most that it allows. `live.py` times the playgrounds in a browser.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import chromium, cost, opening

ROOT = Path(__file__).resolve().parent.parent
IMPORTS = "matplotlib.pyplot numpy course.networks course.evolution course.exercises.tlu"
DEMOS = {  # each runs with its defaults, and then with these
    "tlu": ["--weights=1,2,3,-2,1.5,4,-1 --threshold 4"],
    "perceptron": ["--data 300.csv", "--data 3000.csv"],
    "mlp": ["--epochs 4000"],
    "robot": [f"--maze {n}.lay --agent {a}" for a in ("reactive", "iconic") for n in (45, 143)],
    "wrens": ["--steps 250000"],
    "cppn": ["--size 810"],
    "neat": [],  # these two have no size to set
    "hyperneat": [],
    "novelty": ["--evaluations 250000"],
    "evoc": ["--runs 1000", "--size 30"],
    "pacman": ["--games 300", "--games 3 --maze 45.lay", "--games 3 --maze 143.lay"],
}
PLAYGROUNDS = {  # each answers as it starts, and then with these controls
    "TLU": {},
    "Perceptron": {},
    "MLP": {"first": 10, "second": 10, "third": 10, "epochs": 600, "problem": "spirals"},
    "Overfitting": {"examples": 300, "hidden": 30},
    "Robot": {"maze": "corridors", "rules": "x1 x2 x3 -> south\n" * 50 + "else -> north"},
    "Wrens": {"steps": 50_000},
    "Memory": {"gap": 30},
    "NEAT": {"population": 300, "add_node": 0},
    "Eye": {"steepness": 0},
    "Archive": {"keep": 6, "k": 19},
    "Society": {"chaining": True, "regulation": True, "leaders": 5},
    "Game": {"player": "map"},
}
# Runs a solved notebook's cells in a new Python, and prints how long each test cell took.
CELLS = """
import contextlib, io, json, sys, time
times, names = {}, {}
for cell in json.load(open(sys.argv[1], encoding="utf-8"))["cells"]:
    about = cell["metadata"].get("nbgrader", {})
    if cell["cell_type"] == "code" and "skip-grading" not in cell["metadata"].get("tags", []):
        start = time.process_time()
        with contextlib.redirect_stdout(io.StringIO()):
            exec("".join(line for line in cell["source"] if not line.startswith("%")), names)
        if about.get("grade"):
            times[about["grade_id"]] = time.process_time() - start
print(json.dumps(times))
"""


def say(what, figures):
    print(f"{what:74}{figures}", flush=True)


def course(folder, command, note="", typed=""):
    say(f"course {command}{note}", cost(folder, "course", *command.split(), typed=typed))


def call(what, work, *arguments):
    start = time.process_time()
    work(*arguments)
    say(what, f"{1000 * (time.process_time() - start):6.0f} ms CPU")


def starting(scratch):
    for module in IMPORTS.split():
        say(
            f"import {module}",
            min(cost(scratch, "python", "-c", f"import {module}") for _ in "123"),
        )
    say("autograder --help", cost(scratch, "autograder", "--help"))
    for command in ("--help", "start --no-open", "practice --json", "reproduce tlu"):
        course(scratch, command)
    for count in (60, 600):
        course(scratch, "practice --seed 1", f", {count} questions", typed="?\n" * count)


def checks(scratch):
    for source in sorted(ROOT.glob("assignments/source/*/*.ipynb")):
        folder = shutil.copytree(source.parent, scratch / source.stem)
        times = json.loads(
            subprocess.check_output([sys.executable, "-c", CELLS, source], cwd=folder)
        )
        usual, most = statistics.median(times.values()), max(times.values())
        course(folder, f"check {source.name}", f" (a cell: median {usual:.2f}, most {most:.2f} s)")
    for count in (100, 1000):
        book = json.loads((ROOT / "assignments/source/01-tlu/01-tlu.ipynb").read_bytes())
        cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        book["cells"] += [cell | {"id": f"c{n}", "source": f"print({n})"} for n in range(count)]
        (scratch / "longer.ipynb").write_text(json.dumps(book))
        course(scratch, "check longer.ipynb", f", with {count} more cells")


def maze(side):
    """Dots everywhere, but for pillars in random places, and three ghosts."""
    rng = random.Random(side)
    rows = [["%" if {x, y} & {0, side - 1} else "." for x in range(side)] for y in range(side)]
    for y in range(3, side - 3, 3):
        for x in range(3, side - 3, 3):
            rows[y][x] = rng.choice("%%%%.o")
    rows[1][1], rows[-2][1], rows[1][-2], rows[-2][-2] = "PGGG"
    return "\n".join(map("".join, rows))


def demos(scratch):
    rng = random.Random(99)
    for count in (300, 3000):
        points = ((rng.gauss(), rng.gauss()) for _ in range(count))
        rows = (f"{x:g},{y:g},{int(x - 2 * y > 0.3)}\n" for x, y in points)
        (scratch / f"{count}.csv").write_text("".join(rows))
    for side in (45, 143):
        (scratch / f"{side}.lay").write_text(maze(side))
    with chromium() as browser:
        for name, larger in DEMOS.items():
            for options in ["", *larger]:
                spent = cost(scratch, "course", "demo", name, *options.split(), "--save", "a.html")
                say(
                    f"course demo {name} {options}",
                    f"{spent} {opening(browser, scratch / 'a.html')}",
                )


def playgrounds(scratch):
    from course.site.live import discover
    from course.views.live.breeder import Breeder

    made = {cls.__name__.removesuffix("Playground"): cls() for cls in discover()}
    assert made.keys() == PLAYGROUNDS.keys()
    call("Game, a tick", made["Game"].handle, [["steer", "e"]])
    for name, larger in PLAYGROUNDS.items():
        call(name, made[name].act, {})
        if larger:
            call(f"{name}, with {', '.join(larger)}", made[name].act, larger)
        assert not made[name].fault, made[name].fault
    rng = random.Random(0)
    for count in (10, 100):
        points = [[rng.uniform(-1, 1), rng.uniform(-1, 1), n % 2] for n in range(count)]
        state = {"controls": {}, "drawing": points}
        call(f"Perceptron, {count} points that no line parts", made["Perceptron"].restore, state)
    for count in (20, 200):
        breeder, steps = Breeder(folder=scratch), [rng.sample(range(9), 2) for _ in range(count)]
        call(f"Breeder, restoring {count} generations", breeder.restore, {"steps": steps})
        call("Breeder, one more", breeder.handle, [["choose", [0, 1]], ["breed", [0, 1]]])
        call("Breeder, saving a picture", breeder.save, 2)


def site(scratch):
    lecture = shutil.copytree(ROOT / "notebooks", scratch / "lectures") / "01-tlu.ipynb"
    command, text = "site all --live --lectures lectures", lecture.read_text("utf-8")
    course(scratch, command)
    course(scratch, command, ", with nothing changed")
    lecture.write_text(text.replace("Threshold", "THRESHOLD", 1), "utf-8")
    course(scratch, command, ", with one word changed")
    for times in (1, 10):
        book = json.loads(text)
        book["cells"] = [cell | {"id": f"c{n}"} for n, cell in enumerate(book["cells"] * times)]
        lecture.write_text(json.dumps(book))
        course(scratch, f"site {times} --lectures lectures --only 01", f", {times} times as long")
    kinds = "index search lectures/* slides/* reference/* speaker-*/*"
    largest = [max(scratch.glob(f"all/{k}.html"), key=os.path.getsize) for k in kinds.split()]
    with chromium() as browser:
        for page in [*largest, *sorted(scratch.glob("1*/[ls]*/01-tlu.html"))]:
            say(str(page.relative_to(scratch)), opening(browser, page))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (starting, checks, demos, playgrounds, site)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=parts)
    for name in parser.parse_args().parts or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))
