"""A seven-segment display, as on a calculator."""

from collections.abc import Callable

import numpy as np

from course.networks.logic.boolean import all_inputs, row_name
from course.views.drawing.picture import Picture
from course.views.drawing.style import FAINT, FONT_SIZE, POSITIVE

# For each segment: where it starts and ends, and the digits that light it.
SEGMENTS = {
    "top": ((0, 2), (1, 2), "02356789"),
    "upper right": ((1, 2), (1, 1), "01234789"),
    "lower right": ((1, 1), (1, 0), "013456789"),
    "bottom": ((0, 0), (1, 0), "0235689"),
    "lower left": ((0, 1), (0, 0), "0268"),
    "upper left": ((0, 2), (0, 1), "045689"),
    "middle": ((0, 1), (1, 1), "2345689"),
}
DIGITS: list[list[int]] = all_inputs(4)[:10].tolist()  # 0 to 9, in binary
TRUE_ROWS = {name: [DIGITS[int(d)] for d in digits] for name, (_, _, digits) in SEGMENTS.items()}


def draw_digits(is_lit: Callable[[str, list[int]], int]) -> Picture:
    """Ten displays, in which `is_lit(segment, bits)` switches each segment."""
    picture = Picture("Ten seven-segment displays, for the inputs 0000 to 1001", 11, 2.2)
    for axes, bits in zip(picture.subplots(1, len(DIGITS)), DIGITS, strict=True):
        for name, (start, end, _) in SEGMENTS.items():
            x, y = np.transpose(start + np.outer([0.17, 0.83], np.subtract(end, start)))
            colour = POSITIVE if is_lit(name, bits) else FAINT
            axes.plot(x, y, color=colour, linewidth=7, solid_capstyle="round")
        axes.set(xlim=(-0.3, 1.3), ylim=(-0.2, 2.2), aspect="equal")
        axes.set_title(row_name(bits), size=FONT_SIZE)
        axes.axis("off")
    return picture
