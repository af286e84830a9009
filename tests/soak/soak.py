"""Drains a backlog of unruly agents while killing dacli at random, and prints TAP."""

import argparse
import collections
import json
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

KINDS = {"good": 60, "failing": 12, "conflicting": 12, "hanging": 4, "killed": 8, "hopeless": 4}
CHECK = "! ls bad-* && ! grep -q '^[<=>]' list-*"
WORK = ["dacli", "work", "--width", "8", "--timeout", "3"]


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def tasks_by_number():
    return {t["seq"]: t for t in json.loads(output("dacli", "task", "list", "--json"))}


def prepare(top, chance, count):
    """Returns each task's kind, by number, and the numbers that can never land."""
    (top / "shared").mkdir()
    (top / "repo").mkdir()
    os.environ["SHARED"] = str(top / "shared")
    agent = Path(__file__).resolve().with_name("agent.sh")
    os.chdir(top / "repo")
    for number in range(5):
        Path(f"list-{number}").write_text("0\n")
    for command in (
        "git config --global user.name Operator",
        "git config --global user.email operator@example.com",
        "git init -q -b main",
        "dacli init",
        "git add -A",
        "git commit -qm Start",
        "dacli config sandbox_env SHARED",
    ):
        output(*command.split())
    output("dacli", "config", "sandbox_write", os.environ["SHARED"])
    output("dacli", "project", "add", "Soak", "--verify", CHECK)
    output("dacli", "runtime", "add", "unruly", "--binary", str(agent))

    kinds, doomed = {}, set()
    for number in range(1, count + 1):
        (kinds[number],) = chance.choices(list(KINDS), KINDS.values())
        after = [chance.randrange(1, number)] if number > 1 and chance.random() < 0.3 else []
        if kinds[number] == "hopeless" or doomed.intersection(after):
            doomed.add(number)
        flags = [f"--depends-on={other}" for other in after]
        output("dacli", "task", "add", f"{kinds[number]} {number}", "--force", *flags)
    return kinds, doomed


def children_of(pid):
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def work_and_kill(chance, log):
    """Nothing is reaped before it is signalled, so each pid is still the same process."""
    work = subprocess.Popen(WORK, stdout=log, stderr=log, start_new_session=True)
    time.sleep(chance.uniform(0.05, 1.5))
    blow = chance.choice(["process", "group", "lane", "interrupt"])
    if blow == "lane":
        os.kill(work.pid, signal.SIGSTOP)
        for lane in children_of(work.pid)[:1]:
            os.kill(lane, signal.SIGKILL)
        os.kill(work.pid, signal.SIGCONT)
        time.sleep(0.2)
    send = os.killpg if blow == "group" else os.kill
    send(work.pid, signal.SIGKILL if blow in ("process", "group") else signal.SIGTERM)
    work.wait(timeout=60)


def drain(doomed, log):
    """A conflict on every turn parks a task, which a person then names to go on."""
    for _ in range(5):
        subprocess.run(WORK, stdout=log, stderr=log, timeout=600)
        left = {n: t for n, t in tasks_by_number().items() if t["status"] != "done"}
        parked = [str(n) for n, t in left.items() if t["status"] == "blocked" and n not in doomed]
        if left.keys() <= doomed:
            return
        if parked:
            subprocess.run([*WORK, "--task", ",".join(parked)], stdout=log, stderr=log, timeout=600)


def red_commits():
    def is_red(commit):
        markers = ["git", "grep", "-q", "^[<=>]", commit, "--", "list-*"]
        names = output("git", "ls-tree", "--name-only", commit).split()
        return any(n.startswith("bad-") for n in names) or not subprocess.run(markers).returncode

    return [c for c in output("git", "reflog", "--format=%H", "main").split() if is_red(c)]


def strays():
    mark = f"SHARED={os.environ['SHARED']}\0".encode()
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if mark in (process / "environ").read_bytes():
                found.append((process / "cmdline").read_text())
        except OSError:
            pass
    return found


def judge(kinds, doomed):
    """Yields each promise with whatever breaks it."""
    tasks = tasks_by_number()
    done = {n for n, t in tasks.items() if t["status"] == "done"}
    messages = output("git", "log", "--format=%B", "main")
    trailers = re.findall(r"^Dacli-Task: (\d+)", messages, re.MULTILINE)
    landings = collections.Counter(int(number) for number in trailers)
    listed = {int(n) for file in Path().glob("list-*") for n in file.read_text().split()}

    yield "every commit that trunk was moved to is green", red_commits()
    yield "every closed task is on trunk once, and no other is", [
        n for n in tasks if landings[n] != (n in done)
    ]
    yield "every task that could land has", sorted(done ^ (tasks.keys() - doomed))
    yield "no conflict lost a line", [
        n for n in done if kinds[n] == "conflicting" and n not in listed
    ]
    yield "no task is left active", [n for n, t in tasks.items() if t["status"] == "active"]
    yield "the operator's checkout is clean", output("git", "status", "--porcelain")
    yield "git has no stale lock", list(Path(".git").rglob("*.lock"))
    yield "no process is left", strays()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tasks", type=int, default=200)
    parser.add_argument("--kills", type=int, default=16)
    parser.add_argument("--log", default=os.devnull, help="a file for what dacli prints")
    options = parser.parse_args()
    chance = random.Random(options.seed)

    with tempfile.TemporaryDirectory() as top, open(options.log, "a") as log:
        kinds, doomed = prepare(Path(top), chance, options.tasks)
        for _ in range(options.kills):
            work_and_kill(chance, log)
        drain(doomed, log)
        verdicts = list(judge(kinds, doomed))
    for promise, faults in verdicts:
        print(f"not ok - {promise}\n# {faults}" if faults else f"ok - {promise}")
    return any(faults for _, faults in verdicts)


if __name__ == "__main__":
    sys.exit(main())
