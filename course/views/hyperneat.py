"""One CPPN's network at several resolutions: what it sees, its weights and its answer."""

from collections.abc import Sequence

from course.evolution import Genome
from course.evolution.boxes import attempt, draw_trials
from course.evolution.hyperneat import MAX_WEIGHT, pattern_of, query, sheet
from course.views.drawing.chart import shade
from course.views.drawing.replay import Frame, Replay
from course.views.drawing.shapes import Circle, Image, Rect, Shape, Text
from course.views.drawing.style import INK, QUIET, WHITE

SIDE, SHOWN = 180, 12
TITLES = ("the input", "weights into the ringed node", "the output sheet")


def replay_boxes(cppn: Genome, sizes: Sequence[int] = (11, 33, 55), seed: int = 0) -> Replay:
    """A row for each size. The ring is on the most active output node."""
    lefts, height = [200 + 250 * k for k in range(3)], 35 + (SIDE + 10) * len(sizes)
    titles = zip(lefts, TITLES, strict=True)
    stage: list[Shape] = [Text(x + SIDE / 2, 16, title, 16, align="middle") for x, title in titles]
    scenes: list[list[Shape]] = [[] for _ in range(SHOWN)]
    blind = ""
    for row, size in enumerate(sizes):
        trials, places, y = draw_trials(size, seed), sheet(size), 35 + (SIDE + 10) * row
        result = attempt(cppn, trials)
        blind = blind if result.links else f"At {size} × {size} there are {result}"
        lines = f"{size} × {size}", f"{result.links:,} links", f"score {result.score:.1%}"
        stage += [Text(15, y + 60 + 28 * k, text, bold=k == 0) for k, text in enumerate(lines)]
        for t, scene in enumerate(scenes):
            (i, j), activity = result.guesses[t], result.activity[t]
            weights = query(pattern_of(cppn), places, places[[i * size + j]]).reshape(size, size)
            panels = trials.images[t], weights / MAX_WEIGHT, activity / (abs(activity).max() or 1)
            for x, values in zip(lefts, panels, strict=True):
                ring = x + (j + 0.5) * SIDE / size, y + (i + 0.5) * SIDE / size
                scene.append(Image.of(x, y, SIDE, SIDE, shade(values), smooth=False))
                scene.append(Rect(x, y, SIDE, SIDE, edge=QUIET))
                if result.links:
                    scene += [Circle(*ring, 7, "", WHITE, 5), Circle(*ring, 7, "", INK, 2)]
    aim = "the ring should be in the middle of the large box"
    frames = [Frame(blind or f"Trial {t + 1}: {aim}", scene) for t, scene in enumerate(scenes)]
    return Replay("HyperNEAT", stage, frames, 920, height, fps=1, poster=0)
