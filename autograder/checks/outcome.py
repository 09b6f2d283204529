"""What a check found, and how that is shown."""

import base64
import builtins
import io
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from html import escape
from pathlib import Path
from textwrap import indent
from typing import Any, Literal

import numpy as np

from autograder.checks.slips import advice

type State = Literal["passed", "wrong", "not started", "form accepted", "not run"]
SYMBOLS = {"passed": "✓", "wrong": "✗", "not started": "○", "form accepted": "◐", "not run": "✗"}
COLOURS = {"passed": "#0072b2", "wrong": "#d55e00"}
MAX_SHOWN = 300


class Wrong(Exception):
    """Raised by a stage that the answer fails.

    The hint is all that a student sees of a fresh case, so keep the case's values out of it.
    `picture` returns a matplotlib figure or None, and is called only if the case is shown.
    """

    def __init__(
        self,
        hint: str,
        *,
        case: str = "",
        yours: object = ...,
        expected: object = ...,
        picture: Callable[[], Any] | None = None,
    ) -> None:
        super().__init__(hint)
        self.hint, self.case, self.picture = hint, case, picture
        self.values = {"yours": yours, "expected": expected}

    def details(self) -> list[str]:
        values = [f"{k + ':':9} {brief(v)}" for k, v in self.values.items() if v is not ...]
        return [line for line in [self.case, *values] if line]

    def png(self) -> str:
        if (figure := self.picture and self.picture()) is None:
            return ""
        image = io.BytesIO()
        figure.savefig(image, format="png", dpi=72)
        return base64.b64encode(image.getvalue()).decode()


class Raised(Wrong):
    """The student's code raised an exception."""

    def __init__(self, kind: str, message: str, line: str) -> None:
        super().__init__(f"Your code raised {error_name(kind)}. {advice(kind, message)}".strip())
        self.message = message
        self.lines = [f"{kind}: {message}", *([f"at your line: {line}"] if line else [])]

    def details(self) -> list[str]:
        return super().details() + self.lines


class NotStarted(Wrong):
    def __init__(
        self, hint: str = "Replace `raise NotImplementedError()` with your code, and run its cell."
    ) -> None:
        super().__init__(hint)

    def details(self) -> list[str]:
        return []


@dataclass(frozen=True)
class Outcome:
    exercise: str
    state: State
    progress: str
    credit: float = 0.0  # from 0 to 1
    hint: str = ""
    details: str = ""
    png: str = ""  # base64
    fault: str = ""  # set when the check itself failed, which a person should look at
    name: str | None = None  # the name that the personal numbers came from

    def score(self, points: float) -> float:
        return float(points if self.credit == 1 else round(points * self.credit, 2))

    @property
    def headline(self) -> str:
        return f"{SYMBOLS[self.state]} {self.exercise}: {self.progress}"

    def __str__(self) -> str:
        body = [indent(part, "  ") for part in (self.hint, self.details) if part]
        return "\n".join([self.headline, *body])

    def html(self) -> str:
        parts = [f"<b>{escape(self.headline)}</b>"]
        if self.hint:
            pieces = enumerate(escape(self.hint).split("`"))
            hint = "".join(f"<code>{text}</code>" if i % 2 else text for i, text in pieces)
            parts.append(f'<p style="margin:.4em 0">{hint}</p>')
        if self.details:
            parts.append(f'<pre style="margin:0;white-space:pre-wrap">{escape(self.details)}</pre>')
        if self.png:
            parts.append(f'<img alt="The failing case" src="data:image/png;base64,{self.png}">')
        style = f"border-left:4px solid {COLOURS.get(self.state, '#888')};padding:.3em .8em"
        return f'<div style="{style}">{"".join(parts)}</div>'


def error_name(kind: str) -> str:
    """An exception's name if Python defines it. Any other could carry a hidden value."""
    return kind if kind.endswith(("Error", "Exit")) and hasattr(builtins, kind) else "an error"


def located(error: BaseException) -> str:
    """A fault in a check, with the first line of the instructor's that it came through."""
    ours = Path(__file__).parents[1]
    places = [
        f", at line {frame.lineno} of {path.name}"
        for frame in traceback.extract_tb(error.__traceback__)
        if (path := Path(frame.filename)).is_absolute() and not path.is_relative_to(ours)
        if path.parent.name != "importlib"
    ]
    return f"{type(error).__name__}: {str(error)[:200]}{places[0] if places else ''}"


def brief(value: object) -> str:
    """A value as a student would type it, cut short if it is long."""
    text = _typed(value)
    return text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + " …"


def _typed(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return repr(float(f"{value:.10g}"))
    if isinstance(value, list | tuple):
        inside = ", ".join(map(_typed, value[:MAX_SHOWN]))
        return f"[{inside}]" if isinstance(value, list) else f"({inside})"
    if isinstance(value, dict):
        pairs = (f"{_typed(key)}: {_typed(item)}" for key, item in [*value.items()][:MAX_SHOWN])
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, partial):
        return _typed(value.func)
    return getattr(value, "__name__", None) or repr(value)
