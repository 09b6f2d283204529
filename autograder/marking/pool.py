"""Marks many submissions at once: one judge process, with its own warm process, for each core."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from itertools import islice

import psutil

from autograder.errors import Refusal
from autograder.marking.submission import Job, Result, mark_submission, unmarked
from autograder.notebooks.cells import Unreadable
from autograder.notebooks.files import Files
from autograder.runner.launcher import Launcher

START_METHOD = "fork" if sys.platform == "linux" else "spawn"  # a fork need not import anything
_worker: tuple[Launcher, Job]


@dataclass(frozen=True)
class Work:
    student: str
    files: Files
    stamp: str = ""
    secret: str | None = None  # in place of the job's


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def mark_all(
    job: Job, work: Iterable[Work], jobs: int
) -> Generator[tuple[Work, Result], None, None]:
    """Yield results as they come. Only a few submissions are in memory at a time."""
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context(START_METHOD), _start, (job,))
    waiting = iter(work)
    running: dict[Future[Result], Work] = {}
    try:
        while True:
            for item in islice(waiting, 3 * jobs - len(running)):
                running[pool.submit(_mark, item)] = item
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
    except BrokenProcessPool as error:
        raise Refusal("A grading process was killed. Run the command again to carry on.") from error
    finally:
        # Each warm process sees its judge go, stops its child, and removes its scratch folder.
        judges = set(multiprocessing.active_children()) - others
        warm = [p for judge in judges for p in _children(judge.pid)]
        for judge in judges:
            judge.kill()
        pool.shutdown(cancel_futures=True)
        _wait_for(warm)


def _children(pid: int | None) -> list[psutil.Process]:
    try:
        return psutil.Process(pid).children()
    except psutil.Error:
        return []


def _wait_for(processes: list[psutil.Process]) -> None:
    for process in processes:
        for _ in range(1000):
            try:
                if process.status() == psutil.STATUS_ZOMBIE:
                    break
            except psutil.Error:
                break
            time.sleep(0.005)


def _start(job: Job) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the main process's to handle
    threading.Thread(target=_follow_parent, daemon=True).start()
    _worker = Launcher(job.settings), job


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _mark(work: Work) -> Result:
    launcher, job = _worker
    job = replace(job, secret=work.secret or job.secret)
    try:
        return mark_submission(launcher, job, work.student, work.files, work.stamp)
    except Unreadable as error:
        return unmarked(job, work.stamp, unreadable=[str(error)])
    except Refusal:
        raise
    except Exception as error:  # one odd submission must not stop the class
        note = f"The grader failed on this submission, and will try it again: {error!r:.200}"
        return unmarked(job, work.stamp, reviews=[note], retry=True)
