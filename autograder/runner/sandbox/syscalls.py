"""The system calls that a confined child may make on Linux. The `gate` decides on any other.

Landlock decides which files can be opened. This closes what Landlock leaves open, or closes only
on the newest kernels: sockets, signals, file metadata, and the number of processes.
"""

import errno
import fcntl
import socket
import tempfile
import termios
from functools import cache

import pyseccomp as seccomp

ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close close_range
    dup dup2 dup3 pipe pipe2 sendfile copy_file_range ftruncate fsync fdatasync fadvise64 flock
    lstat fstat statfs fstatfs getdents getdents64
    readlink readlinkat getcwd chdir fchdir umask
    brk mmap munmap mremap mprotect madvise msync mincore mbind get_mempolicy membarrier
    exit exit_group wait4 waitid arch_prctl set_tid_address set_robust_list rseq futex
    getpid getppid gettid getpgrp getpgid getsid getuid geteuid getgid getegid getgroups getresuid
    getresgid getrlimit getrusage getpriority getrandom getcpu uname sysinfo times
    sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_max
    sched_get_priority_min
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait sigaltstack
    restart_syscall pause alarm getitimer setitimer nanosleep clock_nanosleep clock_gettime
    clock_getres gettimeofday time timer_create timer_settime timer_gettime timer_delete
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom sendmsg recvmsg shutdown getsockname getpeername getsockopt setsockopt
    bind accept accept4
"""
# These report success and do nothing: a filter cannot tell whose file or process they are aimed at.
IGNORED = """
    chown fchown lchown fchownat listxattr llistxattr flistxattr setsid setpgid setpriority
    sched_setaffinity
"""
# Libraries try these, and take another way when they are missing.
OPTIONAL = """
    clone3 openat2 fchmodat2 pidfd_open io_uring_setup epoll_pwait2 prctl splice
    set_mempolicy capget
"""
UNSUPPORTED = "fallocate getxattr lgetxattr fgetxattr"  # as on some file systems
WHOLE, SOCKET_TYPE_MASK, AT_EMPTY_PATH = 0xFFFFFFFF, 0xF, 0x1000


def numbers(names: str) -> list[int]:
    """The numbers of those of the named calls that this processor has."""
    found = (seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) for name in names.split())
    return [number for number in found if number >= 0]


@cache
def name(number: int) -> str:
    try:
        return str(seccomp.resolve_syscall(seccomp.Arch.NATIVE, number).decode())
    except OSError, ValueError:
        return str(number)


def compile_filter() -> bytes:
    rules = seccomp.SyscallFilter(seccomp.NOTIFY)
    for action, names in [
        (seccomp.ALLOW, ALLOWED),
        (seccomp.ERRNO(0), IGNORED),
        (seccomp.ERRNO(errno.ENOSYS), OPTIONAL),
        (seccomp.ERRNO(errno.EOPNOTSUPP), UNSUPPORTED),
    ]:
        for number in numbers(names):
            rules.add_rule(action, number)

    def allow(name: str, *wanted: tuple[int, int, int]) -> None:
        """Each of `wanted` is an argument's index, a mask, and the value under the mask."""
        for number in numbers(name):
            tests = (seccomp.Arg(index, seccomp.MASKED_EQ, *test) for index, *test in wanted)
            rules.add_rule(seccomp.ALLOW, number, *tests)

    # For asyncio and multiprocessing. A datagram socket could write to others without connecting.
    for call in ("socket", "socketpair"):
        allow(call, (0, WHOLE, socket.AF_UNIX), (1, SOCKET_TYPE_MASK, socket.SOCK_STREAM))
    allow("newfstatat", (3, AT_EMPTY_PATH, AT_EMPTY_PATH))  # how the C library does fstat
    allow("prlimit64", (0, WHOLE, 0))  # its own limits only
    flags = [fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL]
    locks = [fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW]
    for command in [fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, *flags, *locks]:
        allow("fcntl", (1, WHOLE, command))
    for request in (termios.FIONBIO, termios.FIONREAD, termios.FIOCLEX, termios.FIONCLEX):
        allow("ioctl", (1, WHOLE, request))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
