"""Times what students and lecturers call: imports, help, checks, demos and playgrounds.

    python benchmarks/commands.py [starting] [checks] [demos] [playgrounds]

Commands are timed whole, by the clock. A demo runs with its defaults, and then ten times as large.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROOT, BIN = Path(__file__).resolve().parent.parent, Path(sys.executable).parent
IMPORTS = "matplotlib.pyplot numpy course.networks course.evolution course.exercises.tlu"
LARGE = {
    "tlu": "--weights=1,2,3,-2,1.5,4,-1 --threshold 4",
    "perceptron": "--data points.csv",
    "mlp": "--epochs 4000",
    "robot": "--maze room.lay",
    "wrens": "--steps 250000",
    "cppn": "--size 810",
    "neat": None,  # these two have no size to set
    "hyperneat": None,
    "novelty": "--evaluations 250000",
    "evoc": "--runs 1000",
}
# Runs a solved notebook's cells in a new Python, and prints how long each test cell took.
CELLS = """
import contextlib, io, json, sys, time
times, names = {}, {}
for cell in json.load(open(sys.argv[1], encoding="utf-8"))["cells"]:
    about = cell["metadata"].get("nbgrader", {})
    if cell["cell_type"] == "code" and "skip-grading" not in cell["metadata"].get("tags", []):
        start = time.perf_counter()
        with contextlib.redirect_stdout(io.StringIO()):
            exec(compile("".join(cell["source"]), "<cell>", "exec"), names)
        if about.get("grade"):
            times[about["grade_id"]] = time.perf_counter() - start
print(json.dumps(times))
"""


def seconds(program, *arguments, repeats=1, cwd=None):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        subprocess.run([BIN / program, *arguments], check=True, capture_output=True, cwd=cwd)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def starting(scratch):
    for module in IMPORTS.split():
        print(f"import {module}: {seconds('python', '-c', f'import {module}', repeats=5):.2f} s")
    for program in ("course", "autograder"):
        print(f"{program} --help: {seconds(program, '--help', repeats=5):.2f} s")
    print(f"course start: {seconds('course', 'start', scratch, '--no-open'):.2f} s")


def checks(scratch):
    for notebook in sorted(ROOT.glob("assignments/source/*/*.ipynb")):
        command = [sys.executable, "-c", CELLS, notebook]
        times = json.loads(subprocess.check_output(command, cwd=scratch))
        slow = ", ".join(f"{name} {t:.1f} s" for name, t in times.items() if t > 1) or "none"
        median, most = statistics.median(times.values()), max(times.values())
        whole = seconds("course", "check", notebook)
        print(f"{notebook.stem}: a check, median {median:.2f} s and at most {most:.2f} s", end="")
        print(f" (over a second: {slow}); course check {whole:.1f} s")


def demos(scratch):
    X = np.random.default_rng(99).normal(size=(300, 2))
    np.savetxt(scratch / "points.csv", np.column_stack([X, X @ [1, -2] > 0.3]), "%g", ",")
    floor = ["." * 140, *["." + " " * 138 + "."] * 98, "P" + "." * 139]
    (scratch / "room.lay").write_text("\n".join(["%" * 142, *(f"%{r}%" for r in floor), "%" * 142]))
    for name, large in LARGE.items():
        for options in dict.fromkeys(["", large or ""]):
            command = "course", "demo", name, *options.split(), "--save", "demo.html"
            print(f"course demo {name} {options}: {seconds(*command, cwd=scratch):.1f} s")


def playgrounds(scratch):
    from course.views import live

    for name in live.__all__:
        playground, start = getattr(live, name)(), time.perf_counter()
        playground.act({})
        print(f"{name}: {1000 * (time.perf_counter() - start):.0f} ms to answer")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (starting, checks, demos, playgrounds)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(parts)}")
    for name in parser.parse_args().parts or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))
