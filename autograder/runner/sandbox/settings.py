"""How a student's code is run."""

from dataclasses import dataclass, field

MB = 2**20
OPEN_FILES = 4096


@dataclass(frozen=True)
class Settings:
    seconds: float = 30  # for one cell: time spent computing or asleep, not waiting for a core
    memory_mb: int = 2048
    disk_mb: int = 256
    tasks: int = 128  # processes at once
    sandbox: bool = True
    user: int | None = None  # for root to run the code as, where there is no sandbox
    preload: list[str] = field(default_factory=list)  # modules that the warm process imports
    readable: list[str] = field(default_factory=list)  # paths beyond Python's and the system's
    private: list[str] = field(default_factory=list)  # never readable, even inside those
    environment: dict[str, str] = field(default_factory=dict)
    place: str = "/notebook"  # where stock nbgrader would run the notebook
    home: str = "/home"  # the instructor's

    @property
    def threads(self) -> int:
        """For one cell to start. A limit on how many run at once would depend on timing."""
        return 32 * self.tasks
