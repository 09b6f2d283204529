"""What every demo gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol


class View(Protocol):
    def save(self, path: Path) -> None: ...


@dataclass(frozen=True)
class Demo:
    figures: dict[str, Any]  # what --json prints
    summary: str
    view: Callable[[], View]  # drawn only when asked for, since matplotlib is slow to import
    warning: str = ""
