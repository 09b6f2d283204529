"""Reads users' training sets, mazes and genomes. A bad file raises ValueError, with its cause.

The readers of mazes and genomes give plain data, from which `Maze.read` and `load_genome` build
the models.
"""

from course.files.training import Interpretation, read_examples

__all__ = ["Interpretation", "read_examples"]
