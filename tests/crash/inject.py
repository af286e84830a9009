"""Runs a command under a seccomp filter that asks this process about each change to a file.

The kernel does the asking, so calls from inside glibc, SQLite and git are seen like any other.
Only descendants of this process carry the filter, and only they are ever signalled.
"""
import collections
import ctypes
import errno
import fcntl
import os
import select
import signal
import socket
import struct
import time

# Each call's kind, and its arguments that name the file: a descriptor, a path, or both.
CALLS = {
    "write": ("write", 0, None), "pwrite64": ("write", 0, None), "writev": ("write", 0, None),
    "pwritev": ("write", 0, None), "fallocate": ("write", 0, None), "sendfile": ("write", 0, None),
    "copy_file_range": ("write", 2, None), "ftruncate": ("truncate", 0, None),
    "fsync": ("sync", 0, None), "fdatasync": ("sync", 0, None), "syncfs": ("sync", 0, None),
    "sync_file_range": ("sync", 0, None),
    "open": ("create", None, 0), "openat": ("create", 0, 1), "creat": ("create", None, 0),
    "mknodat": ("create", 0, 1), "mkdir": ("mkdir", None, 0), "mkdirat": ("mkdir", 0, 1),
    "rename": ("rename", None, 1), "renameat": ("rename", 2, 3), "renameat2": ("rename", 2, 3),
    "link": ("link", None, 1), "linkat": ("link", 2, 3),
    "symlink": ("link", None, 1), "symlinkat": ("link", 1, 2),
    "unlink": ("unlink", None, 0), "unlinkat": ("unlink", 0, 1), "rmdir": ("unlink", None, 0),
}
OPEN_FLAGS_ARGUMENT = {"open": 1, "openat": 2}
NEED_NO_SPACE = ("unlink", "truncate")

KILL_DACLI, KILL_CHILD, KILL_ALL = "kill dacli", "kill its child", "kill all"
FULL_ONCE, STAYS_FULL = "full once", "stays full"

ALLOW, NOTIFY, MASKED_EQUAL, CONTINUE = 0x7FFF0000, 0x7FC00000, 7, 1
RECEIVE, SEND = 0xC0502100, 0xC0182101
PR_SET_CHILD_SUBREAPER, AT_FDCWD = 36, -100
PATIENCE_S = 90

Call = collections.namedtuple("Call", "program kind path in_child")
Ending = collections.namedtuple("Ending", "code output hung")

seccomp = ctypes.CDLL("libseccomp.so.2")
seccomp.seccomp_init.restype = ctypes.c_void_p
NUMBERS = {name: seccomp.seccomp_syscall_resolve_name(name.encode()) for name in CALLS}
NAMES = {number: name for name, number in NUMBERS.items() if number >= 0}


def build_filter():
    context = ctypes.c_void_p(seccomp.seccomp_init(ALLOW))
    for number, name in NAMES.items():
        tests = [b""]
        if name in OPEN_FLAGS_ARGUMENT:
            tests = [struct.pack("IIQQ", OPEN_FLAGS_ARGUMENT[name], MASKED_EQUAL, flag, flag)
                     for flag in (os.O_CREAT, os.O_TMPFILE)]
        for test in tests:
            assert seccomp.seccomp_rule_add_array(context, NOTIFY, number, bool(test), test) == 0
    return context


FILTER = build_filter()


def start(argv, cwd, env, output):
    """Returns the process's id, and the descriptor on which its calls arrive."""
    assert ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0
    ours, theirs = socket.socketpair()
    with ours, theirs:
        pid = os.fork()
        if pid == 0:
            try:
                os.setsid()
                os.chdir(cwd)
                os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
                os.dup2(output, 1)
                os.dup2(output, 2)
                assert seccomp.seccomp_load(FILTER) == 0
                socket.send_fds(theirs, [b"."], [seccomp.seccomp_notify_fd(FILTER)])
                os.execvpe(argv[0], argv, env)
            finally:
                os._exit(127)
        theirs.close()
        return pid, socket.recv_fds(ours, 1, 1)[1][0]


