"""Judges equal results once, for checks whose verdict follows from the results alone.

Each student's code is still called on every case. What is saved is the check's own work: while
the replies are, bit for bit, those of an earlier student, its next request is already known, and
in the end so is its verdict. At the first new reply the check is run, and catches up.
"""

import hashlib
import marshal
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, cast

from autograder.checks.host import Message
from autograder.checks.proxy import Link, TooSlow
from autograder.runner.session import Died, Session

MAX_BYTES = 50 * 2**20  # of requests; a full record starts again
TURN_BYTES = 500  # what is kept beside each
FORMAT = 2  # marshal's later ones write a value differently if it is shared
START, STOP = b"start the clock", b"stop the clock"
STRAYED = "it is called deterministic, but asked for something else after the same replies"

type Reply = Message | BaseException


@dataclass
class Turn:
    request: bytes
    after: dict[Hashable, Any] = field(default_factory=dict)  # by reply: a turn, or the verdict


class Precedents:
    def __init__(self) -> None:
        self.openings: dict[Hashable, Any] = {}
        self.size = 0

    def decide[V](self, question: Hashable, session: Session, check: Callable[[Link], V]) -> V:
        """What `check(session)` gives. `question` must tell it from any other check."""
        if self.size > MAX_BYTES:
            self.openings, self.size = {}, 0
        link, known, key = Hearing(session), self.openings, question
        while isinstance(turn := known.get(key), Turn):
            reply = _send(session, turn.request)
            link.heard.append((turn.request, reply))
            known, key = turn.after, _digest(reply)
        if key in known:
            return cast(V, known[key])
        rest: V | Turn = (verdict := check(link))
        if key and link.is_consistent and all(digest for _, digest in link.new):
            for request, digest in reversed(link.new):
                rest = Turn(request, {digest: rest})
                self.size += len(request) + TURN_BYTES
            known[key] = rest
        return verdict


class Hearing:
    """A link that first gives back what has been heard already, and then goes on to the child."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.heard: deque[tuple[bytes, Reply]] = deque()
        self.new: list[tuple[bytes, bytes | None]] = []
        self.is_consistent = True  # whether the check has asked what it asked before

    def ask(self, request: Message) -> Message:
        return self._exchange(marshal.dumps(request, FORMAT))

    @contextmanager
    def timed(self) -> Iterator[None]:
        self._exchange(START)
        try:
            yield
        finally:
            self._exchange(STOP)

    def _exchange(self, request: bytes) -> Message:
        if self.heard:
            asked, reply = self.heard.popleft()
            if asked != request:
                self.heard.clear()
                reply, self.is_consistent = RuntimeError(STRAYED), False
        else:
            reply = _send(self.session, request)
            self.new.append((request, _digest(reply)))
        if isinstance(reply, BaseException):
            raise reply
        return reply


def _send(session: Session, request: bytes) -> Reply:
    try:
        if request == START:
            session.warden.restart_clock()
        elif request == STOP:
            session.settle()
        else:
            return session.ask(marshal.loads(request))
    except (TooSlow, Died) as error:
        return error
    return {}


def _digest(reply: Reply) -> bytes | None:
    """None for what can set no precedent: a timeout, a crash, or a reply too deep to write."""
    try:
        return hashlib.sha256(marshal.dumps(cast(Message, reply), FORMAT)).digest()
    except ValueError:
        return None
