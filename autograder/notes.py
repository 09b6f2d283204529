"""What the grader has to say about a submission. A note's kind decides what follows from it."""

from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    REPAIR = auto()  # the student is told
    DOUBT = auto()  # becomes a review if marks are lost
    REVIEW = auto()  # a person should look
    VERSION = auto()  # a review, unless the marks are as they were before an upgrade
    UNREADABLE = auto()  # why there can be no mark
    FOREIGN = auto()  # a sound notebook, but of something else
    FAULT = auto()  # ours or the machine's, so the next run tries again


@dataclass(frozen=True)
class Denial:
    """What the grader kept a notebook from doing, that stock nbgrader would have let it do."""

    what: str  # reads on from a cell's name
    setting: str = ""  # the one that would allow it, if any would
    subject: str = ""  # the path or the variable to put in that setting


@dataclass(frozen=True)
class Note:
    kind: Kind
    text: str
    step: int = 0  # a doubt cannot have cost the tests before this cell
    denial: Denial | None = None


class Notes(list[Note]):
    def add(self, kind: Kind, text: str) -> None:
        self.append(Note(kind, text))

    def of(self, *kinds: Kind) -> list[Note]:
        return [note for note in self if note.kind in kinds]

    def texts(self, *kinds: Kind) -> list[str]:
        return list(dict.fromkeys(note.text for note in self.of(*kinds)))
