"""Decides, outside the sandbox, whether a child may start a task or send a signal (Linux).

The usual cap, RLIMIT_NPROC, does not bind root and counts all of a user's other processes.
"""

import errno
import fcntl
import os
import select
import struct
import threading
from collections.abc import Callable
from contextlib import suppress

from autograder.runner import syscalls

RECEIVE, SEND = 0xC0502100, 0xC0182101  # SECCOMP_IOCTL_NOTIF_RECV and _SEND
REQUEST, RESPONSE = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")
CONTINUE = 1
STARTING = syscalls.numbers(syscalls.STARTING)


def keep(listener: int, leader: int, may_start: Callable[[], bool]) -> threading.Thread:
    """Answer the filter's questions until the last process of `leader`'s group has gone."""
    thread = threading.Thread(target=_answer, args=(listener, leader, may_start), daemon=True)
    thread.start()
    return thread


def _answer(listener: int, leader: int, may_start: Callable[[], bool]) -> None:
    poll = select.poll()
    poll.register(listener, select.POLLIN)
    while poll.poll()[0][1] & select.POLLIN:
        with suppress(OSError):  # the caller has been killed or interrupted meanwhile
            request = bytearray(REQUEST.size)
            fcntl.ioctl(listener, RECEIVE, request)
            identity, _, _, call, _, _, target, *_ = REQUEST.unpack(request)
            if call in STARTING:
                refusal = 0 if may_start() else errno.EAGAIN
            else:
                refusal = _signal_refusal((target + 2**31) % 2**32 - 2**31, leader)
            response = RESPONSE.pack(identity, 0, -refusal, 0 if refusal else CONTINUE)
            fcntl.ioctl(listener, SEND, response)
    os.close(listener)


def _signal_refusal(target: int, leader: int) -> int:
    try:
        own = target in (0, -leader) or (target > 0 and os.getpgid(target) == leader)
    except ProcessLookupError:
        return errno.ESRCH
    return 0 if own else errno.EPERM
