"""The wheeled robot, and searches side by side, with a dot wherever a behaviour has been."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from course.arrays import Array
from course.evolution import Run, WallMaze
from course.evolution.batching.walls import Walls
from course.evolution.robot import RADIUS, RANGE, RAYS, SENSES, direction, sense
from course.views.drawing.replay import Frame, Replay
from course.views.drawing.shapes import Circle, Group, Line, Shape, Text, path
from course.views.drawing.still import Still
from course.views.drawing.style import GREEN, INK, NEGATIVE, POSITIVE, WHITE, WRONG

PANEL, MARGIN, TOP = 480, 25, 70


class MazePanel:
    """One search's copy of the maze."""

    def __init__(self, maze: WallMaze, left: float) -> None:
        self.maze, self.left, self.seen = maze, left, set[tuple[float, float]]()
        points = np.vstack([maze.walls.reshape(-1, 2), maze.start, maze.goal])
        self.corner, self.span = points.min(axis=0), np.ptp(points, axis=0)
        self.scale = (PANEL - 2 * MARGIN) / self.span.max()
        self.height = TOP + int(self.span[1] * self.scale) + 15

    def at(self, points: ArrayLike) -> Array:
        inside = (np.reshape(points, (-1, 2)) - self.corner).clip(0, self.span)
        return np.asarray(inside * self.scale + (self.left + MARGIN, TOP))

    def text(self, y: float, words: str, bold: bool = False) -> Text:
        return Text(self.left + PANEL / 2, y, words, align="middle", bold=bold)

    def walls(self) -> list[Shape]:
        return [Line(path(self.at(wall)), INK, 4) for wall in self.maze.walls]

    def landmarks(self) -> list[Shape]:
        shapes = self.walls()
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
    panels = {name: MazePanel(maze, PANEL * k) for k, name in enumerate(runs)}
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
    return Replay("A deceptive maze", stage, frames, PANEL * len(runs), panel.height)


def replay_spread(room: WallMaze, histories: Mapping[str, Array]) -> Replay:
    """A panel for each search, from its behaviours, of shape (generations, P, 2)."""
    panels = {name: MazePanel(room, PANEL * k) for k, name in enumerate(histories)}
    stage = [s for name, p in panels.items() for s in (p.text(44, name, bold=True), *p.walls())]
    frames = []
    for t, generation in enumerate(zip(*histories.values(), strict=True)):
        now = list(zip(panels.values(), generation, strict=True))
        living = [Circle(x, y, 5, NEGATIVE, INK) for panel, p in now for x, y in panel.at(p)]
        traces = [dot for panel, p in now for dot in panel.new_dots(p)]
        frames.append(Frame(f"Generation {t}: orange is alive, and blue is past", living, traces))
    height = max(panel.height for panel in panels.values())
    return Replay("Where a search goes", stage, frames, PANEL * len(panels), height, fps=15)


def draw_senses(maze: WallMaze) -> Still:
    """The robot at its start, with its rangefinders' rays and all that it senses."""
    panel, p, facing = MazePanel(maze, 0), complex(*maze.start), direction([maze.heading])
    [senses] = sense(Walls(maze.walls, RAYS, RANGE), complex(*maze.goal), np.array([p]), facing)
    tips = p + RANGE * senses[: len(RAYS)] * facing * direction(RAYS)
    [(x, y), goal], nose = panel.at([maze.start, maze.goal]), p + RADIUS * facing[0]
    shapes = [*panel.walls(), Circle(goal[0], goal[1], 9, GREEN, INK, 2)]
    shapes += [Line(path(panel.at([maze.start, (t.real, t.imag)])), POSITIVE) for t in tips]
    shapes.append(Circle(x, y, RADIUS * panel.scale, WHITE, INK, 2))
    shapes.append(Line(path(panel.at([maze.start, (nose.real, nose.imag)])), WRONG, 5))
    for k, (name, value) in enumerate(zip(SENSES, senses, strict=True)):
        line = f"rangefinder {name}" if k < len(RAYS) else f"goal {name}"
        shapes.append(Text(PANEL, TOP + 12 + 34 * k, line.replace("-", "−")))
        shapes.append(Text(PANEL + 230, TOP + 12 + 34 * k, f"{value:.2g}", align="end", bold=True))
    alt, height = "The robot's six rays, and its goal in green", max(panel.height, TOP + 340)
    return Still(alt, [Group(tuple(shapes), 0, 10 - TOP)], PANEL + 250, height + 10 - TOP)
