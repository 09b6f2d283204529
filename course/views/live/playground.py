"""What every playground shares. The browser reports what was done, and Python runs the model."""

from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import anywidget
import traitlets

from course.views.drawing.replay import PLAYER, Replay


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


def misfit(control: Control, value: Any) -> str | None:
    """What the control can hold, unless it can hold this value."""
    match control:
        case Choice(options=options):
            return None if value in options else f"one of {', '.join(map(repr, options))}"
        case Slider(least=least, most=most, step=step):
            kind, noun = (Real, "number") if step % 1 else (Integral, "whole number")
            fits = isinstance(value, kind) and least <= float(value) <= most
            return None if fits else f"a {noun} from {least} to {most}"
        case _:
            usual = type(control.value)
            return None if isinstance(value, usual) else f"of type {usual.__name__}"


class Playground(anywidget.AnyWidget):
    """Controls above a replay. Keywords give controls other starting values."""

    controls: ClassVar[Mapping[str, Control]]
    note = ""  # a line above the scene
    quick = False  # if so, it follows each move of a control, and shows the end of the run at once

    _esm = PLAYER + Path(__file__).with_name("playground.js").read_text(encoding="utf-8")
    panel: Any = traitlets.Dict().tag(sync=True)
    manner: Any = traitlets.Dict().tag(sync=True)
    view: Any = traitlets.Dict().tag(sync=True)

    def __init__(self, **values: Any) -> None:
        super().__init__()
        for name, value in values.items():
            if name not in self.controls:
                raise ValueError(f"{name} is not one of: {', '.join(self.controls)}")
            if allowed := misfit(self.controls[name], value):
                raise ValueError(f"{name} is {allowed}, not {value!r}")
        self.values: dict[str, Any] = {name: c.value for name, c in self.controls.items()} | values
        self.panel = {
            k: {"kind": type(c).__name__, **c._asdict()} for k, c in self.controls.items()
        }
        self.manner = {"quick": self.quick, "touchable": type(self).touch is not Playground.touch}
        self.start()
        self.replay = self.run()
        self._publish(turn=0, moved={})
        self.on_msg(lambda _, message, buffers: self.act(**message))

    def run(self) -> Replay:
        """Run the model with `self.values`."""
        raise NotImplementedError

    def start(self) -> None:
        """Set up anything that is not a control's value."""

    def changed(self, name: str) -> None:
        """That control has a new value."""

    def touch(self, x: float, y: float, dragging: bool) -> None:
        """The pointer was pressed on, or dragged over, this point of the scene."""

    def act(self, changes: Mapping[str, Any], touches: Sequence[Any] = ()) -> None:
        """Take in what the user did. After a fault, the last good run stays on show."""
        seen, fault = self.values | dict(changes), ""
        try:
            for name, value in changes.items():
                pressed = isinstance(self.controls[name], Button)
                self.values[name] = self.values[name] + 1 if pressed else value
                self.changed(name)
            for touch in touches:
                self.touch(*touch)
            self.replay = self.run()
        except Exception as error:  # Jupyter would hide it, and the browser would wait for ever
            fault = f"That did not work: {error}"
        moved = {name: value for name, value in self.values.items() if value != seen[name]}
        self._publish(self.view["turn"] + 1, moved, fault)

    def _publish(self, turn: int, moved: Mapping[str, Any], fault: str = "") -> None:
        """`moved` holds the controls that we have moved ourselves. Only those are reset."""
        words = {"note": self.note, "fault": fault}
        values = {"values": dict(self.values), "moved": moved}
        self.view = {"turn": turn, "run": self.replay.packed(), **words, **values}

    def __repr__(self) -> str:
        return repr(self.replay)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """The widget, and its recorded run for wherever there is no kernel."""
        live, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return live | {"text/html": self.replay.html()}, metadata
