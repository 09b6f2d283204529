"""The gate's rules for calls that name a file (Linux).

Landlock decides what may be opened, but tells nobody, so the porter works out what it will refuse.
What Landlock cannot confine, the porter does for the child, on what is the child's own: shared
memory, its entries in /proc, its sockets, and its files' modes and times.
"""

import errno
import os
import re
import stat
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from autograder.notes import Denial
from autograder.runner.sandbox import linux
from autograder.runner.sandbox.call import Call
from autograder.runner.sandbox.scratch import Room
from autograder.runner.sandbox.warden import Warden

SHARED_MEMORY = re.compile(r"/dev/shm/+(\w[^/]*)")
PROCESS = re.compile(
    r"/proc/(self|\d+)/(stat|statm|status|maps|smaps_rollup|cmdline|limits|cgroup|fd|task)/?"
)
OWN_DESCRIPTORS = ("/dev/std", "/dev/fd/", "/proc/self/fd/")
# Programs look at these in passing, and do as well without.
ROUTINE = re.compile(
    r"/dev/tty|/etc/(nsswitch\.conf|ssl/openssl\.cnf|locale\.alias|python[\d.]*/.*|selinux/.*)"
    r"|/proc/(\d+/mount(s|info)|mounts|filesystems|sys/.*)|/var/cache/fontconfig.*"
    r"|/sys/(kernel/mm|devices/system/(node|memory))(/.*)?|.*/__pycache__(/.*)?"
)
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
SHARING = os.O_ACCMODE | os.O_CREAT | os.O_EXCL | os.O_TRUNC
MAX_SOCKET_ADDRESS = 110


