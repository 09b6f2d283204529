"""The rows of `course reproduce`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

TUTORIAL = "HKUST COMP3211, tutorial 2"
NILSSON = "Nilsson, Artificial Intelligence: A New Synthesis"
type Verdict = Literal["reproduced", "partly reproduced", "not reproduced", "not comparable"]


@dataclass(frozen=True)
class Row:
    claim: str
    source: str
    published: str
    ours: str
    verdict: Verdict  # worked out from our figures, never typed in
    seeds: int = 0  # we use seeds 0 to seeds − 1; none for an exact result
    note: str = ""


def verdict(holds: bool | np.bool_, in_part: bool | np.bool_ = False) -> Verdict:
    return "reproduced" if holds else "partly reproduced" if in_part else "not reproduced"


def spread(values: Iterable[float], digits: int = 2) -> str:
    """The mean over seeds, then the least and the most."""
    v = np.array(list(values), dtype=float)
    return f"{v.mean():,.{digits}f} ({v.min():,.{digits}f} to {v.max():,.{digits}f})"
