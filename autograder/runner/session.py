"""The grader's side of one child. Whatever the child sends may be forged."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from autograder.checks.host import Message
from autograder.checks.proxy import TooSlow
from autograder.notes import Denial
from autograder.runner.channel import FORMS, Channel
from autograder.runner.sandbox.warden import Warden

MAX_KEPT = 20_000_000  # characters of output for one notebook


class Died(BaseException):
    """The child is gone, and its warden knows why. Not an Exception, or a check would take it."""


@dataclass(frozen=True)
class Output:
    kind: str
    text: str
    forms: dict[str, str] = field(default_factory=dict)  # by MIME type; not yet safe to show


@dataclass(frozen=True)
class Error:
    kind: str
    message: str = ""
    own_line: str = ""  # the student's line that it came from
    test_line: int = 0  # the line of the test that it came through


@dataclass
class Ran:
    """What running one cell gave."""

    outputs: list[Output] = field(default_factory=list)
    error: Error | None = None
    value: float | None = None
    stderr: bool = False
    plain: bool = True  # whether the value prints as a bare number, as stock nbgrader requires


class Session:
    def __init__(self, channel: Channel, warden: Warden, folder: Path) -> None:
        self.channel, self.warden, self.folder = channel, warden, folder
        self.room = MAX_KEPT

    def run(self, kind: str, **request: Any) -> Ran:
        """Have the child run one cell; `kind` names a method of `Child`."""
        self.warden.restart_clock()
        reply = self._exchange({"kind": kind, **request})
        ran = Ran(stderr=reply.get("stderr") is True, plain=reply.get("plain") is True)
        if type(reply.get("value")) is float:
            ran.value = reply["value"]
        if isinstance(outputs := reply.get("outputs"), list):
            ran.outputs = [output for item in outputs[:1000] if (output := self._output(item))]
        match reply.get("error"):
            case _ if self.warden.interrupted:
                limit = self.warden.settings.seconds
                ran.error = Error("TimeoutError", f"stopped after {limit:g} s")
            case {"kind": str(k), "message": str(m), "own_line": str(o), "test_line": int(t)}:
                ran.error = Error(_clean(k[:60]), _clean(m[:2000]), _clean(o[:200]), t)
            case None:
                pass
            case _:
                ran.error = Error("Error")
        self.settle()
        return ran

    def ask(self, request: Message) -> Message:
        """Pass on one request of a check's."""
        reply = self._exchange({"kind": "proxy", **request})
        if self.warden.interrupted:
            raise TooSlow
        return reply

    @contextmanager
    def timed(self) -> Iterator[None]:
        self.warden.restart_clock()
        try:
            yield
        finally:
            self.settle()

    def denials(self) -> list[Denial]:
        """What has been refused since the last time of asking."""
        found, self.warden.denials = self.warden.denials, {}
        return [replace(denial, what=_clean(denial.what[:300])) for denial in found]

    def settle(self) -> None:
        """After a cell or a check."""
        self.warden.after_cell()
        if self.warden.cause:
            raise Died

    def _exchange(self, request: Message) -> Message:
        turn = secrets.token_hex(8)  # so that a reply cannot be written ahead of its request
        self.warden.waiting = True
        try:
            self.channel.send(request | {"turn": turn})
            reply = self.channel.receive()
        except EOFError, OSError:
            reply = {}
        self.warden.waiting = False
        if reply.pop("turn", None) != turn:
            self.warden.kill("crashed or ended Python")
            raise Died
        for what in denied[:5] if isinstance(denied := reply.get("denied"), list) else []:
            self.warden.note(Denial(str(what)))
        return reply

    def _output(self, item: Any) -> Output | None:
        match item:
            case {"kind": str(kind), "text": str(text), "forms": dict(sent)}:
                forms = {m: _clean(sent[m]) for m in FORMS if isinstance(sent.get(m), str)}
                self.room -= len(text) + sum(map(len, forms.values())) + 100
                return Output(kind[:10], _clean(text), forms) if self.room > 0 else None
        return None


def _clean(text: str) -> str:
    """Text that can be written to a file: JSON lets lone surrogates through."""
    return text.encode(errors="replace").decode()
