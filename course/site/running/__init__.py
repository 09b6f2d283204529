"""Runs the lectures and the demos, or takes their results from the last build."""

import os
from collections.abc import Mapping
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from contextlib import ExitStack
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from tqdm import tqdm

from course.site.memory import Memory
from course.site.running.processes import CONTEXT, Job, attempt, stamp, warm_up

__all__ = ["Job", "Runs"]
MAX_JOBS = 8


class Runs(ExitStack):
    """Jobs run in the order that they were started, while the caller makes pages."""

    def __init__(self, memory: Memory) -> None:
        super().__init__()
        self.memory, self.stamp = memory, cache(stamp)
        # A record is as old as what made it.
        self.maker = [stamp(str(file)) for file in sorted(Path(__file__).parent.glob("*.py"))]
        self.records: dict[str, Any] = {}
        self.running: dict[str, tuple[str, Future[Any]]] = {}
        self.pool: ProcessPoolExecutor | None = None

    def start(self, jobs: Mapping[str, Job]) -> None:
        keys = {name: self.memory.key(repr(job), self.maker) for name, job in jobs.items()}
        self.records |= {name: self.memory.recall(key, self._is_good) for name, key in keys.items()}
        if stale := [name for name in jobs if not self.records[name]]:
            self.pool = self.pool or self._open(len(stale))
            self.running |= {n: (keys[n], self.pool.submit(attempt, jobs[n])) for n in stale}

    def result(self, name: str) -> Any:
        """Waits for it."""
        if name in self.running:
            key, future = self.running[name]
            self._show_progress(until=future)
            self.records[name] = record = future.result()
            if record["read"] is not None:
                self.memory.keep(key, record)
        return self.records[name]["result"]

    def _is_good(self, record: Any) -> bool:
        return all(self.stamp(path) == was for path, was in record["read"].items())

    def _open(self, jobs: int) -> ProcessPoolExecutor:
        warm_up()
        pool = ProcessPoolExecutor(min(os.process_cpu_count() or 1, MAX_JOBS, jobs), CONTEXT)
        self.callback(pool.shutdown, cancel_futures=True)
        return pool

    def _show_progress(self, until: Future[Any]) -> None:
        """A job that fails meanwhile stops the build at once."""
        futures = [future for _, future in self.running.values()]
        self.bar.total = len(futures)
        for number, done in enumerate(as_completed(futures), 1):
            done.result()
            self.bar.update(max(0, number - self.bar.n))
            if done is until:
                return

    @cached_property
    def bar(self) -> Any:
        return self.enter_context(tqdm(total=len(self.running), leave=False, disable=None))
