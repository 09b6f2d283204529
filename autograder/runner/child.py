"""The process that runs one notebook: confines itself, then does what the grader asks."""

import importlib
import linecache
import os
import signal
import socket
import sys
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from autograder.checks.host import Host, Message
from autograder.checks.seeding import seed_everything
from autograder.runner.channel import Channel
from autograder.runner.guard import Guard
from autograder.runner.harden import TEST_FILE
from autograder.runner.sandbox import Sandbox
from autograder.runner.shell import Shell

ROOM_TO_GO_ON = 256 * 2**20


def serve(channel: Channel, child: Child, sandbox: Sandbox, line: socket.socket | None) -> NoReturn:
    start = channel.receive()
    folder, home = start["folder"], start["home"]
    os.chdir(folder)
    os.environ.update(HOME=home, TMPDIR=home)
    tempfile.tempdir = home
    sys.path[:0] = [folder, ""]
    seed_everything(start["seed"])
    child.folder = Path(folder)
    try:
        listener = sandbox.enter([folder, home])
    except (OSError, RuntimeError) as error:
        ready = {"refused": str(error)}
    else:
        ready = {}
    if line:
        gated = [] if ready or listener is None else [listener]
        socket.send_fds(line, [b"."], gated)
        for descriptor in gated:
            os.close(descriptor)
    else:
        channel.send({"pid": os.getpid()})
    channel.send(ready)
    pid, getpid, leave = os.getpid(), os.getpid, os._exit
    with suppress(BaseException):
        while not ready:
            request = channel.receive()
            reply = child.handle(request)
            if getpid() != pid:  # the student's code forked, and this is the copy
                break
            channel.send(reply | {"turn": request["turn"]})
    leave(0)


class Child:
    def __init__(self, shell: Shell) -> None:
        self.shell, self.folder = shell, Path()
        self.host, self.guard = Host(shell.user_ns), Guard(shell)
        self.busy = False

    def handle(self, request: Message) -> Message:
        signal.signal(signal.SIGINT, self._interrupt)
        try:
            self.busy = True
            reply: Message = getattr(self, request["kind"])(request)
            self.busy = False
        except KeyboardInterrupt as error:
            self.busy = False
            reply = self._report(error)
        return reply

    def proxy(self, request: Message) -> Message:
        return self.host.serve(request)

    def offer(self, request: Message) -> Message:
        """Bind `check`, as its test cell would, unless the student has a use for the name."""
        self.guard.restore()
        with suppress(Exception):
            self.shell.user_ns.setdefault("check", importlib.import_module(request["module"]).check)
        return {}

    def own(self, request: Message) -> Message:
        """Run a cell that the student wrote."""
        before, chdir = Path.cwd(), os.chdir

        def forgiving_chdir(path: Any) -> None:
            try:
                chdir(path)
            except FileNotFoundError, PermissionError:
                print("That folder does not exist during grading, so it was not entered.")

        os.chdir = forgiving_chdir
        try:
            error = self.shell.run(request["source"])
        finally:
            os.chdir = chdir
        # The notebook's data files stay in reach, unless the student went to where they are.
        with suppress(OSError):
            now = Path.cwd()
            if now != before and now.is_relative_to(self.folder) and any(now.iterdir()):
                return self._report(error) | {"moved": True}
        chdir(before)
        return self._report(error)

    def supplied(self, request: Message) -> Message:
        """Run a cell that the instructor wrote."""
        error = self.guard.supplied(request["source"], request["trusted"], request["wildcards"])
        return self._report(error)

    def test(self, request: Message) -> Message:
        self.shell.begin()
        self.shell.remember_input(request["shown"])
        value, error = self.guard.test(request["code"], request["trusted"], request["wildcards"])
        return self._report(error or self.shell.shown_error) | {"value": value}

    def _interrupt(self, *_: object) -> None:
        if self.busy:
            raise KeyboardInterrupt

    def _report(self, error: BaseException | None) -> Message:
        self.guard.restore()
        outputs = self.shell.outputs
        reply: Message = {"outputs": outputs.items, "stderr": outputs.stderr}
        if error is None:
            return reply
        if isinstance(error, MemoryError):
            try:
                bytes(ROOM_TO_GO_ON)
            except MemoryError:  # the cell holds on to it all, and would starve the others
                os._exit(1)
        frames = list(traceback.walk_tb(error.__traceback__))
        places = [
            (frame.f_code.co_filename, number)
            for frame, number in frames
            if frame.f_globals is self.shell.user_ns
        ]
        lines = [linecache.getline(*place).strip() for place in places if place[0] != TEST_FILE]
        if isinstance(error, SyntaxError):
            lines.append((error.text or "").strip())
        try:
            message = str(error)[:2000]
        except Exception:
            message = ""
        reply["error"] = {
            "kind": type(error).__name__,
            "message": message,
            "own_line": lines[-1][:200] if lines else "",
            "test_line": next((number for name, number in places if name == TEST_FILE), 0),
        }
        return reply
