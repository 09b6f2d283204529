"""Watches a child from outside, and stops it when it goes past a limit."""

import os
import shutil
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

from autograder.notes import Denial
from autograder.runner.sandbox import linux, scratch
from autograder.runner.sandbox.bell import Bell
from autograder.runner.sandbox.settings import MB, OPEN_FILES, Settings

INTERVAL = 0.05
GRACE_SECONDS = 1.0  # between the interrupt and the kill
MAX_DENIALS = 20  # for one cell
LIBRARIES_MB = 256  # for the code of preloaded modules, which is read as it is needed
WALL_CLOCK_FACTOR = 20  # the backstop, for a machine so busy that nothing else counts the time
# Elsewhere a sleeping process is listed as running, like one that is waiting for a core.
TELLS_SLEEP = sys.platform == "linux"


class Warden:
    """`root` is the process that all of the child's descendants stay under."""

    def __init__(self, pid: int, root: int, folder: Path, settings: Settings) -> None:
        self.child, self.root = psutil.Process(pid), psutil.Process(root)
        self.folder, self.settings = folder, settings
        self.disk_room = settings.disk_mb * MB
        self.waiting = False  # whether the grader is waiting for the child
        self.bell: Bell | None = None  # for a child that no signal reaches
        self.gated = False  # whether we hear of every new task, and of every file that is written
        self.started = self.wrote = False  # a process, and a file
        self.at_most = 0  # processes besides the child: counting them is slow
        self.sweeping = self.crowded = False
        self.cause: Denial | None = None  # why the child was killed
        self.fault = ""  # how the machine let it down, if it did
        self.denials: dict[Denial, None] = {}
        self.memory_room = (settings.memory_mb + LIBRARIES_MB) * MB + self.child.memory_info().rss
        self.used = {pid: sum(self.child.cpu_times()[:2])}  # starting Python is not a cell's time
        self.total = 0.0
        self.restart_clock()
        self.done = threading.Event()
        self.thread = threading.Thread(target=self._watch, daemon=True)
        self.thread.start()

    def restart_clock(self) -> None:
        self.spent, self.since, self.interrupted = 0.0, time.monotonic(), False
        self.threads, self.crowded = 0, False
        if self.bell:
            self.bell.silence()  # the last cell may have ended before it heard

    def note(self, denial: Denial) -> None:
        if len(self.denials) < MAX_DENIALS:
            self.denials[denial] = None

    def may_start_thread(self) -> bool:
        self.threads += 1
        if self.threads > (most := self.settings.threads):
            self.note(Denial(f"started more than {most:,} threads", "tasks"))
        return self.threads <= most

    def may_start_process(self) -> bool:
        """A process counts until it is waited for, which the code decides and not the timing."""
        self.started = True
        self.at_most += 1
        if self.at_most > self.settings.tasks and not self.crowded:
            self.at_most = len(self._family())
        if self.at_most > self.settings.tasks:
            self.crowded = True
            self.note(Denial(f"ran more than {self.settings.tasks} processes at once", "tasks"))
        return not (self.sweeping or self.crowded)

    def after_cell(self) -> None:
        """Charge a cell for what it leaves behind. A pool may go on, but a runaway may not."""
        if self.interrupted or self.crowded:
            self.sweeping = True
            while (others := self._others()) and not self.cause:
                _kill(others)
            self.sweeping = False
        if self.wrote or not self.gated:
            self._check_disk([])
        with suppress(OSError, KeyError):  # Linux keeps the peaks, which polling can miss
            status = linux.status(self.child.pid)
            if status["VmHWM"] * 1024 > self.memory_room:
                self._kill_for_memory()
            if status["FDSize"] >= OPEN_FILES:
                self.note(Denial(f"may have run into the limit of {OPEN_FILES:,} open files"))

    def kill(self, cause: str, setting: str = "") -> None:
        self.cause, self.sweeping = self.cause or Denial(cause, setting), True
        _kill(self._family())

    def finish(self) -> None:
        """Returns once nothing is left that could change the files."""
        self.kill("finished")
        while left := list(filter(_alive, self._family())):
            _kill(left)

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
            elif len(family) > 2 * self.settings.tasks:
                self.kill("started too many processes", "tasks")
            elif self._tasks(family) > 2 * self.settings.threads:
                self.kill("left too many threads running", "tasks")
            elif self._over_memory(family):
                self._kill_for_memory()
            else:
                self._check_disk(family)
                self._check_time(family)

    def _kill_for_memory(self) -> None:
        self.kill(f"used more than {self.settings.memory_mb} MB of memory", "memory_mb")

    def _over_memory(self, family: list[psutil.Process]) -> bool:
        if sum(_memory(process, shared_once=False) for process in family) <= self.memory_room:
            return False
        return sum(_memory(process, shared_once=True) for process in family) > self.memory_room

    def _check_disk(self, family: list[psutil.Process]) -> None:
        room = self.disk_room - _deleted_but_open(family)
        if room <= 0 or scratch.exceeds(self.folder, room):
            self.kill(f"wrote more than {self.settings.disk_mb} MB of files", "disk_mb")
        elif (self.wrote or not self.gated) and shutil.disk_usage(
            self.folder
        ).free < self.disk_room:
            place, wanted = self.folder.parents[1], self.settings.disk_mb
            self.fault = f"the disk of {place} has less than the {wanted} MB that code may write"

    def _check_time(self, family: list[psutil.Process]) -> None:
        computed, runnable, used = 0.0, False, {}
        for process in family:
            with suppress(psutil.Error), process.oneshot():
                used[process.pid] = sum(process.cpu_times()[:2])
                computed += max(0.0, used[process.pid] - self.used.get(process.pid, 0.0))
                runnable |= process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        self.used = used
        asleep = self.waiting and not (runnable and TELLS_SLEEP)
        charge = computed or (INTERVAL if asleep else 0.0)
        self.spent += charge
        self.total += charge
        limit = self.settings.seconds
        if self.spent > limit + GRACE_SECONDS:
            self.kill(f"ran for more than {limit:g} s and could not be interrupted", "timeout")
        elif time.monotonic() - self.since > WALL_CLOCK_FACTOR * max(limit, 5):
            self.fault = "a cell did not finish, perhaps because the machine was overloaded"
            self.kill("did not finish")
        elif self.spent > limit and not self.interrupted:
            self.interrupted = True
            self.note(Denial(f"ran for more than {limit:g} s and was interrupted", "timeout"))
            if self.bell:
                self.bell.ring()
            else:
                with suppress(psutil.Error):
                    self.child.send_signal(signal.SIGINT)


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def _alive(process: psutil.Process) -> bool:
    try:
        return process.status() not in (psutil.STATUS_ZOMBIE, psutil.STATUS_DEAD)
    except psutil.Error:
        return False


def _memory(process: psutil.Process, shared_once: bool) -> int:
    """Forked processes share pages, and counting those once is slow."""
    try:
        size = process.memory_full_info() if shared_once else process.memory_info()
    except psutil.Error:
        return 0
    return int(getattr(size, "pss", size.rss))


def _deleted_but_open(family: list[psutil.Process]) -> int:
    """The bytes in files that no folder lists any more (Linux)."""
    sizes = {}
    for process in family:
        with suppress(OSError), os.scandir(f"/proc/{process.pid}/fd") as entries:
            for status in (entry.stat() for entry in entries):
                if status.st_nlink == 0:
                    sizes[status.st_ino] = status.st_size
    return sum(sizes.values())
