"""Draws a level as a garden of hedges, and a game as a replay."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from course.agents.grid import Cell
from course.game.levels import Level
from course.game.playing import LETTERS, Result, again, endings
from course.game.rules import DOT, LIVES, POWER, SIDE, SIGHT, Games
from course.views.drawing.mosaic import TINY, mosaic
from course.views.drawing.replay import Frame, Replay
from course.views.drawing.shapes import Circle, Group, Line, Point, Rect, Shape, Text, path
from course.views.drawing.style import (
    FAINT,
    INK,
    NEGATIVE,
    POSITIVE,
    PURPLE,
    QUIET,
    WHITE,
    WRONG,
)
from course.views.game.creatures import beetle, wisp

WIDTH, HEIGHT, TOP = 760, 570, 50  # the counters are above the maze
SAND, HEDGE, FOG = "#fbf5e6", "#8fb996", "#22222270"
SIGHTED = "shade what it cannot see"
ENDS = {
    "won": "Won: every dot is eaten",
    "caught": "Caught for the last time",
    "out of time": "Out of time",
}


class Garden:
    """Draws one level."""

    def __init__(self, level: Level) -> None:
        self.level, self.maze = level, level.maze
        self.side = min(WIDTH / self.maze.width, (HEIGHT - TOP) / self.maze.height, 70)
        self.hedges = [*self._hedges()]

    def centre(self, cell: Cell) -> Point:
        across, down = cell[0] + 0.5 - self.maze.width / 2, cell[1] + 0.5 - self.maze.height / 2
        return WIDTH / 2 + across * self.side, (HEIGHT + TOP) / 2 + down * self.side

    def block(self, left: int, top: int, right: int, bottom: int, fill: str) -> Rect:
        """The cells from (left, top) up to, but not including, (right, bottom)."""
        (x, y), side = self.centre((left, top)), self.side
        return Rect(x - side / 2, y - side / 2, (right - left) * side, (bottom - top) * side, fill)

    def stage(self, food: Sequence[Cell]) -> list[Shape]:
        """The sand, the hedges, and what is left to eat."""
        sand = self.block(0, 0, self.maze.width, self.maze.height, SAND)
        if self.side >= TINY:
            return [sand, *self.hedges, *map(self.food, food)]
        sown = mosaic(sand, self.side, {}, {NEGATIVE: self.maze.dots.intersection(food)})
        return [sown, *self.hedges, *(self.food(c) for c in food if c in self.level.capsules)]

    def _hedges(self) -> Iterator[Shape]:
        """A thick line along each straight run of hedge."""
        maze = self.maze
        rows = [[(x, y) for x in range(maze.width)] for y in range(maze.height)]
        runs = [
            [*run]
            for cells in [*rows, *zip(*rows, strict=True)]
            for is_wall, run in groupby(cells, maze.walls.__contains__)
            if is_wall
        ]
        long = [run for run in runs if len(run) > 1]
        for run in long:
            yield Line((self.centre(run[0]), self.centre(run[-1])), HEDGE, 0.8 * self.side)
        for cell in sorted(maze.walls.difference(*long)):
            yield Circle(*self.centre(cell), 0.4 * self.side, HEDGE)
        for x, y in sorted(maze.walls):  # the gap in the middle of four walls
            if {(x + 1, y), (x, y + 1), (x + 1, y + 1)} <= maze.walls:
                yield Rect(*self.centre((x, y)), self.side, self.side, HEDGE)
        for home in self.level.ghosts:
            yield Circle(*self.centre(home), 0.44 * self.side, "", WRONG + "60", self.side / 20)

    def food(self, cell: Cell) -> Shape:
        """A dot is a seed, and a capsule a flower."""
        side = self.side
        if cell in self.maze.dots:
            return Circle(*self.centre(cell), side / 9, NEGATIVE, INK, side / 60)
        petals = (0.19 * side * 1j ** (0.8 * n - 1) for n in range(5))
        flower = [Circle(z.real, z.imag, 0.14 * side, PURPLE) for z in petals]
        return Group((*flower, Circle(0, 0, 0.11 * side, WHITE)), *self.centre(cell))

    def creatures(self, game: Games, way: int) -> Iterator[Shape]:
        """The player, in gold while it has power, and the ghosts that are in the maze."""
        strong, player = bool(game.power[0]), where(game)
        yield Group(beetle(self.side, way, NEGATIVE if strong else POSITIVE), *self.centre(player))
        for x, y in zip(*game.cells(game.ghosts[game.away == 0]), strict=True):
            yield Group(wisp(self.side, strong), *self.centre((int(x), int(y))))

    def shade(self, game: Games) -> Shape:
        """Covers all but the 7 × 7 cells of the percept."""
        (x, y), width, height = where(game), self.maze.width, self.maze.height
        left, right = max(x - SIGHT, 0), min(x - SIGHT + SIDE, width)
        top, bottom = max(y - SIGHT, 0), min(y - SIGHT + SIDE, height)
        outer = [(0, 0), (width, 0), (width, height), (0, height), (0, 0)]
        hole = [(left, top), (left, bottom), (right, bottom), (right, top), (left, top)]
        corners = (self.block(*cell, *cell, "")[:2] for cell in outer + hole)
        return Group((Line(path(corners), "", 0, FOG),), when=SIGHTED)

    def frame(self, game: Games, last: str, hurt: bool) -> Frame:
        """`last` is the player's last move, and `hurt` says whether that cost a life."""
        place = self.centre(where(game))
        flash = [Circle(*place, 0.75 * self.side, WRONG + "70")] if hurt else []
        shapes = [*flash, *self.creatures(game, LETTERS.index(last)), self.shade(game)]
        eaten = Circle(*place, 0.38 * self.side, SAND)
        return Frame(caption(game), [*shapes, *counters(game)], [eaten])

    def moment(self, game: Games, moves: str, hurt: bool) -> Replay:
        """One frame of a game that is under way."""
        columns, rows = game.cells(np.flatnonzero(game.board >= DOT))
        stage = self.stage([*zip(columns.tolist(), rows.tolist(), strict=True)])
        frame = self.frame(game, moves[-1:] or "n", hurt)
        return Replay("Your game", stage, [frame], WIDTH, HEIGHT)


