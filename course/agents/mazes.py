"""The course's own mazes, and random rooms."""

from dataclasses import replace
from itertools import product

import numpy as np

from course.agents.grid import SIDES, Maze

HALL = Maze.parse("""
%%%%%%%%%%%%%%%%
%......%%%.....%
%.    .%%%.   .%
%.    .....   .%
%.           ..%
%..    P     .%%
%%.          .%%
%%.    ....  ..%
%%......%%.....%
%%%%%%%%%%%%%%%%
""")

PILLAR = Maze.parse("""
%%%%%%%%%%%%
%          %
%  ......  %
%  .%%%%.  %
%  .%%...  %
%  .%%.    %
%  ....    %
%   P      %
%          %
%%%%%%%%%%%%
""")

CORRIDORS = Maze.parse("""
%%%%%%%%%%%%%%%
%.....%.......%
%.%%%.%.%%%%%.%
%.%...%.....%.%
%.%.%%%%%%%.%.%
%...%..P....%.%
%.%%%.%%%%%%%.%
%.............%
%%%%%%%%%%%%%%%
""")

OPEN_ROOM = Maze.parse("""
%%%%%%%%%%%
%        .%
%        .%
% P      .%
%        .%
%        .%
%%%%%%%%%%%
""")


def random_room(rng: np.random.Generator, size: int = 14, blocks: int = 6) -> Maze:
    """A room without tight spaces. Its dots line the outer wall or one object.

    Blocks that would make a tight space are left out. The robot starts on a dot, side-on
    to its wall.
    """
    width, height = (int(side) for side in rng.integers(size - 4, size + 1, 2))
    cells = list(product(range(width), range(height)))
    rim = frozenset((x, y) for x, y in cells if x in (0, width - 1) or y in (0, height - 1))
    room = Maze(width, height, rim, frozenset(), (1, 1))
    for _ in range(5 * blocks):
        x, y, w, h = map(int, rng.integers([0, 0, 1, 1], [width - 1, height - 1, 5, 5]))
        walls = room.walls | set(product(range(x, min(x + w, width)), range(y, min(y + h, height))))
        free = [cell for cell in cells if cell not in walls]
        trial = replace(room, walls=walls, start=free[0])
        is_new = blocks > 0 and walls != room.walls
        if is_new and len(trial.reachable) == len(free) and not trial.tight_cells:
            room, blocks = trial, blocks - 1
    dots = sorted(room.boundaries[rng.integers(len(room.boundaries))])
    starts = [cell for cell in dots if any(room.sense(cell, SIDES))]
    return replace(room, dots=frozenset(dots), start=starts[rng.integers(len(starts))])
