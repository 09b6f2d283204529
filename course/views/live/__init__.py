"""The playgrounds: something to play with in each lecture. Unit 6 has `breeder.Breeder`.

Each loads when it is first used, so that a page with one does not wait for every model.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "GamePlayground", "MLPPlayground", "NEATPlayground", "PerceptronPlayground", "RobotPlayground",
    "SocietyPlayground", "TLUPlayground", "WrensPlayground",
]  # fmt: skip

if TYPE_CHECKING:
    from course.views.live.game import GamePlayground
    from course.views.live.mlp import MLPPlayground
    from course.views.live.neat import NEATPlayground
    from course.views.live.perceptron import PerceptronPlayground
    from course.views.live.robot import RobotPlayground
    from course.views.live.society import SocietyPlayground
    from course.views.live.tlu import TLUPlayground
    from course.views.live.wrens import WrensPlayground
else:

    def __getattr__(name: str) -> object:
        """Such as `TLUPlayground`, or its module, `tlu`."""
        modules = {each: each.removesuffix("Playground").lower() for each in __all__}
        if name in modules:
            return getattr(import_module(f"{__name__}.{modules[name]}"), name)
        if name in modules.values():
            return import_module(f"{__name__}.{name}")
        raise AttributeError(f"{__name__} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