def where(game: Games) -> Cell:
    x, y = game.cells(game.player)
    return int(x[0]), int(y[0])


def counters(game: Games) -> Iterator[Shape]:
    """The score, the lives, the power and the time."""
    yield Text(8, 24, f"score {game.score[0]}", 26, bold=True)
    for life in range(LIVES):
        alive = life < game.lives[0]
        yield Group(beetle(32, 0) if alive else (Circle(0, 2, 9, FAINT),), 240 + 34 * life, 24)
    if game.power[0]:
        yield Rect(380, 14, 150, 20, FAINT)
        yield Rect(380, 14, 150 * int(game.power[0]) / POWER, 20, PURPLE)
    yield Text(WIDTH - 8, 24, f"{game.ticks[0]} ticks left", 24, QUIET, "end")


def caption(game: Games) -> str:
    if ending := endings(game)[0]:
        return f"{ENDS[ending]}. Score {game.score[0]}."
    return f"Move {game.tick}. Dots left: {game.dots[0]}. Lives: {game.lives[0]}."


def game_replay(result: Result, name: str = "an agent") -> Replay:
    """A game, move by move. It holds the maze, and nothing of the seed."""
    level, garden = result.level, Garden(result.level)
    stage = garden.stage(sorted(level.maze.dots | level.capsules))
    frames, lives = [], LIVES
    for game, letter in zip(again(level, result.moves), "n" + result.moves, strict=True):
        frames.append(garden.frame(game, letter, hurt=game.lives[0] < lives))
        lives = game.lives[0]
    if result.fault:
        frames.append(Frame(f"Forfeited: it {result.fault}", frames[-1].shapes))
    title, poster = f"The maze game: {name}", min(len(frames) // 4, 40)
    return Replay(title, stage, frames, WIDTH, HEIGHT, 6, {SIGHTED: False}, poster=poster)
