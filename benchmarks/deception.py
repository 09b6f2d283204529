"""Novelty search against fitness search on a maze file, over several seeds. It takes minutes.

python benchmarks/deception.py MAZE [--seeds 10] [--evaluations 100000]
"""

import argparse
import time

from course.evolution import MAZE_SETTINGS, Novelty, WallMaze, closeness, maze_task, search

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maze", type=WallMaze.read)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--evaluations", type=int, default=100_000)
    options = parser.parse_args()
    for name in ("novelty", "fitness"):
        for seed in range(options.seeds):
            reward = Novelty() if name == "novelty" else closeness(options.maze)
            start = time.process_time()
            run = search(maze_task(options.maze, reward), MAZE_SETTINGS, options.evaluations, seed)
            print(f"{name}, seed {seed}: {run}, {time.process_time() - start:.0f} s", flush=True)
