"""A grid of very many cells as one image. A shape for each would take a browser seconds."""

from collections.abc import Iterable, Mapping

import numpy as np

from course.views.drawing.shapes import Image, Rect, channels

type Cells = Mapping[str, Iterable[tuple[int, int]]]  # by colour: each one's column and row

TINY = 8  # the side of a cell below which a mosaic serves, in the scene's pixels
PIXELS = 8  # along the side of a cell
WHOLE, MIDDLE = slice(None), slice(3, 5)


def mosaic(box: Rect, side: float, squares: Cells, dots: Cells) -> Image:
    """`box` is cut into cells of that `side`. Some are filled, and some get a dot."""
    columns, rows = round(box.width / side), round(box.height / side)
    pixels = np.full((rows, PIXELS, columns, PIXELS, 3), channels(box.fill), np.uint8)
    for coloured, part in (squares, WHOLE), (dots, MIDDLE):
        for colour, cells in coloured.items():
            x, y = np.array([*cells], int).reshape(-1, 2).T
            pixels[y, part, x, part] = channels(colour)
    return Image.of(*box[:4], pixels.reshape(rows * PIXELS, columns * PIXELS, 3))
