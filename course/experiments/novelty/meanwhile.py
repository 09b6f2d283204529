"""Gives a piece of work to another core, if there is one. The result is the same either way."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

type Progress = Callable[[int], object]  # is told how much more has been done
type Work[T] = Callable[[Progress], T]


@contextmanager
def meanwhile[T](work: Work[T]) -> Iterator[Work[T]]:
    """Start `work`, and give a stand-in for it, which waits for its result.

    If the other process cannot start or fails, the stand-in does the work, and raises any error.
    """
    with ExitStack() as cleanup:
        stand_in = work
        if (os.process_cpu_count() or 1) > 1:
            with suppress(OSError, ImportError):
                stand_in = _started(work, cleanup)
        yield stand_in


def _started[T](work: Work[T], cleanup: ExitStack) -> Work[T]:
    context = multiprocessing.get_context("spawn")  # `course site` redoes any demo that forks
    (receiver, sender), done = context.Pipe(duplex=False), context.RawValue("q")
    cleanup.enter_context(receiver)
    with sender:
        process = context.Process(target=_do, args=(work, done, sender))
        process.start()
    cleanup.callback(process.join)
    cleanup.callback(process.kill)

    def wait(progress: Progress) -> T:
        shown = 0
        with suppress(EOFError, OSError):
            while not receiver.poll(0.1):
                progress(more := done.value - shown)
                shown += more
            result: T = receiver.recv()
            return result
        return work(progress)

    return wait


def _do(work: Work[object], done: Any, sender: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the first process to handle

    def progress(more: int) -> None:
        done.value += more

    with suppress(Exception):
        sender.send(work(progress))
