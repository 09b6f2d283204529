"""The proxy's link when check and answer share a process: in a notebook, and in stock nbgrader."""

import _thread
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from autograder.checks.host import Host, Message
from autograder.checks.proxy import TooSlow

WALL_CLOCK_FACTOR = 3


class LocalLink:
    def __init__(self, namespace: dict[str, Any], seconds: float) -> None:
        self.host, self.seconds = Host(namespace), seconds

    def ask(self, request: Message) -> Message:
        return self.host.serve(request)

    @contextmanager
    def timed(self) -> Iterator[None]:
        done, late = threading.Event(), threading.Event()
        cpu_limit = time.process_time() + self.seconds
        wall_limit = time.monotonic() + WALL_CLOCK_FACTOR * self.seconds

        def watch() -> None:
            while not done.wait(0.1):
                if time.process_time() > cpu_limit or time.monotonic() > wall_limit:
                    late.set()
                    _interrupt()

        handler = None
        if threading.current_thread() is threading.main_thread():  # no other can be interrupted
            # A job that a shell starts in the background ignores interrupts.
            handler = signal.signal(signal.SIGINT, signal.default_int_handler)
            threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        except KeyboardInterrupt:
            if late.is_set():
                raise TooSlow from None
            raise KeyboardInterrupt from None  # the student pressed stop
        finally:
            done.set()
            if handler is not None:
                signal.signal(signal.SIGINT, handler)
            self.host.finish()


def _interrupt() -> None:
    if hasattr(signal, "pthread_kill"):  # a real signal also ends a sleep
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
    else:
        _thread.interrupt_main()
