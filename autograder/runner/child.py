"""The process that runs one notebook: confines itself, then does what the grader asks."""

import importlib
import linecache
import multiprocessing.process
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
from autograder.runner.channel import ChildsEnd
from autograder.runner.plain_tests.guard import Guard
from autograder.runner.plain_tests.harden import TEST_FILE
from autograder.runner.sandbox.bell import Bell
from autograder.runner.sandbox.confine import Sandbox
from autograder.runner.shell import Shell


def serve(
    channel: ChildsEnd, child: Child, sandbox: Sandbox, line: socket.socket | None
) -> NoReturn:
    start = channel.receive()
    child.settle_in(Path(start["folder"]), start["home"], start["temporary"])
    seed_everything(start["seed"])
    ready: Message = {"readable": list(map(str, sandbox.readable)), "searched": sys.path}
    listener = None
    try:
        listener = sandbox.enter(start["writable"])
    except (OSError, RuntimeError) as error:
        ready = {"refused": str(error)}
    if line:
        gated = [] if listener is None else [listener]
        socket.send_fds(line, [b"."], gated)
        for descriptor in gated:
            os.close(descriptor)
    else:
        Bell(Path(start["bell"])).listen()
        channel.send({"pid": os.getpid()})
    channel.send(ready)
    pid, getpid, leave = os.getpid(), os.getpid, os._exit
    with suppress(BaseException):
        while "refused" not in ready:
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

    def settle_in(self, folder: Path, home: str, temporary: str) -> None:
        self.folder = folder
        os.chdir(folder)
        os.environ.update(HOME=home, TMPDIR=temporary, JOBLIB_TEMP_FOLDER=temporary)
        tempfile.tempdir = temporary
        multiprocessing.process.ORIGINAL_DIR = str(folder)  # type: ignore[attr-defined]
        sys.path[:0] = [str(folder), ""]
        # Python would take a module that is rewritten within the second for the one it has cached.
        sys.dont_write_bytecode, os.environ["PYTHONDONTWRITEBYTECODE"] = True, "1"
        self.shell.capture_descriptors(Path(temporary, ".output"))
        if sys.platform != "win32":
            too_big = "wrote a file that is larger than the limit"
            signal.signal(signal.SIGXFSZ, lambda *_: self.shell.denied.append(too_big))

    def handle(self, request: Message) -> Message:
        signal.signal(signal.SIGINT, self._interrupt)
        sys.path_importer_cache.pop(str(self.folder), None)  # the last cell may have written there
        try:
            self.busy = True
            reply: Message = getattr(self, request["kind"])(request)
            self.busy = False
        except KeyboardInterrupt as error:
            self.busy = False
            reply = self._report(error)
        denied, self.shell.denied = self.shell.denied, []
        return reply | {"denied": denied}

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
                self.shell.denied.append(f"could not change to the folder {path}")

        os.chdir = forgiving_chdir
        try:
            error = self.shell.run(request["source"])
        finally:
            os.chdir = chdir
        # The notebook's data files stay in reach, unless the student went to where they are.
        with suppress(OSError):
            if (now := Path.cwd()) != before:
                stays = not error and now.is_relative_to(self.folder) and any(now.iterdir())
                fate = "" if stays else ", which was undone after the cell"
                self.shell.denied.append(f"changed the working folder{fate}")
                before = now if stays else before
        chdir(before)
        return self._report(error)

    def supplied(self, request: Message) -> Message:
        """Run a cell that the instructor wrote."""
        error = self.guard.supplied(request["source"], request["trusted"])
        return self._report(error)

    def test(self, request: Message) -> Message:
        self.shell.begin()
        self.shell.remember_input(request["shown"])
        value, error = self.guard.test(request["code"], request["trusted"])
        return self._report(error or self.shell.shown_error) | value

    def _interrupt(self, *_: object) -> None:
        if self.busy:
            raise KeyboardInterrupt

    def _report(self, error: BaseException | None) -> Message:
        self.guard.restore()
        self.shell.drain()
        outputs = self.shell.outputs
        reply: Message = {"outputs": outputs.items, "stderr": outputs.stderr}
        if error is None:
            return reply
        frames = list(traceback.walk_tb(error.__traceback__))
        places = [
            (frame.f_code.co_filename, number)
            for frame, number in frames
            if frame.f_globals is self.shell.user_ns or "__own__" in frame.f_globals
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
