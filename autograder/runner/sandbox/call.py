"""A system call that a confined process is waiting in, while the grader decides on it (Linux)."""

import ctypes
import fcntl
import os
import socket
import struct
from pathlib import Path

from autograder.runner.sandbox import linux

RECEIVE, SEND, ADD_FD = 0xC0502100, 0xC0182101, 0x40182103  # SECCOMP_IOCTL_NOTIF_*
REQUEST, RESPONSE, NEW_FD = map(struct.Struct, ["QIIiIQ6Q", "QqiI", "QIIII"])
CONTINUE = 1
HERE = -100  # AT_FDCWD
MAX_PATH = 4096


class Call:
    """The arguments are fixed, but the caller may change the memory that they point to.

    So a path can be looked at, or acted on by the grader, but is never a reason to `allow`.
    """

    def __init__(self, listener: int) -> None:
        fcntl.ioctl(listener, RECEIVE, request := bytearray(REQUEST.size))
        self.listener = listener
        self.id, self.thread, _, self.number, _, _, *self.arguments = REQUEST.unpack(request)

    def allow(self) -> None:
        """Let the kernel carry it out, under Landlock."""
        fcntl.ioctl(self.listener, SEND, RESPONSE.pack(self.id, 0, 0, CONTINUE))

    def answer(self, value: int = 0, error: int = 0) -> None:
        fcntl.ioctl(self.listener, SEND, RESPONSE.pack(self.id, value, -error, 0))

    def lend(self, descriptor: int, flags: int) -> int:
        """Hand over a descriptor of ours. Returns the caller's number for it."""
        try:
            request = bytearray(NEW_FD.pack(self.id, 0, descriptor, 0, flags & os.O_CLOEXEC))
            return int(fcntl.ioctl(self.listener, ADD_FD, request))
        finally:
            os.close(descriptor)

    def integer(self, index: int) -> int:
        return ctypes.c_int(self.arguments[index]).value

    def memory(self, index: int, size: int) -> bytes:
        descriptor = os.open(f"/proc/{self.thread}/mem", os.O_RDONLY)
        try:
            return os.pread(descriptor, size, self.arguments[index] % 2**63)
        finally:
            os.close(descriptor)

    def path(self, index: int, at: bool = False) -> str:
        """`at` says that the argument before it is the folder that it starts from."""
        text = self.memory(index, MAX_PATH).partition(b"\0")[0]
        return self.absolute(os.fsdecode(text), self.integer(index - 1) if at else HERE)

    def absolute(self, path: str, start: int = HERE) -> str:
        if path.startswith("/"):
            return path
        link = "cwd" if start == HERE else f"fd/{start}"
        return f"{Path(f'/proc/{self.thread}/{link}').readlink()}/{path}"

    def process(self) -> int:
        return linux.status(self.thread)["Tgid"]

    def socket(self) -> socket.socket:
        """Our own handle on the socket that is the first argument."""
        descriptor = linux.borrow_descriptor(self.process(), self.integer(0))
        try:
            return socket.socket(fileno=descriptor)
        except OSError:
            os.close(descriptor)
            raise
