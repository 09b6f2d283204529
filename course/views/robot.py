"""Pictures of a robot: its run through a maze, its percepts, and its state diagram."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import groupby, product

import numpy as np

from course.agents.automaton import Automaton
from course.agents.grid import MOVES, SENSORS, Cell, Maze, beside
from course.agents.simulation import Decision, Trip
from course.views.drawing import style
from course.views.drawing.chart import unit
from course.views.drawing.mosaic import TINY, mosaic
from course.views.drawing.replay import Frame, Replay
from course.views.drawing.shapes import Circle, Group, Line, Point, Rect, Shape, Text, arrow, path
from course.views.drawing.still import Still
from course.views.drawing.style import FAINT, INK, NEGATIVE, POSITIVE, QUIET, WHITE, WRONG

WALL, FOG = "#3b4252", "#ffffffc8"
PANEL = 610  # where the robot's mind is shown
MAX_FRAMES, MAX_RULES_SHOWN = 3000, 12
RADIUS, APART, MIDDLE = 66, 400, 230  # of the circles of a state diagram


@dataclass(frozen=True)
class Board:
    maze: Maze

    @property
    def side(self) -> float:
        return min(580 / self.maze.width, 490 / self.maze.height, 70)

    def centre(self, cell: Cell) -> Point:
        across, down = cell[0] + 0.5 - self.maze.width / 2, cell[1] + 0.5 - self.maze.height / 2
        return 300 + across * self.side, 255 + down * self.side

    def cell_at(self, x: float, y: float) -> Cell | None:
        left, top = self.centre((0, 0))
        column, row = round((x - left) / self.side), round((y - top) / self.side)
        inside = 0 <= column < self.maze.width and 0 <= row < self.maze.height
        return (column, row) if inside else None

    def square(self, cell: Cell, fill: str, edge: str = "", line: float = 1) -> Rect:
        x, y = self.centre(cell)
        return Rect(x - self.side / 2, y - self.side / 2, self.side, self.side, fill, edge, line)

    def contents(self, cell: Cell) -> list[Shape]:
        if not self.maze.is_free(cell):
            return [self.square(cell, WALL, WALL)]
        dot = [Circle(*self.centre(cell), self.side / 7, NEGATIVE, INK, 0.6)]
        return [self.square(cell, WHITE, FAINT), *(dot if cell in self.maze.dots else [])]

    def whole(self) -> list[Shape]:
        maze, side = self.maze, self.side
        if side < TINY:
            box = self.square((0, 0), WHITE)._replace(
                width=maze.width * side, height=maze.height * side
            )
            return [mosaic(box, side, {WALL: maze.walls}, {NEGATIVE: maze.dots})]
        cells = product(range(maze.width), range(maze.height))
        return [shape for cell in cells for shape in self.contents(cell)]


def robot_replay(run: Trip, trouble: int | None = None, rules: bool = True) -> Replay:
    """`trouble` is a step to ring in red, and to show as the still. `rules=False` hides them."""
    run = run if rules else replace(run, rules=())
    maze, board, cells = run.maze, Board(run.maze), run.cells
    stage = board.whole()
    mapping = any(step.decision.mapped for step in run.steps[:1])
    if maze.tight_cells and not mapping:
        stage += [board.square(cell, WRONG + "38") for cell in maze.tight_cells]
        legend = "Red: tight spaces, which can trap a boundary follower"
        stage.append(Text(300, 522, legend, 16, WRONG, "middle"))
    if mapping:
        stage.append(Group((Rect(0, 0, 600, 505, FOG),), when="show only its map"))
    stage.append(Text(PANEL, 20, "sensors", 16, bold=True))
    stage += [Text(PANEL, 215, "rules", 16, bold=True)] if run.rules else []

    frames, dots = [], set(maze.dots)
    for n, cell in enumerate(cells[:MAX_FRAMES]):
        decision = run.steps[n].decision if n < len(run.steps) else Decision(None)
        seen = (beside(maze.start, place) for place in decision.mapped)
        inside = (c for c in seen if 0 <= c[0] < maze.width and 0 <= c[1] < maze.height)
        traces = [shape for place in inside for shape in board.contents(place)]
        if cell in dots:
            dots.remove(cell)
            traces.append(Circle(*board.centre(cell), board.side / 5, WHITE))
        trail = board.centre(cells[max(n - 1, 0)]), board.centre(cell)
        traces.append(Line(trail, POSITIVE + "90", board.side / 8))
        shapes = [
            *_body(board, cell, decision.action),
            _sensors(dict(zip(run.sensors, maze.sense(cell, run.sensors), strict=True))),
            _features(decision.features),
            _rules(run, decision.fired),
        ]
        if n == trouble:
            shapes.append(Circle(*board.centre(cell), board.side * 0.8, edge=WRONG, line=4))
        state = f"Dots left: {len(dots)}" * bool(dots)
        if n + 1 == len(run.steps):  # which is the still, and is drawn before the move is made
            state = "The last dot is next." if run.outcome == "ate every dot" else repr(run)
        doing = f"Step {n + 1}: {decision.action}. {state}".strip()
        frames.append(Frame(doing if decision.action else repr(run), shapes, traces))
    switches = {"show only its map": True} if mapping else {}
    poster = min(max(len(run.steps) - 1, 0) if trouble is None else trouble, len(frames) - 1)
    return Replay("A robot in a maze", stage, frames, fps=4, switches=switches, poster=poster)


def draw_percepts(situations: Mapping[str, Collection[int]]) -> Still:
    """Sketches of a robot's surroundings. Each is a name, and the sensors that are blocked."""
    shapes: list[Shape] = []
    for n, (name, blocked) in enumerate(situations.items()):
        x = 320 + 160 * (n - (len(situations) - 1) / 2)
        grid = _sensors({i: int(i in blocked) for i in SENSORS})._replace(x=x, y=100)
        shapes += [Text(x, 18, name, 20, align="middle"), grid]
    return Still("The cells round the robot. Dark ones are blocked", shapes, 640, 165)