def read_proc(pid, name):
    with open(f"/proc/{pid}/{name}") as file:
        return file.read()


def path_of(pid, descriptor, address):
    path = ""
    if address is not None:
        with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
            path = os.fsdecode(os.pread(memory.fileno(), 1024, address).partition(b"\0")[0])
    if not path.startswith("/"):
        base = "cwd" if descriptor == AT_FDCWD else f"fd/{descriptor}"
        path = os.path.join(os.readlink(f"/proc/{pid}/{base}"), path)
    return os.path.normpath(path)


def describe(pid, number, args, leader):
    kind, descriptor, path = CALLS[NAMES[number]]
    descriptor = AT_FDCWD if descriptor is None else ctypes.c_int(args[descriptor]).value
    try:
        return Call(read_proc(pid, "comm").strip(), kind,
                    path_of(pid, descriptor, None if path is None else args[path]), pid != leader)
    except OSError:  # it has died, or is the sandbox's init, which hides and writes no file
        return None


def descendants(pid):
    try:
        children = [int(child) for child in read_proc(pid, f"task/{pid}/children").split()]
    except OSError:
        return []
    return children + [below for child in children for below in descendants(child)]


def kill(pids):
    for pid in pids:
        try:
            os.kill(pid, signal.SIGKILL)
        except ProcessLookupError:
            pass


class Injector:
    """`choose` sees each Call, and returns a fault or None."""

    def __init__(self, choose, disk):
        self.choose, self.disk, self.fault = choose, disk, None

    def error_for(self, pid, call, leader):
        if self.fault == KILL_ALL:  # one that was being forked at the time
            kill([pid])
        if not call or not call.path.startswith(self.disk):
            return 0
        fault = self.choose(call)
        self.fault = fault or self.fault
        if fault == KILL_ALL:
            kill(descendants(os.getpid()))
        elif fault in (KILL_DACLI, KILL_CHILD):
            kill([leader if fault == KILL_DACLI else pid])
        elif fault or (self.fault == STAYS_FULL and self.needs_space(call)):
            return errno.ENOSPC
        return 0

    @staticmethod
    def needs_space(call):
        return call.kind not in NEED_NO_SPACE and not (
            call.kind in ("create", "mkdir") and os.path.lexists(call.path))

    def answer(self, listener, leader):
        request = bytearray(80)
        try:
            fcntl.ioctl(listener, RECEIVE, request)
            ticket, pid, _, number, _, _, *args = struct.unpack("QIIiIQ6Q", request)
            error = self.error_for(pid, describe(pid, number, args, leader), leader)
            fcntl.ioctl(listener, SEND,
                        struct.pack("QqiI", ticket, 0, -error, 0 if error else CONTINUE))
        except FileNotFoundError:  # the caller has died
            pass

    def run(self, argv, cwd, env):
        """Returns once every process of the command has ended, or has had to be ended."""
        with open(os.memfd_create("output"), "rb") as output:
            leader, listener = start(argv, cwd, env, output.fileno())
            poll = select.poll()
            poll.register(listener, select.POLLIN)
            deadline, code, hung = time.monotonic() + PATIENCE_S, None, False
            while True:
                events = sum(event for _, event in poll.poll(20))
                if events & select.POLLIN:
                    self.answer(listener, leader)
                    continue
                try:
                    pid, status = os.waitpid(-1, 0 if events else os.WNOHANG)
                except ChildProcessError:
                    break
                if pid == leader:
                    code = os.waitstatus_to_exitcode(status)
                hung = hung or time.monotonic() > deadline
                # A process that was being forked escapes one round, and may never make a call.
                if hung or self.fault == KILL_ALL:
                    kill(descendants(os.getpid()))
            os.close(listener)
            output.seek(0)
            return Ending(code, output.read().decode(errors="replace"), hung)
