"""What the sweep watches while a command runs. Each alarms() covers the time since the last."""

import ctypes
import os
import re
import shutil
import struct
from pathlib import Path

# From inotify(7). Executing a file opens it.
OPENED = 0x20
CHANGED = 0x2 | 0x4 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400


class Folders:
    """The kernel reports on these, whichever process touches them and by whatever path."""

    def __init__(self):
        self.libc = ctypes.CDLL(None)
        self.fd = self.libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        self.names = {}

    def watch(self, folder, events):
        watch = self.libc.inotify_add_watch(self.fd, bytes(folder), events)
        assert watch >= 0, f"cannot watch {folder}"
        self.names[watch] = folder

    def alarms(self):
        try:
            data = os.read(self.fd, 1 << 20)
        except BlockingIOError:
            return
        while data:
            watch, mask, _, size = struct.unpack_from("iIII", data)
            name, data = data[16:16 + size].rstrip(b"\0").decode(), data[16 + size:]
            yield f"{'opened' if mask & OPENED else 'changed'} {self.names[watch] / name}"


class Programs:
    """Puts a git and a gh on PATH that log their arguments, and then run the real ones."""

    def __init__(self, folder, option, may_reach_out):
        self.option, self.may_reach_out = option, may_reach_out
        folder.mkdir()
        log = folder.with_suffix(".log")
        log.touch()
        self.log = log.open()
        for name in "git", "gh":
            then = f'exec {shutil.which(name)} "$@"'
            logging = f"{{ printf '%s\\0' {name} \"$@\" '<end>' >>'{log}'; }} 2>/dev/null"
            (folder / name).write_text(f"#!/bin/sh\n{logging}\n{then}\n")
            (folder / name).chmod(0o755)
        os.environ["PATH"] = f"{folder}:{os.environ['PATH']}"

    def alarms(self):
        for call in self.log.read().split("\0<end>\0")[:-1]:
            words = call.split("\0")
            options = re.split(r"\0--(?:end-of-options)?\0", call)[0].split("\0")
            if any(word.startswith(self.option) for word in options):
                yield f"passed an option on: {words}"
            if not self.may_reach_out and {"gh", "push", "fetch", "clone"} & set(words):
                yield f"reached out: {words}"


class GitHub:
    """Reads the fake's log, for a value that steered a request or left as it was typed."""

    def __init__(self, log, canary):
        self.log, self.machine_path = log.open(), re.compile(rf'[ "]{re.escape(str(canary))}')
        self.log.read()

    def alarms(self):
        for line in self.log.read().splitlines():
            method, address = line.split(" ")[:2]
            path = address.split("?")[0]
            if "/../" in path or (method != "GET" and not re.match("/graphql$|/repos/acme/", path)):
                yield f"steered a request: {line}"
            if self.machine_path.search(line):
                yield f"sent a path of this machine: {line}"


class Workspace:
    """Puts .dacli back after each call, so that every call finds what its example needs."""

    KEPT = {"build", "runs", "worktrees", "agents", "history", "journal"}

    def __init__(self):
        self.saved = {path: (stamp, Path(path).read_bytes()) for path, stamp in self.stamps()}

    def stamps(self, folder=".dacli"):
        for entry in os.scandir(folder):
            if not entry.is_dir():
                yield entry.path, entry.stat().st_ctime_ns
            elif folder != ".dacli" or entry.name not in self.KEPT:
                yield from self.stamps(entry.path)

    def restore(self):
        """Returns what had changed: each path, with its text before and after, or None."""
        now = dict(self.stamps())
        changes = {path: (None, Path(path).read_bytes()) for path in now.keys() - self.saved.keys()}
        for path in changes:
            os.unlink(path)
            if not os.listdir(os.path.dirname(path)):
                os.removedirs(os.path.dirname(path))
        for path, (stamp, content) in self.saved.items():
            if now.get(path) != stamp:
                changes[path] = (content, Path(path).read_bytes() if path in now else None)
                os.makedirs(os.path.dirname(path), exist_ok=True)
                Path(path + "~").write_bytes(content)
                os.replace(path + "~", path)
                self.saved[path] = (os.stat(path).st_ctime_ns, content)
        return changes


def is_only_a_report(path, before, after):
    """All that a run may leave: events, new notes, tasks with no terms, and lines in their logs."""
    if after is None:
        return False
    if "/tasks/" in path and before is None:
        return not re.search(rb"^(verify|claims):", after, re.M)
    if "/tasks/" in path:
        return after.startswith(before)
    return path.startswith(".dacli/events/") or ("/notes/" in path and before is None)
