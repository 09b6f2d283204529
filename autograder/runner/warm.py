"""The warm process: imports once, then forks one child a notebook and clears up after it.

It is started afresh, with an empty environment, so a child inherits nothing of the grader's.
Where there is no fork, it is started for each notebook and is itself the child.
"""

import gc
import importlib
import json
import multiprocessing
import os
import signal
import socket
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from autograder.runner import child
from autograder.runner.channel import ChildsEnd
from autograder.runner.sandbox import linux
from autograder.runner.sandbox.confine import Sandbox
from autograder.runner.sandbox.scratch import remove_tree
from autograder.runner.sandbox.settings import Settings
from autograder.runner.shell import Shell


def main() -> None:
    settings, scratch, forking = Settings(**json.loads(sys.argv[1])), sys.argv[2], sys.argv[3]
    del sys.argv[1:]
    reader, writer = os.dup(0), os.dup(1)
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(null, 1)
    gc.disable()  # what is imported is not garbage
    runner = child.Child(warm_up(settings.preload))
    sandbox = Sandbox(settings)
    os.dup2(null, 2)
    gc.freeze()  # or each child's collector would touch, and so copy, every page
    gc.enable()
    if forking == "spawn":
        child.serve(
            ChildsEnd(os.fdopen(reader, "rb"), os.fdopen(writer, "wb")), runner, sandbox, None
        )
    os.close(writer)
    linux.adopt_orphans()
    try:
        with socket.socket(fileno=reader) as control:
            while fork_one(control, runner, sandbox):
                pass
    finally:
        remove_tree(Path(scratch))
        os._exit(0)


def warm_up(modules: list[str]) -> Shell:
    shell = Shell.create()
    if sys.platform == "linux":  # only a forked worker knows the functions of a notebook
        multiprocessing.set_start_method("fork")
        multiprocessing.set_start_method = partial(multiprocessing.set_start_method, force=True)
    for name in modules:
        with suppress(Exception):  # the notebook's own import will report it
            importlib.import_module(name)
    shell.run("%time warm = 1\nwarm / 0")
    shell.display_formatter.format(0)  # type: ignore[union-attr]  # made when first used
    if "matplotlib.pyplot" in sys.modules:
        from autograder.runner import figures

        figures.prepare(shell)
    shell.user_ns.pop("warm")
    shell.execution_count = 1
    sys.stderr = sys.__stderr__  # for the launcher to read, if the sandbox cannot be made
    return shell


def fork_one(control: socket.socket, runner: child.Child, sandbox: Sandbox) -> bool:
    """Serve one notebook. Whether the grader says so or is killed, nothing is left running."""
    _, descriptors, _, _ = socket.recv_fds(control, 1, 1)
    if not descriptors:
        return False
    with socket.socket(fileno=descriptors[0]) as line:
        pid = os.fork()
        if pid == 0:
            try:
                control.close()
                os.setsid()
                linux.die_with_parent()
                channel = ChildsEnd(line.makefile("rb"), line.makefile("wb"))
                child.serve(channel, runner, sandbox, line)
            finally:
                os._exit(1)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # orphans leave no zombies
    try:
        control.sendall(pid.to_bytes(4))
        more = control.recv(1)
    finally:
        _clear_up(pid)
    control.sendall(b".")
    return bool(more)


def _clear_up(pid: int) -> None:
    # We reap these ourselves: waitpid loses sight of one that the kernel reaps before it is gone.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for kill in (os.killpg, os.kill):
        with suppress(OSError):
            kill(pid, signal.SIGKILL)
    with suppress(ChildProcessError):
        os.waitpid(pid, 0)
    with suppress(ChildProcessError):
        while True:  # until waitpid finds no child: unconfined ones can leave the group
            os.waitpid(-1, os.WNOHANG)
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    process.kill()


if __name__ == "__main__":
    main()
