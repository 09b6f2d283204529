"""Decides, outside the sandbox, on each system call that the filter does not settle (Linux).

Every refusal is noted here, where no code can catch or disguise it.
"""

import errno
import os
import select
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from autograder.notes import Denial
from autograder.runner.sandbox import syscalls
from autograder.runner.sandbox.call import Call
from autograder.runner.sandbox.porter import Porter
from autograder.runner.sandbox.warden import Warden

CLONE_THREAD = 0x10000
type Rule = Callable[[Call], int | None]  # the call's result, or None to let the kernel do it


class Gate:
    """Answers until the last process of the child's group has gone."""

    def __init__(self, listener: int, warden: Warden, porter: Porter) -> None:
        self.listener, self.warden, self.porter = listener, warden, porter
        self.rules: dict[str, Rule] = {
            **dict.fromkeys(["clone", "fork", "vfork"], self._start),
            **dict.fromkeys(["kill", "tkill", "tgkill"], self._signal),
            "socket": partial(self._refuse, "tried to use the network"),
            "listen": self._listen,
            "ioctl": self._no_terminal,
            **porter.rules(),
        }
        warden.gated = True
        threading.Thread(target=self._keep, daemon=True).start()

    def _keep(self) -> None:
        poll = select.poll()
        poll.register(self.listener, select.POLLIN)
        try:
            while poll.poll()[0][1] & select.POLLIN:
                with suppress(OSError):  # the caller has been killed or interrupted meanwhile
                    self._answer(Call(self.listener))
        finally:
            os.close(self.listener)

    def _answer(self, call: Call) -> None:
        try:
            result = self.rules.get(syscalls.name(call.number), self._unknown)(call)
        except OSError as error:
            call.answer(error=error.errno or errno.EPERM)
        else:
            call.allow() if result is None else call.answer(result)

    def _start(self, call: Call) -> None:
        is_thread = syscalls.name(call.number) == "clone" and call.arguments[0] & CLONE_THREAD
        if not (self.warden.may_start_thread() if is_thread else self.warden.may_start_process()):
            raise OSError(errno.EAGAIN, "")

    def _signal(self, call: Call) -> None:
        target, leader = call.integer(0), self.warden.child.pid
        if target not in (0, -leader) and not (target > 0 and os.getpgid(target) == leader):
            self._refuse("tried to signal a process that is not its own", call)

    def _listen(self, call: Call) -> int:
        """Only on a path, which Landlock has confined. Anyone could reach an abstract name."""
        with call.socket() as server:
            if not (isinstance(name := server.getsockname(), str) and name):
                self._refuse("tried to open a socket to other programs", call)
            server.listen(socket.SOMAXCONN)
        return 0

    def _no_terminal(self, _: Call) -> None:
        """It has no terminal or device, so it would get this answer anywhere."""
        raise OSError(errno.ENOTTY, "")

    def _refuse(self, what: str, _: Call) -> None:
        self.warden.note(Denial(what))
        raise OSError(errno.EPERM, "")

    def _unknown(self, call: Call) -> None:
        self.warden.note(Denial(f"made the call {syscalls.name(call.number)}, which was refused"))
        raise OSError(errno.ENOSYS, "")
