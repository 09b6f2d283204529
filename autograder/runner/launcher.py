"""Starts the warm process, and gets children from it."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from autograder.errors import Refusal
from autograder.runner.channel import Channel
from autograder.runner.scratch import ENTRY_BYTES, remove_tree, write_files
from autograder.runner.session import Session
from autograder.runner.settings import Settings
from autograder.runner.warden import Warden

CAN_FORK = hasattr(os, "fork")
WARM = [sys.executable, "-P", "-m", "autograder.runner.warm"]
INHERITED = ("HOME", "USERPROFILE", "SYSTEMROOT", "COMSPEC", "PYTHONPATH", "LD_LIBRARY_PATH", "TZ")
ENVIRONMENT = {
    "PATH": os.pathsep.join([str(Path(sys.executable).parent), "/usr/local/bin", os.defpath]),
    "LANG": "C.UTF-8",
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "PIP_NO_INDEX": "1",
    "PIP_DRY_RUN": "1",
    # One core a notebook: threads would be charged as time, and do not survive a fork.
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
}
WAYS_OUT = (
    "Grade on Linux 5.13 or newer with Landlock and libseccomp, or pass --no-sandbox inside a "
    "disposable virtual machine or container."
)


class Launcher:
    """Runs one child at a time. Use it as a context manager."""

    def __init__(self, settings: Settings, fork: bool = CAN_FORK) -> None:
        self.settings, self.fork = settings, fork
        self.scratch = Path(tempfile.mkdtemp(prefix="autograder-")).resolve()
        self.log = self.scratch / "log"
        if fork:
            self.control, theirs = socket.socketpair()
            with theirs:
                self.warm = self._start("fork", stdin=theirs, stdout=subprocess.DEVNULL)

    def __enter__(self) -> Launcher:
        return self

    def __exit__(self, *_: object) -> None:
        if self.fork:
            self.control.close()
            self.warm.wait()
        remove_tree(self.scratch)

    @contextmanager
    def session(
        self, files: dict[str, bytes], seed: int, in_place: Path | None = None
    ) -> Iterator[Session]:
        """A new child in a new folder that holds `files`, or else in the folder `in_place`."""
        top = Path(tempfile.mkdtemp(dir=self.scratch))
        with ExitStack() as stack:
            stack.callback(remove_tree, top)
            folder, home = top / "work", top / "home"
            folder.mkdir()
            home.mkdir()
            write_files(folder, files)
            if (user := self.settings.user) is not None:
                self.scratch.chmod(0o711)
                for path in [top, *top.rglob("*")]:
                    os.chown(path, user, user)
            folder = in_place or folder
            start = {"folder": str(folder), "home": str(home), "seed": seed}
            try:
                begin = self._forked if self.fork else self._spawned
                channel, warden = begin(stack, start, top)
            except (EOFError, ConnectionError) as error:
                lines = self.log.read_text(errors="replace").strip().splitlines()
                raise self._refusal(lines[-1] if lines else "it ended unexpectedly") from error
            warden.disk_room += sum(max(len(data), ENTRY_BYTES) for data in files.values())
            yield Session(channel, warden, folder)

    def _forked(self, stack: ExitStack, start: dict[str, Any], top: Path) -> tuple[Channel, Warden]:
        ours, theirs = socket.socketpair()
        stack.enter_context(ours)
        with theirs:
            socket.send_fds(self.control, [b"."], [theirs.fileno()])
        if not (pid := int.from_bytes(self.control.recv(4, socket.MSG_WAITALL))):
            raise EOFError
        stack.callback(self._end_child)
        channel = Channel(ours.makefile("rb"), ours.makefile("wb"))
        stack.callback(_close, channel)
        channel.send(start)
        _, listeners, _, _ = socket.recv_fds(ours, 1, 1)
        warden = self._ready(stack, channel, pid, self.warm.pid, top)
        if listeners:
            from autograder.runner import gate

            warden.gated = True
            gate.keep(listeners[0], pid, warden.may_start)
        return channel, warden

    def _spawned(
        self, stack: ExitStack, start: dict[str, Any], top: Path
    ) -> tuple[Channel, Warden]:
        if self.settings.sandbox:
            raise self._refusal("this system has no fork")
        process = self._start("spawn", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdout and process.stdin
        channel = Channel(process.stdout, process.stdin)
        stack.callback(process.wait)
        stack.callback(_close, channel)
        channel.send(start)
        # On Windows the process that we start may be only a launcher for the real one.
        pid = channel.receive()["pid"]
        warden = self._ready(stack, channel, pid, pid, top)
        stack.callback(warden.kill, "finished")
        return channel, warden

    def _ready(self, stack: ExitStack, channel: Channel, pid: int, root: int, top: Path) -> Warden:
        if reason := channel.receive().get("refused"):
            raise self._refusal(reason)
        warden = Warden(pid, root, top, self.settings)
        stack.callback(warden.stop)
        return warden

    def _end_child(self) -> None:
        with suppress(ConnectionError):
            self.control.sendall(b".")
            self.control.recv(1)

    def _start(self, mode: str, **streams: Any) -> subprocess.Popen[bytes]:
        inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
        own = {"IPYTHONDIR": str(self.scratch), "TEMP": str(self.scratch)}
        settings = json.dumps(asdict(self.settings))
        with self.log.open("wb") as log:
            return subprocess.Popen(
                [*WARM, settings, self.scratch, mode],
                env=inherited | ENVIRONMENT | own | self.settings.environment,
                stderr=log,
                start_new_session=True,  # it outlives a killed grader just long enough to clear up
                **streams,
            )

    def _refusal(self, reason: str) -> Refusal:
        if self.settings.sandbox:
            return Refusal(f"Students' code cannot be confined here ({reason}). {WAYS_OUT}")
        return Refusal(f"Could not start Python to run the notebook: {reason}")


def _close(channel: Channel) -> None:
    for stream in (channel.reader, channel.writer):
        with suppress(OSError):
            stream.close()
