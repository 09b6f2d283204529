"""A genome's graph, as shapes."""

from collections.abc import Mapping
from math import copysign

from numpy.typing import ArrayLike

from course.evolution import Genome
from course.views.chart import link
from course.views.shapes import Circle, Image, Line, Point, Rect, Shape, Text, arrow
from course.views.style import FAINT, INK, QUIET, WHITE

FEW_LINKS = 30


def columns(genome: Genome) -> list[list[int]]:
    """Inputs, then hidden nodes by depth, then outputs."""
    hidden = genome.hidden
    layers = [hidden] if genome.recurrent else genome.layers()
    middle = ([node for node in layer if node in hidden] for layer in layers)
    return [list(genome.given), *filter(None, middle), list(genome.output_nodes)]


def graph(
    genome: Genome, width: float, height: float, pictures: Mapping[int, ArrayLike] | None = None
) -> list[Shape]:
    """Blue links are positive, orange ones negative, and dashed ones disabled."""
    grid = columns(genome)
    room = min(width / len(grid), height / max(map(len, grid)))
    r, size = min(0.3 * room, 42 if pictures else 14), min(16, max(7, room / 5))
    at: dict[int, Point] = {}
    for i, column in enumerate(grid):
        lift = 0.12 * (-1) ** i * (0 < i < len(grid) - 1)  # so that links miss the nodes between
        for j, node in enumerate(column):
            at[node] = width * (i + 0.5) / len(grid), height * (j + 0.47 + lift) / len(column)
    links: list[Shape] = []
    for source, target, weight, enabled in genome.links.values():
        (x, y), (x2, y2) = at[source], at[target]
        line = link((x + r, y), (x2 - r, y2), weight / 4 + copysign(0.2, weight))
        if not enabled:
            links.append(Line(line.points, "#bbbbbb", 1, dashed=True))
        elif source == target:
            links.append(Circle(x, y - r, 0.8 * r, edge=line.edge, line=line.line))
        else:
            backward = x2 <= x
            links.append(arrow(line.points[0], line.points[1], line.edge, 2) if backward else line)
    shapes: list[Shape] = []
    names = dict(enumerate(["bias", *genome.inputs, *genome.outputs]))
    for node, (x, y) in at.items():
        function = genome.functions.get(node, "") if pictures else ""
        if pictures:
            shapes.append(Image.of(x - r, y - r, 2 * r, 2 * r, pictures[node]))
            shapes.append(Rect(x - r, y - r, 2 * r, 2 * r, edge=QUIET))
        else:
            shapes.append(Circle(x, y, r, FAINT if node in genome.given else WHITE, INK, 2))
        text = ": ".join(filter(None, [names.get(node), function]))
        shapes.append(Text(x, y + r + 0.8 * size, text, size, align="middle"))
    # A link that goes behind a node seems to end there, but many in front would hide the nodes.
    return shapes + links if len(links) <= FEW_LINKS else links + shapes