def _body(board: Board, cell: Cell, action: str | None) -> list[Shape]:
    (x, y), side = board.centre(cell), board.side
    shapes: list[Shape] = [Circle(x, y, 0.4 * side, POSITIVE, WHITE, 2)]
    if action:
        dx, dy = (0.28 * side * part for part in MOVES[action])
        shapes.append(arrow((x - dx, y - dy), (x + dx, y + dy), WHITE, side / 12))
    return shapes


def _sensors(percept: Mapping[int, int]) -> Group:
    shapes: list[Shape] = [Circle(0, 0, 13, POSITIVE)]
    for i, blocked in percept.items():
        x, y = (40 * part for part in SENSORS[i])
        shapes.append(Rect(x - 19, y - 19, 38, 38, WALL if blocked else WHITE, QUIET))
        shapes.append(Text(x, y, f"s{i}", 16, WHITE if blocked else QUIET, "middle"))
    return Group(tuple(shapes), PANEL + 60, 100)


def _features(features: Mapping[str, float]) -> Group:
    """Four to a row, with a new row for each letter: hidden units above hand-made features."""
    shapes: list[Shape] = [Text(-18, -35, "features", 16, bold=True)] if features else []
    kinds = groupby(features, key=lambda name: name.rstrip("0123456789") if name[1:] else "")
    row = 0.0
    for _, group in kinds:
        names = list(group)
        for i, name in enumerate(names):
            x, y = 46 * (i % 4), 38 * (row + i // 4)
            ink = WHITE if features[name] > 0.6 else INK
            shapes += [unit(x, y, features[name], 17), Text(x, y, name, 14, ink, "middle")]
        row += (len(names) + 3) // 4 + 0.25
    return Group(tuple(shapes), PANEL + 175, 55)


def _rules(run: Trip, fired: int | None) -> Group:
    first = max(0, (fired or 0) - MAX_RULES_SHOWN + 1)
    shapes: list[Shape] = []
    for row, rule in enumerate(run.rules[first : first + MAX_RULES_SHOWN]):
        if first + row == fired:
            shapes.append(Rect(-6, 25 * row - 12, 345, 25, style.POSITIVE_TINT, POSITIVE))
        shapes.append(Text(0, 25 * row, rule, min(17, 610 / len(rule))))
    return Group(tuple(shapes), PANEL, 246)


def draw_states(machine: Automaton) -> Still:
    """The states in a row. Arrows to the right pass above it, and arrows to the left below."""
    labels = defaultdict(list)
    for row in machine.transitions:
        labels[row.state, row.next_state].append(f"{row.condition} → {row.action}")
    states = list(dict.fromkeys(state for pair in labels for state in pair))
    centres = {state: complex(230 + APART * i, MIDDLE) for i, state in enumerate(states)}
    first = centres[states[0]].real - RADIUS
    shapes: list[Shape] = [arrow((first - 70, MIDDLE), (first, MIDDLE), QUIET)]
    shapes.append(Text(first - 80, MIDDLE, "start", 22, QUIET, "end"))
    for (state, following), texts in labels.items():
        curve = _curve(centres[state], centres[following])
        points, top = path(zip(curve.real, curve.imag, strict=True)), curve[len(curve) // 2]
        shapes += [Line(points[:-1], INK, 3), arrow(points[-3], points[-1], INK, 4)]
        side = 1 if top.imag > MIDDLE else -1
        words = ",  ".join(texts)
        shapes.append(Text(top.real, top.imag + 22 * side, words, 24, align="middle"))
    for state, z in centres.items():
        shapes.append(Circle(z.real, z.imag, RADIUS, style.POSITIVE_TINT, POSITIVE, 3))
        shapes.append(Text(z.real, z.imag, state, min(24, 170 / len(state)), INK, "middle", True))
    alt = f"A state diagram of {', '.join(states)}. Each arrow reads: condition → move"
    return Still(alt, shapes, 460 + APART * (len(states) - 1), 2 * MIDDLE - 80)


def _curve(start: complex, end: complex) -> np.typing.NDArray[np.complex128]:
    """A Bézier curve from one circle's rim to the other's, or a loop over a single circle."""
    if start == end:
        out, back, reach = np.exp(-2.0j), np.exp(-1.14j), 140.0
    else:
        along = (end - start) / abs(end - start)
        out, back, reach = along * np.exp(-0.5j), -along * np.exp(0.5j), abs(end - start) / 4
    a, d = start + RADIUS * out, end + RADIUS * back
    b, c, t = a + reach * out, d + reach * back, np.linspace(0, 1, 41)
    return np.asarray((1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d)
