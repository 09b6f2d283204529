"""What every playground shares. The browser reports what was done, and Python runs the model."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from numbers import Integral, Real
from typing import Any, ClassVar, NamedTuple

import numpy as np
import traitlets

from course.views.drawing.replay import PLAYER, Replay
from course.views.live.widget import LiveWidget, State, require, script

MAX_TEXT, MAX_PRESSES = 5000, 1_000_000
STRIDE = 5  # between the points of a stroke, in the scene's pixels


class Slider(NamedTuple):
    label: str
    value: float
    least: float
    most: float
    step: float = 1


class Choice(NamedTuple):
    label: str
    value: str
    options: Sequence[str]


class Switch(NamedTuple):
    label: str
    value: bool


class TextBox(NamedTuple):
    label: str
    value: str
    rows: int = 1


class Button(NamedTuple):
    label: str
    value: int = 0  # how often it has been pressed, which makes a handy seed


Control = Slider | Choice | Switch | TextBox | Button


def check(name: str, control: Control, value: Any) -> None:
    """Raise ValueError unless the control can hold this value."""
    match control:
        case Choice(options=options):
            fits, wanted = value in options, f"one of {', '.join(map(repr, options))}"
        case _ if isinstance(control.value, str):
            fits = isinstance(value, str) and len(value) <= MAX_TEXT
            wanted = f"text of up to {MAX_TEXT:,} characters"
        case Button():
            return check(name, Slider(name, 0, 0, MAX_PRESSES), value)
        case Slider(least=least, most=most, step=step):
            kind, noun = (Real, "number") if step % 1 else (Integral, "whole number")
            number: Any = (
                math.nan if isinstance(value, bool) or not isinstance(value, kind) else value
            )
            fits, wanted = least <= number <= most, f"a {noun} from {least} to {most}"
        case _:
            usual = type(control.value)
            fits, wanted = isinstance(value, usual), f"of type {usual.__name__}"
    return require(fits, f"{name} is {wanted}", value)


class Playground(LiveWidget):
    """Controls above a replay. Keywords give controls other starting values."""

    controls: ClassVar[Mapping[str, Control]]
    note = ""  # a line above the scene
    quick = False  # if so, it follows each move of a control, and shows the end of the run at once

    _esm = PLAYER + script("playground.js")
    panel: Any = traitlets.Dict().tag(sync=True)

    def __init__(self, **values: Any) -> None:
        super().__init__()
        self.events |= {"set": self._set, "touch": self._stroke}
        self._pointer: tuple[float, float] | None = None
        self._understood: dict[object, str] = {}
        self._adopt({"controls": values, "drawing": None})
        self.panel = {
            k: {"kind": type(c).__name__, **c._asdict()} for k, c in self.controls.items()
        }
        touchable = type(self).touch is not Playground.touch
        self._open(quick=self.quick, touchable=touchable)

    def run(self) -> Replay:
        """Run the model with `self.values`."""
        raise NotImplementedError

    def sketch(self) -> Replay | None:
        """Something quick, to show until a `run` that may be slow has finished."""
        return None

    def start(self) -> None:
        """Set up anything that is not a control's value."""

    def changed(self, name: str) -> None:
        """That control has a new value."""

    def touch(self, x: float, y: float, dragging: bool) -> None:
        """The pointer was pressed on, or dragged over, this point of the scene."""

    def drawing(self) -> Any:
        """What the user has made that is not a control's value, as JSON."""

    def redraw(self, drawing: Any) -> None:
        """Take back what `drawing` gave. Raise ValueError if it cannot be that."""
        require(drawing is None, "this playground has no drawing", drawing)

    def read[T](self, name: str, reader: Callable[[str], T], otherwise: str) -> T:
        """The meaning of a text box. While it holds a mistake, the last good text stands in."""
        try:
            meaning = reader(self.values[name])
        except ValueError as error:
            self.fault = f"Still using the earlier {name}: {error}"
            return reader(self._understood.get(reader, otherwise))
        self._understood[reader] = self.values[name]
        return meaning

    def act(self, changes: Mapping[str, Any], touches: Sequence[Any] = ()) -> None:
        """Do as a user might: change these controls, and then touch the scene."""
        self.handle([*(["set", *c] for c in changes.items()), *(["touch", *t] for t in touches)])

    def state(self) -> State:
        """The controls that are off their usual values, and the drawing."""
        moved = {k: v for k, v in self.values.items() if v != self.controls[k].value}
        return {"controls": moved, "drawing": self.drawing()}

    def _adopt(self, state: State) -> None:
        given = state["controls"]
        require(isinstance(given, dict), "the controls are names with values", given)
        for name, value in given.items():
            require(name in self.controls, f"the controls are {', '.join(self.controls)}", name)
            check(name, self.controls[name], value)
        plain = {k: v.item() if isinstance(v, np.generic) else v for k, v in given.items()}
        self.values: dict[str, Any] = {name: c.value for name, c in self.controls.items()} | plain
        self.start()
        if state["drawing"] is not None:
            self.redraw(state["drawing"])

    def _set(self, name: str, value: Any) -> None:
        if isinstance(self.controls[name], Button):
            value = (self.values[name] + 1) % MAX_PRESSES
        check(name, self.controls[name], value)
        self.values[name] = value
        self.changed(name)

    def _stroke(self, x: float, y: float, dragging: bool) -> None:
        """A fast pointer is reported only here and there, so touch the points between as well."""
        before, self._pointer = self._pointer, (x, y)
        if dragging and before:
            steps = 2 + min(int(math.dist(before, (x, y)) / STRIDE), 1000)
            for (_, old_y), (new_x, new_y) in pairwise(np.linspace(before, (x, y), steps).tolist()):
                self.touch(new_x, old_y, True)  # across and then down, so no corner is cut
                self.touch(new_x, new_y, True)
        else:
            self.touch(x, y, dragging)

    def _update(self) -> None:
        if self.view and (sketch := self.sketch()):
            self.view = self.view | self._shown() | {"run": sketch.packed()}
        replay = self.run()
        self.replay, self._packed = replay, replay.packed()

    def _shown(self) -> dict[str, Any]:
        scene = {"run": self._packed, "plays": not self.quick}
        return scene | {"note": self.note, "values": dict(self.values)}

    def __repr__(self) -> str:
        return repr(self.replay)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """The widget, and its recorded run for wherever there is no kernel."""
        live, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return live | {"text/html": self.replay.html(self._packed)}, metadata