class Porter:
    def __init__(self, warden: Warden, room: Room, readable: list[str], searched: list[str]):
        """`searched` is Python's path, which it lists for modules."""
        self.warden, self.room, self.searched = warden, room, searched
        self.own = tuple(f"{folder}/" for folder in room.writable)
        self.readable = tuple(f"{path}/" for path in readable)
        self.accounts = {  # the machine's own may list the whole class
            "/etc/passwd": f"student:x:{os.getuid()}:{os.getgid()}::{room.home}:/bin/sh\n",
            "/etc/group": f"student:x:{os.getgid()}:\n",
        }

    def rules(self) -> dict[str, Callable[[Call], int | None]]:
        return {
            "open": partial(self._open, 0),
            "openat": partial(self._open, 1),
            "execve": lambda call: self._foresee(self._path(call, 0)),
            "connect": self._connect,
            **dict.fromkeys(["stat", "access"], partial(self._look_for, 0)),
            **dict.fromkeys(
                ["newfstatat", "statx", "faccessat", "faccessat2"], partial(self._look_for, 1)
            ),
            "utimensat": self._set_times,
            "chmod": lambda call: self._chmod(call.path(0), call.integer(1)),
            "fchmodat": lambda call: self._chmod(call.path(1, at=True), call.integer(2)),
            "fchmod": lambda c: self._chmod(f"/proc/{c.thread}/fd/{c.integer(0)}", c.integer(1)),
            "link": partial(self._link, 0, 1),
            "linkat": partial(self._link, 1, 3),
            "unlink": partial(self._remove, 0),
            "rmdir": partial(self._remove, 0),
            "unlinkat": partial(self._remove, 1),
            "rename": partial(self._rename, 0, 1),
            "renameat": partial(self._rename, 1, 3),
            "renameat2": partial(self._rename, 1, 3),
            "creat": partial(self._make, 0),
            "mkdir": partial(self._make, 0),
            "mkdirat": partial(self._make, 1),
            "symlink": lambda call: self._make(1, call, at=False),
            "symlinkat": partial(self._make, 2),
        }

    def _path(self, call: Call, index: int, at: bool = False) -> str:
        try:
            return call.path(index, at)
        except PermissionError:  # this system lets no process look into another
            self.warden.note(Denial("used files, and this system hides which were refused"))
        except OSError:  # a bad argument, which the kernel will report
            pass
        return ""

    def _open(self, index: int, call: Call) -> int | None:
        path, flags = self._path(call, index, at=index > 0), call.integer(index + 1)
        if flags & os.O_TRUNC and flags & os.O_ACCMODE not in (os.O_WRONLY, os.O_RDWR):
            raise OSError(errno.EPERM, "")  # before Linux 6.2, Landlock lets that truncate
        if shared := self._shared(path):
            self.warden.wrote = True
            return call.lend(os.open(shared, flags & SHARING, 0o600), flags)
        if path in self.accounts and not flags & WRITING:
            with tempfile.TemporaryFile(buffering=0) as file:
                os.pwrite(file.fileno(), self.accounts[path].encode(), 0)
                return call.lend(os.open(f"/proc/self/fd/{file.fileno()}", os.O_RDONLY), flags)
        if (entry := PROCESS.fullmatch(path)) and not flags & WRITING:
            pid = call.process() if entry[1] == "self" else int(entry[1][:9])
            if os.getpgid(pid) == self.warden.child.pid:
                return call.lend(os.open(f"/proc/{pid}/{entry[2]}", os.O_RDONLY), flags)
        if not flags & os.O_PATH and not path.startswith(OWN_DESCRIPTORS):
            self._foresee(path, writing=bool(flags & WRITING), listing=bool(flags & os.O_DIRECTORY))
        return None

    def _look_for(self, index: int, call: Call) -> None:
        """Landlock allows this anywhere, but the room lacks what lies round the course."""
        path = self._path(call, index, at=index > 0)
        if path.startswith(self.own) and not os.path.exists(path):
            self._foresee(path)

    def _make(self, index: int, call: Call, at: bool = True) -> None:
        if not os.path.lexists(path := self._path(call, index, at and index > 0)):
            self._foresee(path, writing=True)

    def _remove(self, index: int, call: Call) -> int | None:
        path = self._path(call, index, at=index > 0)
        if shared := self._shared(path):
            os.unlink(shared)
            return 0
        self._foresee_change(path)
        return None

    def _rename(self, old: int, new: int, call: Call) -> None:
        self._foresee_change(self._path(call, old, at=old > 0))
        self._foresee(self._path(call, new, at=old > 0), writing=True)

    def _link(self, old: int, new: int, call: Call) -> int | None:
        paths = [self._path(call, index, at=old > 0) for index in (old, new)]
        if all(shared := [self._shared(path) for path in paths]):  # how a semaphore is made
            os.link(*shared)
            return 0
        for path in paths:
            self._foresee(path, writing=True)
        return None

    def _chmod(self, path: str, mode: int) -> int:
        # A folder stays open to its owner, or it could not be measured.
        return self._change(
            path, lambda p: os.chmod(p, mode & 0o777 | stat.S_IRWXU * os.path.isdir(p))
        )

    def _set_times(self, call: Call) -> int:
        by_name, times = call.arguments[1], call.memory(2, 32) if call.arguments[2] else None
        path = call.path(1, at=True) if by_name else f"/proc/{call.thread}/fd/{call.integer(0)}"
        return self._change(path, partial(linux.set_times, times=times))

    def _change(self, path: str, change: Callable[[str], None]) -> int:
        with _pinned(path) as pinned:
            if self._is_own(real := os.readlink(pinned)):
                change(pinned)
            else:
                self.warden.note(Denial(f"tried to change {real}, outside its folder"))
        return 0

    def _connect(self, call: Call) -> int:
        address = call.memory(1, min(call.arguments[2], MAX_SOCKET_ADDRESS))
        if name := address[2:].partition(b"\0")[0]:
            with _pinned(call.absolute(os.fsdecode(name))) as pinned, call.socket() as client:
                if self._is_own(os.readlink(pinned)):
                    client.connect(pinned)
                    return 0
        self.warden.note(Denial("tried to connect to another program"))
        raise OSError(errno.EPERM, "")

    def _shared(self, path: str) -> str:
        """Where we keep what the child takes to be in /dev/shm. It cannot put links there."""
        return f"{self.room.shared}/{name[1]}" if (name := SHARED_MEMORY.fullmatch(path)) else ""

    def _is_own(self, real: str) -> bool:
        return f"{real}/".startswith(self.own)

    def _foresee_change(self, path: str) -> None:
        if os.path.lexists(path):  # a link is its folder's, wherever it leads
            self._foresee(f"{os.path.dirname(path.rstrip('/'))}/", writing=True)

    def _foresee(self, path: str, writing: bool = False, listing: bool = False) -> None:
        """Note a refusal if Landlock will make one, or if the file is there only outside."""
        real, exists = _resolved(path) if path else ("", False)
        if self._is_own(real):
            self.warden.wrote |= writing
            if writing or (exists and not listing) or not (real := self.room.hides(real)):
                return
        elif real == os.devnull or real in self.searched or ROUTINE.fullmatch(real):
            return
        elif writing:
            if exists or os.path.isdir(os.path.dirname(real)):
                self.warden.note(Denial(f"tried to write to {real}, outside its folder"))
            return
        elif not exists or f"{real}/".startswith(self.readable):
            return
        self.warden.note(Denial(f"tried to read {real}, outside its folder", "readable", real))


@contextmanager
def _pinned(path: str) -> Iterator[str]:
    """A name for the file that keeps its meaning, whatever is renamed meanwhile."""
    descriptor = os.open(path, os.O_PATH)
    try:
        yield f"/proc/self/fd/{descriptor}"
    finally:
        os.close(descriptor)


def _resolved(path: str) -> tuple[str, bool]:
    """Where a path leads, and whether anything is there."""
    with suppress(OSError), _pinned(path) as pinned:
        return os.readlink(pinned), True
    with suppress(OSError, RecursionError):
        return os.path.realpath(path), False
    return path, False
