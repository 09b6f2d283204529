"""What the grader kept a notebook from doing, that stock nbgrader would have let it do."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Denial:
    what: str  # reads on from a cell's name
    setting: str = ""  # the one that would allow it, if any would
    path: str = ""  # for the setting `readable`
