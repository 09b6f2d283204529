"""EVOC against the same model in Mesa, and how its cost grows with the number of agents.

    pip install ".[benchmark]"
    python benchmarks/evoc.py [--runs 100] [--iterations 50] [--repeats 5]

Times are CPU time in one process, set-up included. The two sides take turns, on new seeds each
repeat. It fails if they disagree.
"""

import argparse
import sys
import time
import tracemalloc
from functools import partial

import evoc_mesa
import mesa
import numpy as np
from scipy.stats import ttest_ind

from course.culture import History, Society, SocietySettings, sweep

OUR_RUNS = 2500  # ours are cheap, and more of them make the comparison stricter
SIDES = (10, 20, 32, 50, 71, 100)
COMPARED = (1, 2, 4, 6, 8, 10, 15)  # the iterations while things change, to which we add the last


def timed(work):
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def in_mesa(runs, iterations, seed):
    return [evoc_mesa.run(seed * runs + run, iterations) for run in range(runs)]


def race(runs, iterations, repeats):
    theirs, ratios = [], []
    for seed in range(repeats):
        slow, results = timed(partial(in_mesa, runs, iterations, seed))
        theirs += results
        fast, _ = timed(partial(sweep, runs=runs, iterations=iterations, seed=seed))
        ratios.append(slow / fast)
        print(f"Mesa {mesa.__version__} {slow:.2f} s, ours {fast:.3f} s: {ratios[-1]:.1f} times")
    print(f"Median: {np.median(ratios):.1f} times faster\n")
    return theirs


def agree(theirs, iterations):
    """Welch's test on each figure, at 1% over all of them together (Bonferroni)."""
    society = Society(runs=OUR_RUNS)
    history = History.blank({}, society.settings, OUR_RUNS, iterations)
    history.record(society)
    for _ in range(iterations):
        society.step()
        history.record(society)
    pairs = {}
    for name in ("mean_fitness", "diversity"):
        a = getattr(history, name)
        b = np.array([run[name] for run in theirs])
        for t in sorted({min(t, iterations) for t in (*COMPARED, iterations)}):
            pairs[f"{name} at {t}"] = a[:, t], b[:, t]
    a = society.biases.reshape(society.runs, -1, 2).mean(axis=1)
    b = np.array([run["biases"] for run in theirs])
    pairs |= {"movement bias": (a[:, 0], b[:, 0]), "symmetry bias": (a[:, 1], b[:, 1])}

    print(f"{'':20}{'ours':>8}{'Mesa':>8}{'p':>7}")
    least = 1.0
    for name, (a, b) in pairs.items():
        p = ttest_ind(a, b, equal_var=False).pvalue if np.ptp([*a, *b]) else 1.0
        least = min(least, p)
        print(f"{name:20}{a.mean():8.3f}{b.mean():8.3f}{p:7.3f}")
    print(f"Least p: {least:.3f}, against a limit of {0.01 / len(pairs):.4f}\n")
    return least > 0.01 / len(pairs)


def growth(runs, iterations, repeats):
    print(f"{runs} at once:{'agents':>8}{'ms':>9}{'MB':>8}{'ns a turn':>11}{'bytes an agent':>16}")
    costs = []
    for side in SIDES:

        def work(side=side):
            society = Society(SocietySettings(size=side), runs)
            for _ in range(iterations):
                society.step()
                society.mean_fitness(), society.diversity()

        seconds = min(timed(work)[0] for _ in range(repeats))
        tracemalloc.start()
        work()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        n = runs * side**2
        costs.append((seconds, peak))
        print(
            f"{side**2:18,}{seconds * 1e3:9.1f}{peak / 1e6:8.2f}"
            f"{seconds / n / iterations * 1e9:11.0f}{peak / n:16,.0f}"
        )
    time_power, memory_power = np.polyfit(2 * np.log(SIDES), np.log(costs), 1)[0]
    print(f"Time grows as agents^{time_power:.2f}, and memory as agents^{memory_power:.2f}\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--iterations", type=int, default=50)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    theirs = race(options.runs, options.iterations, options.repeats)
    agreed = agree(theirs, options.iterations)
    for runs in (1, 9):  # one small society alone mostly measures NumPy's cost for each call
        growth(runs, options.iterations, options.repeats)
    sys.exit(None if agreed else "The two models disagree.")


if __name__ == "__main__":
    main()
