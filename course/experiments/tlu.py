"""Unit 1: what does a threshold unit compute?"""

from collections.abc import Sequence

from course.experiments.demo import Demo, View
from course.networks import TLU, BooleanFunction


def demo(weights: Sequence[float], threshold: float) -> Demo:
    unit = TLU(weights, threshold)
    f = BooleanFunction.of(unit)
    formula = f.formula()

    def view() -> View:
        from course.views.tlu import draw_unit

        return draw_unit(unit)

    figures = {"true_rows": list(f.true_rows), "formula": formula}
    return Demo(figures, f"{unit} computes {formula}", view)
