"""Searches of one maze side by side, with a dot wherever a robot has ended."""

import numpy as np
from numpy.typing import ArrayLike

from course.arrays import Array
from course.evolution import Run, WallMaze
from course.views.drawing.replay import Frame, Replay
from course.views.drawing.shapes import Circle, Line, Shape, Text, path
from course.views.drawing.style import GREEN, INK, POSITIVE, WHITE, WRONG

PANEL, MARGIN, TOP = 480, 25, 70


class Panel:
    """One search's copy of the maze."""

    def __init__(self, maze: WallMaze, left: float) -> None:
        self.maze, self.left, self.seen = maze, left, set[tuple[float, float]]()
        points = np.vstack([maze.walls.reshape(-1, 2), maze.start, maze.goal])
        self.corner, self.span = points.min(axis=0), np.ptp(points, axis=0)
        self.scale = (PANEL - 2 * MARGIN) / self.span.max()

    def at(self, points: ArrayLike) -> Array:
        inside = (np.reshape(points, (-1, 2)) - self.corner).clip(0, self.span)
        return np.asarray(inside * self.scale + (self.left + MARGIN, TOP))

    def text(self, y: float, words: str, bold: bool = False) -> Text:
        return Text(self.left + PANEL / 2, y, words, align="middle", bold=bold)

    def landmarks(self) -> list[Shape]:
        shapes: list[Shape] = [Line(path(self.at(wall)), INK, 4) for wall in self.maze.walls]
        for name, place, fill in ("start", self.maze.start, WHITE), ("goal", self.maze.goal, GREEN):
            [(x, y)] = self.at(place)
            shapes += [Circle(x, y, 9, fill, INK, 2), Text(x + 13, y, name, 16, bold=True)]
        return shapes

    def new_dots(self, ends: Array) -> list[Shape]:
        """Only those that no earlier dot covers, which keeps a long run's file small."""
        new = set(path(4 * (self.at(ends) / 4).round())) - self.seen
        self.seen |= new
        return [Circle(x, y, 2, POSITIVE + "90") for x, y in sorted(new)]


def replay_search(maze: WallMaze, **runs: Run) -> Replay:
    """A panel for each run of a `maze_task`, under its keyword."""
    panels = {name: Panel(maze, PANEL * k) for k, name in enumerate(runs)}
    stage = [panel.text(18, name, bold=True) for name, panel in panels.items()]
    frames = []
    for t in range(max(len(run.history) for run in runs.values())):
        shapes, traces = list[Shape](), list[Shape]()
        for run, panel in zip(runs.values(), panels.values(), strict=True):
            now = run.history[min(t, len(run.history) - 1)]
            state = f"{'solved' if now.solved else 'not solved'} in {now.evaluations:,} evaluations"
            shapes += [Line(path(panel.at(now.notes.path)), WRONG, 2.5), panel.text(44, state)]
            shapes += panel.landmarks()
            traces += panel.new_dots(now.notes.ends)
        caption = f"Generation {t}: dots are where robots ended, and the path is the nearest one's"
        frames.append(Frame(caption, shapes, traces))
    height = TOP + int(panel.span[1] * panel.scale) + 15
    return Replay("A deceptive maze", stage, frames, PANEL * len(runs), height)
