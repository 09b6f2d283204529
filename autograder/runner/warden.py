"""Watches a child from outside, and stops it when it goes past a limit."""

import os
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

from autograder.runner import scratch
from autograder.runner.settings import MB, Settings

INTERVAL = 0.05
GRACE_SECONDS = 1.0  # between the interrupt and the kill
WALL_CLOCK_FACTOR = 20  # the backstop, for a machine so busy that nothing else counts the time


class Warden:
    """`root` is the process that all of the child's descendants stay under."""

    def __init__(self, pid: int, root: int, folder: Path, settings: Settings) -> None:
        self.child, self.root = psutil.Process(pid), psutil.Process(root)
        self.folder, self.settings = folder, settings
        self.disk_room = settings.disk_mb * MB
        self.waiting = False  # whether the grader is waiting for the child
        self.gated = False  # whether `may_start` hears of every new task
        self.started = False  # whether any has been started since the last sweep
        self.sweeping = False
        self.cause = ""  # why the child was killed
        self.used: dict[int, float] = {}
        self.total = 0.0
        self.restart_clock()
        self.done = threading.Event()
        self.thread = threading.Thread(target=self._watch, daemon=True)
        self.thread.start()

    def restart_clock(self) -> None:
        self.spent, self.since, self.interrupted = 0.0, time.monotonic(), False

    def may_start(self) -> bool:
        self.started = True
        return not self.sweeping and self._tasks(self._family()) < self.settings.tasks

    def after_cell(self) -> bool:
        """Charge a cell for what it leaves behind. Returns whether it left processes running."""
        left = False
        if self.started or not self.gated:
            self.sweeping = True
            while (others := self._others()) and not self.cause:
                left = True
                for process in others:
                    with suppress(psutil.Error):
                        process.kill()
            self.started = self.sweeping = False
        self._check_disk([])
        return left

    def kill(self, cause: str) -> None:
        self.cause, self.sweeping = self.cause or cause, True
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()

    def stop(self) -> None:
        self.done.set()
        self.thread.join()

    def _family(self) -> list[psutil.Process]:
        if self.gated and not self.started:
            return [self.child]
        try:
            return list({self.child, *self.root.children(recursive=True)})
        except psutil.Error:
            return [self.child]

    def _others(self) -> list[psutil.Process]:
        return [process for process in self._family() if process != self.child and _alive(process)]

    def _tasks(self, family: list[psutil.Process]) -> int:
        count = 0
        for process in family:
            with suppress(psutil.Error):
                count += process.num_threads()
        return count

    def _watch(self) -> None:
        while not self.done.wait(INTERVAL):
            family = self._family()
            if not _alive(self.child):
                self.kill("crashed or ended Python")  # its children may be holding the channel open
            elif self._tasks(family) > 2 * self.settings.tasks:
                self.kill("started too many processes")
            elif self._over_memory(family):
                self.kill(f"used more than {self.settings.memory_mb} MB of memory")
            else:
                self._check_disk(family)
                self._check_time(family)

    def _over_memory(self, family: list[psutil.Process]) -> bool:
        limit = (self.settings.memory_mb + 512) * MB  # with room for the preloaded modules
        with suppress(psutil.Error):
            if sum(process.memory_info().rss for process in family) > limit:
                # Forked processes share pages, which only this slower figure counts once.
                sizes = [process.memory_full_info() for process in family]
                return sum(getattr(size, "pss", size.rss) for size in sizes) > limit
        return False

    def _check_disk(self, family: list[psutil.Process]) -> None:
        room = self.disk_room - _deleted_but_open(family)
        if room <= 0 or scratch.exceeds(self.folder, room):
            self.kill(f"wrote more than {self.settings.disk_mb} MB of files")

    def _check_time(self, family: list[psutil.Process]) -> None:
        computed, runnable, used = 0.0, False, {}
        for process in family:
            with suppress(psutil.Error), process.oneshot():
                used[process.pid] = sum(process.cpu_times()[:2])
                computed += max(0.0, used[process.pid] - self.used.get(process.pid, 0.0))
                runnable |= process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        self.used = used
        charge = computed or (INTERVAL if self.waiting and not runnable else 0.0)
        self.spent += charge
        self.total += charge
        limit = self.settings.seconds
        if self.spent > limit + GRACE_SECONDS:
            self.kill(f"ran for more than {limit:g} s and could not be interrupted")
        elif time.monotonic() - self.since > WALL_CLOCK_FACTOR * max(limit, 5):
            self.kill("did not finish, perhaps because the machine was overloaded")
        elif self.spent > limit and not self.interrupted:
            self.interrupted = True
            if sys.platform != "win32":
                with suppress(psutil.Error):
                    self.child.send_signal(signal.SIGINT)


def _alive(process: psutil.Process) -> bool:
    try:
        return process.status() not in (psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD)
    except psutil.Error:
        return False


def _deleted_but_open(family: list[psutil.Process]) -> int:
    """The bytes in files that no folder lists any more (Linux)."""
    sizes = {}
    for process in family:
        with suppress(OSError), os.scandir(f"/proc/{process.pid}/fd") as entries:
            for status in (entry.stat() for entry in entries):
                if status.st_nlink == 0:
                    sizes[status.st_ino] = status.st_size
    return sum(sizes.values())
