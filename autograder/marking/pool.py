"""Marks many submissions at once: one judge process, with its own warm process, for each core."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from itertools import islice

import psutil

from autograder.errors import Refusal
from autograder.marking.submission import Job, Result
from autograder.marking.worker import Work, Worker

START_METHOD = "fork" if sys.platform == "linux" else "spawn"  # a fork need not import anything
type Marker = Callable[[Iterable[Work]], Iterator[tuple[Work, Result]]]  # results as they come
_worker: Worker | Exception


def cores() -> int:
    return os.process_cpu_count() or 1


@contextmanager
def on_cores(job: Job, jobs: int) -> Iterator[Marker]:
    """The judges start at once, and get ready while the caller goes on."""
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context(START_METHOD), _start, (job,))
    try:
        with _interrupt_held():
            for _ in range(jobs):
                pool.submit(int)
        yield partial(as_completed, lambda work: pool.submit(_mark, work), window=3 * jobs)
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


@contextmanager
def _interrupt_held() -> Iterator[None]:
    """Python drops a Ctrl-C that comes during a fork, so it is raised afterwards."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if pressed:
        signal.raise_signal(signal.SIGINT)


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
    gc.freeze()  # or the collector would touch, and so copy, all that it has from the grader
    gc.set_threshold(20_000)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the main process's to handle
    threading.Thread(target=_follow_parent, daemon=True).start()
    try:
        _worker = Worker(job)
    except (OSError, Refusal) as error:  # raised from here, its message would be lost
        _worker = error


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _mark(work: Work) -> Result:
    if isinstance(_worker, Exception):
        raise _worker
    return _worker.mark(work)
