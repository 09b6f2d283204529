"""The way to the process of `server.py`, which starts when it is first needed."""

import atexit
import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

PACKAGES = str(Path(__file__).parents[2])  # on Gradescope this package is not installed
START = (
    "import sys; sys.path.insert(0, sys.argv[1]); "
    "from autograder.prose.server import main; print(flush=True); main()"
)


class Client:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.process: subprocess.Popen[bytes] | None = None
        atexit.register(self.stop)

    def ask(self, seconds: float, **request: Any) -> tuple[str | None, float]:
        """The HTML, or None if the request ended the process, and the CPU time to charge for it."""
        line = json.dumps(request | {"seconds": seconds}).encode() + b"\n"
        with self.lock:
            if not self.process or self.process.poll() is not None:
                self._start()
            assert self.process and self.process.stdin and self.process.stdout
            try:
                self.process.stdin.write(line)
                self.process.stdin.flush()
                html, used = json.loads(self.process.stdout.readline())
            except OSError, ValueError:
                self.stop()
                return None, seconds
            except BaseException:  # or the next request would get this one's reply
                self.stop()
                raise
            return html, used

    def stop(self) -> None:
        process, self.process = self.process, None
        if process:
            with suppress(OSError), process:
                process.kill()

    def _start(self) -> None:
        """Raises if it cannot, since that is our failure and not the student's."""
        self.stop()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", START, PACKAGES],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # out of Ctrl-C's reach; it ends when its input does
        )
        if not (self.process.stdout and self.process.stdout.readline()):
            self.stop()
            raise OSError("`python -m autograder.prose.server` does not start")


def client() -> Client:
    return _client(os.getpid())  # a forked judge must not share its parent's


@cache
def _client(_process: int) -> Client:
    return Client()
