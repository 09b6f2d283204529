"""The Linux calls that Python does not wrap. The first two do nothing on other systems."""

import ctypes
import os
import signal
import struct
import sys

PR_SET_PDEATHSIG, PR_SET_CHILD_SUBREAPER = 1, 36
CAPABILITY_VERSION_3, CAP_DAC_READ_SEARCH = 0x20080522, 2
SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER = 1, 8

libc = ctypes.CDLL(None, use_errno=True) if sys.platform == "linux" else None


def adopt_orphans() -> None:
    if libc:
        _checked(libc.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))


def die_with_parent() -> None:
    if libc:
        _checked(libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0))


def drop_capabilities() -> None:
    """Give up root's powers, except that of reading a Python which another user installed."""
    assert libc
    header = ctypes.create_string_buffer(struct.pack("Ii", CAPABILITY_VERSION_3, 0))
    held = ctypes.create_string_buffer(24)
    _checked(libc.capget(header, held))
    kept = struct.unpack("6I", held.raw)[0] & (1 << CAP_DAC_READ_SEARCH)
    _checked(libc.capset(header, struct.pack("6I", kept, kept, 0, 0, 0, 0)))


def load_filter(program: bytes, seccomp_call: int) -> int:
    """Load a compiled seccomp filter. Returns the descriptor on which it asks for decisions."""
    assert libc
    code = ctypes.create_string_buffer(program)
    description = struct.pack("HP", len(program) // 8, ctypes.addressof(code))
    flags = SECCOMP_FILTER_FLAG_NEW_LISTENER
    return _checked(libc.syscall(seccomp_call, SECCOMP_SET_MODE_FILTER, flags, description))


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
