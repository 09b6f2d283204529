"""Marks many submissions at once: one judge process, with its own warm process, for each core."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import islice

import psutil

from autograder.errors import Refusal
from autograder.marking.submission import Job, Result
from autograder.marking.worker import Work, Worker

START_METHOD = "fork" if sys.platform == "linux" else "spawn"  # a fork need not import anything
_worker: Worker


def cores() -> int:
    return os.process_cpu_count() or 1


def mark_all(job: Job, work: Iterable[Work], jobs: int) -> Generator[tuple[Work, Result]]:
    """Yield results as they come."""
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context(START_METHOD), _start, (job,))
    try:
        yield from as_completed(lambda item: pool.submit(_mark, item), work, 3 * jobs)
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


def as_completed(
    submit: Callable[[Work], Future[Result]], work: Iterable[Work], window: int
) -> Iterator[tuple[Work, Result]]:
    """Keeps only `window` submissions in hand, and so in memory."""
    waiting = iter(work)
    running: dict[Future[Result], Work] = {}
    while True:
        running |= {submit(item): item for item in islice(waiting, window - len(running))}
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future.result()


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
    _worker = Worker(job)


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _mark(work: Work) -> Result:
    return _worker.mark(work)
