"""A robot whose memory is a picture of the world: a map that it fills in as it goes."""

from collections import deque

from course.agents.grid import MOVES, SENSORS, Cell, Percept, beside
from course.agents.simulation import Decision, Robot

FREE = 0


class Iconic(Robot):
    """The senses only update the map, and the action comes only from the map.

    Nobody tells the robot where it is. It calls its start (0, 0), and counts its own moves.
    """

    rules = ("beside an unvisited cell → go there", "one on the map → shortest way", "else → stop")

    def __init__(self) -> None:
        self.map: dict[Cell, int] = {}  # 1 is blocked, 0 is free, and the rest is unknown
        self.here: Cell = (0, 0)
        self.visited: set[Cell] = set()
        self.plan: list[str] = []

    def __call__(self, percept: Percept) -> Decision:
        around = (beside(self.here, offset) for offset in SENSORS.values())
        seen = dict(zip(around, percept, strict=True)) | {self.here: FREE}
        new = {cell: value for cell, value in seen.items() if cell not in self.map}
        self.map |= new
        self.visited.add(self.here)
        self.plan = self.plan or self._way_to_somewhere_new()
        if not self.plan:
            return Decision(None, fired=2, mapped=new)
        action = self.plan.pop()
        self.here = beside(self.here, MOVES[action])
        self.memory = len(self.visited), len(self.plan)
        return Decision(action, fired=int(bool(self.plan)), mapped=new)

    def _way_to_somewhere_new(self) -> list[str]:
        """Breadth-first search for the nearest unvisited cell. Returns the moves, last first."""
        came_by: dict[Cell, tuple[Cell, str]] = {}
        frontier = deque([self.here])
        while frontier and frontier[0] in self.visited:
            cell = frontier.popleft()
            for action, offset in MOVES.items():
                ahead = beside(cell, offset)
                if self.map.get(ahead) == FREE and ahead not in came_by:
                    came_by[ahead] = cell, action
                    frontier.append(ahead)
        plan, cell = [], frontier[0] if frontier else self.here
        while cell != self.here:
            cell, action = came_by[cell]
            plan.append(action)
        return plan
