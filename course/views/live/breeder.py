"""Breeding pictures in a notebook. The browser only shows them and reports the clicks."""

from itertools import count
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from PIL import Image as Bitmap

from course.evolution import Breeding, Genome, paint, save_genome
from course.views.cppn import gallery
from course.views.drawing.page import address

ANCESTORS, SAVED_SIZE = 12, 1024


class Breeder(anywidget.AnyWidget):
    """Shows a `Breeding`. Saved pictures and genomes go into `folder`."""

    _esm = Path(__file__).with_name("breeder.js")
    shown: Any = traitlets.Dict().tag(sync=True)
    family: Any = traitlets.List().tag(sync=True)
    status = traitlets.Unicode().tag(sync=True)

    def __init__(self, breeding: Breeding, folder: Path | str = ".") -> None:
        super().__init__()
        self.breeding, self.folder = breeding, Path(folder)
        self.on_msg(self._clicked)
        self._refresh()

    def save(self, place: int) -> Path:
        """Write a picture and its genome, under a name that is not yet in use."""
        genome = self.breeding.litter[place].genome
        files = (self.folder / f"picture-{n}.png" for n in count(1))
        file = next(f for f in files if not f.exists() and not f.with_suffix(".json").exists())
        Bitmap.fromarray(paint(genome, SAVED_SIZE)).save(file)
        save_genome(genome, file.with_suffix(".json"))
        return file

    def _clicked(self, _: object, message: dict[str, Any], buffers: object) -> None:
        action, chosen = message["action"], message["chosen"]
        try:
            if action == "choose":
                line = self.breeding.litter[chosen[-1]].line() if chosen else []
                stride = 1 + len(line) // ANCESTORS
                self.family = [_thumbnail(genome, 60) for genome in line[::-stride][::-1]]
            elif action == "save":
                names = ", ".join(self.save(place).name for place in chosen)
                self.status = f"Saved {names}, each with its genome as .json."
            else:
                self.breeding.breed(chosen) if action == "breed" else self.breeding.undo()
                self._refresh()
        except Exception as error:  # from a student's operator, say; Jupyter would hide it
            self.status = f"That failed: {type(error).__name__}: {error}"

    def _refresh(self) -> None:
        tiles = [_thumbnail(child.genome, 150) for child in self.breeding.litter]
        self.family, self.shown = [], {"tiles": tiles, "generation": len(self.breeding.history) - 1}
        self.status = f"Generation {self.shown['generation']}. Click one or more parents."

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """The widget, and a still for wherever there is no kernel."""
        live, _ = super()._repr_mimebundle_(**options) or ({}, {})
        litter = [child.genome for child in self.breeding.litter]
        still, metadata = gallery(litter, alt="Run this cell to breed these")._repr_mimebundle_()
        return live | still, metadata


def _thumbnail(genome: Genome, size: int) -> str:
    return address(Bitmap.fromarray(paint(genome, size)))
