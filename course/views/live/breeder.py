"""Breeding pictures in a notebook. The browser only shows them and reports the clicks."""

import base64
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from course.evolution import Breeding, Genome, paint, save_genome
from course.views.cppn import gallery
from course.views.drawing.page import address
from course.views.drawing.png import encode
from course.views.live.widget import LiveWidget, State, require, script

ANCESTORS, SAVED_SIZE = 12, 1024
MAX_STEPS = 200  # in a state, since each is bred again on restoring it


class Breeder(LiveWidget):
    """Choose parents, and breed pictures from them.

    It shows a `Breeding`. Saved pictures and genomes go into `folder`.
    """

    _esm = script("breeder.js")

    def __init__(self, breeding: Breeding | None = None, folder: Path | str = ".") -> None:
        super().__init__()
        self.breeding, self.folder = breeding or Breeding(colour=True), Path(folder).absolute()
        self.events |= {"choose": self._choose, "breed": self._breed, "undo": self._undo}
        self.events |= {"save": self._save, "download": self._download}
        self.steps: list[list[int]] = []  # the parents of each generation; none means an undo
        self._longest = 0  # a line that was bred here can always be gone back to
        self.chosen: list[int] = []
        self.note, self._drawn = "", list[Any]()
        self._first = list(self.breeding.history), self.breeding.rng.getstate()
        self._downloads: list[Genome] = []
        self._open(origin=repr([[c.genome.links for c in self.breeding.litter], self._first[1]]))

    def save(self, place: int) -> Path:
        """Write a picture and its genome under a new name, unless the folder has them already."""
        genome = self.breeding.litter[place].genome
        files = _files(genome)
        self.folder.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            paths = {self.folder / f"picture-{number}{end}": data for end, data in files.items()}
            if all(p.read_bytes() == data for p, data in paths.items() if p.exists()):
                break
        for path, data in paths.items():
            if not path.exists():
                path.write_bytes(data)
        return next(iter(paths))

    def state(self) -> State:
        """The lineage, as the choices that made it. The same choices breed the same pictures."""
        return {"steps": list(self.steps)}

    def _adopt(self, state: State) -> None:
        steps, most = state["steps"], max(MAX_STEPS, self._longest)
        require(isinstance(steps, list) and len(steps) <= most, f"give up to {most} steps", steps)
        for places in steps:
            self._check(places)
        self.breeding.history, self.steps = list(self._first[0]), []
        self._choose([])
        self.breeding.rng.setstate(self._first[1])
        for places in steps:
            self._breed(places) if places else self._undo()

    def _check(self, places: Any) -> None:
        size = self.breeding.size
        fits = isinstance(places, list) and len(places) <= size
        fits = fits and all(type(place) is int and 0 <= place < size for place in places)
        require(fits, f"pictures are numbered from 0 to {size - 1}", places)

    def _choose(self, places: list[int]) -> None:
        self._check(places)
        self.chosen, self.note = places, ""

    def _breed(self, places: list[int]) -> None:
        if len(set(places)) == self.breeding.size:
            raise ValueError("with every picture as a parent, there is no room for a child")
        luck = self.breeding.rng.getstate()
        try:
            self.breeding.breed(places)
        except BaseException:  # a student's operator, say: the steps must still give the pictures
            self.breeding.rng.setstate(luck)
            raise
        self._record(places)

    def _undo(self) -> None:
        self.breeding.undo()
        self._record([])

    def _record(self, step: list[int]) -> None:
        self.steps.append(step)
        self._longest = max(self._longest, len(self.steps))
        self._choose([])

    def _save(self, places: list[int]) -> None:
        before = set(self.folder.glob("picture-*"))
        try:
            files = [self.save(place) for place in places]
        except OSError as error:
            self._download(places)
            self.note = f"{self.folder} cannot be written to ({error.strerror}). {self.note}"
            return
        said = [f"{'Already saved as' if f in before else 'Saved'} {f.name}." for f in files]
        self.note = f"{' '.join(said)} Each has its genome beside it, as .json, in {self.folder}."

    def _download(self, places: list[int]) -> None:
        self.extras["files"] = downloads = {}
        for genome in (self.breeding.litter[place].genome for place in places):
            if genome not in self._downloads:
                self._downloads.append(genome)
            for end, data in _files(genome).items():
                name = f"picture-{self._downloads.index(genome) + 1}{end}"
                downloads[name] = base64.b64encode(data).decode()
        self.note = "Look among your downloads for each picture, and its genome as .json."

    def _update(self) -> None:
        litter = self.breeding.litter
        if litter is not self._drawn:
            self._tiles, self._drawn = [_thumbnail(child.genome, 150) for child in litter], litter
        line = litter[self.chosen[-1]].line() if self.chosen else []
        stride = 1 + len(line) // ANCESTORS
        self._family = [_thumbnail(genome, 60) for genome in line[::-stride][::-1]]

    def _shown(self) -> dict[str, Any]:
        generation = len(self.breeding.history) - 1
        note = self.note or f"Generation {generation}. Click one or more parents."
        if len(self.steps) > MAX_STEPS:
            note += " This line is now too long to be brought back: Save what you want to keep."
        pictures = {"tiles": self._tiles, "family": self._family, "chosen": self.chosen}
        return pictures | {"generation": generation, "note": note}

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """The widget, and a still for wherever there is no kernel."""
        live, _ = super()._repr_mimebundle_(**options) or ({}, {})
        litter = [child.genome for child in self.breeding.litter]
        alt = f"Generation {len(self.breeding.history) - 1}: the pictures to choose parents from"
        still, metadata = gallery(litter, alt=alt)._repr_mimebundle_()
        return live | still, metadata


def _thumbnail(genome: Genome, size: int) -> str:
    return address(paint(genome, size))


def _files(genome: Genome) -> dict[str, bytes]:
    """The picture and the genome, by the endings of their names."""
    with TemporaryDirectory() as folder:
        save_genome(genome, genes := Path(folder, "genome.json"))
        return {".png": encode(paint(genome, SAVED_SIZE)), ".json": genes.read_bytes()}
