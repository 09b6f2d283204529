"""The system calls that a confined child may make on Linux. Any other fails.

Landlock decides which files can be opened. This closes what Landlock leaves open, or closes only
on the newest kernels: sockets, signals, file metadata, and the number of processes.
"""

import errno
import fcntl
import os
import socket
import tempfile
import termios

import pyseccomp as seccomp

ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close close_range
    creat dup dup2 dup3 pipe pipe2 sendfile copy_file_range ftruncate fsync fdatasync fadvise64
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 getdents getdents64
    readlink readlinkat getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat rename
    renameat renameat2 link linkat symlink symlinkat
    brk mmap munmap mremap mprotect madvise msync mincore mbind get_mempolicy membarrier
    execve exit exit_group wait4 waitid arch_prctl set_tid_address set_robust_list rseq futex
    getpid getppid gettid getpgrp getpgid getsid getuid geteuid getgid getegid getgroups getresuid
    getresgid getrlimit getrusage getpriority getrandom getcpu uname sysinfo times
    sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_max
    sched_get_priority_min
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait sigaltstack
    restart_syscall pause alarm getitimer setitimer nanosleep clock_nanosleep clock_gettime
    clock_getres gettimeofday time timer_create timer_settime timer_gettime timer_delete
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom sendmsg recvmsg shutdown getsockname getpeername getsockopt
"""
# These report success and do nothing: honest code such as shutil.copy makes them in passing, and
# a filter cannot tell whose file or process they are aimed at.
IGNORED = """
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes utimensat futimesat flock
    listxattr llistxattr flistxattr setsid setpgid setpriority sched_setaffinity
"""
DENIED = "socket connect bind listen ptrace truncate setxattr lsetxattr fsetxattr"
STARTING = "clone fork vfork"  # clone3 is left out, and the C library then uses clone
SIGNALLING = "kill tkill tgkill"
SOCKET_TYPE_MASK = 0xF


def numbers(names: str) -> list[int]:
    """The numbers of those of the named calls that this processor has."""
    found = (seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) for name in names.split())
    return [number for number in found if number >= 0]


def compile_filter() -> bytes:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    for action, names in [
        (seccomp.ALLOW, ALLOWED),
        (seccomp.ERRNO(0), IGNORED),
        (seccomp.ERRNO(errno.EPERM), DENIED),
        (seccomp.NOTIFY, f"{STARTING} {SIGNALLING}"),
    ]:
        for number in numbers(names):
            rules.add_rule(action, number)

    def allow(name: str, argument: int, values: list[int], mask: int = 0xFFFFFFFF) -> None:
        for number in numbers(name):
            for value in values:
                rules.add_rule(
                    seccomp.ALLOW, number, seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)
                )

    # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    modes = [os.O_RDONLY, os.O_WRONLY, os.O_RDWR, os.O_WRONLY | os.O_TRUNC, os.O_RDWR | os.O_TRUNC]
    allow("open", 1, modes, os.O_ACCMODE | os.O_TRUNC)
    allow("openat", 2, modes, os.O_ACCMODE | os.O_TRUNC)
    # asyncio needs a connected pair. A datagram pair could also write to other sockets.
    allow("socketpair", 1, [socket.SOCK_STREAM], SOCKET_TYPE_MASK)
    allow("prlimit64", 0, [0])  # its own limits only
    flags = [fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL]
    locks = [fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW]
    allow("fcntl", 1, [fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, *flags, *locks])
    allow("ioctl", 1, [termios.TCGETS, termios.FIONBIO, termios.FIONREAD, termios.FIOCLEX])
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
