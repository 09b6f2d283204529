"""How a student's code is run."""

from dataclasses import dataclass, field

MB = 2**20


@dataclass(frozen=True)
class Settings:
    seconds: float = 30  # for one cell: time spent computing or asleep, not waiting for a core
    memory_mb: int = 2048
    disk_mb: int = 256
    tasks: int = 64  # processes and threads
    sandbox: bool = True
    user: int | None = None  # for root to run the code as, where there is no sandbox
    preload: list[str] = field(default_factory=list)  # modules that the warm process imports
    readable: list[str] = field(default_factory=list)  # paths beyond Python's and the system's
    private: list[str] = field(default_factory=list)  # never readable, even inside those
    environment: dict[str, str] = field(default_factory=dict)
