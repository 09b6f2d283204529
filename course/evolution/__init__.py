"""Evolved networks: CPPN pictures, NEAT, HyperNEAT and novelty search."""

from course.evolution.boxes import boxes_task
from course.evolution.breeding import Breeding
from course.evolution.genome import Genome, load_genome, save_genome, wire
from course.evolution.hyperneat import HYPERNEAT_SETTINGS, through_substrate
from course.evolution.maze import MAZES, WallMaze
from course.evolution.neat.search import Run, Scores, Task, evolve, search
from course.evolution.neat.settings import NEATSettings
from course.evolution.network import Network, Networks
from course.evolution.novelty import MAZE_SETTINGS, Novelty, closeness, maze_task
from course.evolution.operators import Operators
from course.evolution.pictures import compose, paint, sine_and_exponential
from course.evolution.xor import XOR

Maze, Settings = WallMaze, NEATSettings  # for short, as the lectures write them

__all__ = [
    "HYPERNEAT_SETTINGS", "MAZES", "MAZE_SETTINGS", "XOR", "Breeding", "Genome", "NEATSettings",
    "Network", "Networks", "Novelty", "Operators", "Run", "Scores", "Task", "WallMaze",
    "boxes_task", "closeness", "compose", "evolve", "load_genome", "maze_task", "paint",
    "save_genome", "search", "sine_and_exponential", "through_substrate", "wire",
]  # fmt: skip
