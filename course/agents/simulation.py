"""Runs a robot in a maze. The robot gets its percept and nothing else."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from course.agents.grid import MOVES, SENSORS, Cell, Maze, Percept

type Ending = Literal["ate every dot", "began to repeat itself", "stopped", "ran out of steps"]


@dataclass(frozen=True)
class Decision:
    """A robot's action, or None to stop, with its reasons for the player to show."""

    action: str | None
    features: Mapping[str, float] = field(default_factory=dict)
    fired: int | None = None  # which of the robot's rules
    mapped: Mapping[Cell, int] = field(default_factory=dict)  # cells that are new to its map


class Robot:
    """What every robot has. A plain function from eight sensors to a move can stand in for one."""

    sensors: Sequence[int] = tuple(SENSORS)
    rules: Sequence[str] = ()
    memory: Hashable = ()  # all that it carries from one step to the next

    def __call__(self, percept: Percept) -> Decision:
        """What to do, given a 0 or 1 for each of `sensors`."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n  ".join([f"{type(self).__name__} ({len(self.sensors)} sensors):", *self.rules])


class Step(NamedTuple):
    cell: Cell
    decision: Decision  # what the robot did from there


@dataclass(frozen=True, repr=False)
class Trip:
    """What `simulate` gives back: each step of a robot in a maze, and why it ended."""

    maze: Maze
    sensors: Sequence[int]
    rules: Sequence[str]
    steps: list[Step]
    end: Cell
    outcome: Ending

    @property
    def cells(self) -> list[Cell]:
        """The path, from the start to the cell where the robot ended."""
        return [*(step.cell for step in self.steps), self.end]

    @property
    def dots_left(self) -> int:
        """How many dots the robot never reached."""
        return len(self.maze.dots.difference(self.cells))

    def __repr__(self) -> str:
        left = f" Dots left: {self.dots_left}." if self.dots_left else ""
        return f"The robot {self.outcome} at move {len(self.steps)}.{left}"


def simulate(
    maze: Maze, robot: Robot | Callable[[Percept], str], max_steps: int | None = None
) -> Trip:
    """Run a robot until the dots are gone, or it is back in the same cell with the same memory."""
    known = robot if isinstance(robot, Robot) else Robot()
    limit = 8 * len(maze.reachable) if max_steps is None else max_steps
    cell, dots = maze.start, set(maze.dots)
    steps: list[Step] = []
    seen: set[tuple[Cell, Hashable]] = set()

    def ending(outcome: Ending) -> Trip:
        return Trip(maze, known.sensors, known.rules, steps, cell, outcome)

    while True:
        dots.discard(cell)
        if maze.dots and not dots:
            return ending("ate every dot")
        if known is robot and (cell, known.memory) in seen:  # a function may have hidden memory
            return ending("began to repeat itself")
        if len(steps) >= limit:
            return ending("ran out of steps")
        seen.add((cell, known.memory))
        choice = robot(maze.sense(cell, known.sensors))
        decision = choice if isinstance(choice, Decision) else Decision(choice)
        if decision.action is None:
            return ending("stopped")
        if decision.action not in MOVES:
            raise ValueError(f"a robot can go {', '.join(MOVES)}, but not {decision.action!r}")
        steps.append(Step(cell, decision))
        cell = maze.move(cell, decision.action)
