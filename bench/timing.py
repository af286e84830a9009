"""What the benchmarks share: timing whole processes, and judging ratios."""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parent.parent
DACLI = os.environ.get("DACLI", str(PROJECT / "build" / "dacli"))
DISCARD = os.open(os.devnull, os.O_WRONLY)
ERRORS = os.memfd_create("errors")


def isolate(home: Path) -> None:
    """Keeps the user's git settings, identity and agent CLIs out of the measurement."""
    os.environ.clear()
    os.environ.update(HOME=str(home), PATH="/usr/bin:/bin", GIT_CONFIG_NOSYSTEM="1")
    (home / ".gitconfig").write_text("[user]\nname = bench\nemail = bench@example.invalid\n")


def run(cwd: Path, *command: str, check: bool = True) -> int:
    """Spawns directly: the subprocess module's own cost would blur a command of 2 ms."""
    os.chdir(cwd)
    os.ftruncate(ERRORS, 0)
    outputs = [(os.POSIX_SPAWN_DUP2, DISCARD, 1), (os.POSIX_SPAWN_DUP2, ERRORS, 2)]
    child = os.posix_spawnp(command[0], command, os.environ, file_actions=outputs)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if code and check:
        said = os.pread(ERRORS, 1 << 20, 0).decode().lstrip("\0")
        raise SystemExit(f"{' '.join(command)} failed:\n{said}")
    return code


def ask(top: Path, *words: str) -> Any:
    return json.loads(subprocess.check_output([DACLI, *words, "--json"], cwd=top, stderr=DISCARD))


def median_ms(actions: Sequence[Callable[[int], object]], rounds: int) -> list[float]:
    """Takes the actions in turn, so that a busy moment slows all of them alike."""
    samples: list[list[float]] = [[] for _ in actions]
    for round_number in range(rounds):
        for action, times in zip(actions, samples):
            start = time.perf_counter()
            action(round_number)
            times.append((time.perf_counter() - start) * 1000)
    return [statistics.median(times) for times in samples]


def peak_mb(top: Path, *command: str, fails: bool = False) -> float:
    """Through GNU time, because a child of this interpreter would be charged for its memory."""
    timed = ["/usr/bin/time", "-f", "%M", *command]
    done = subprocess.run(timed, cwd=top, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    if bool(done.returncode) != fails:
        called = " ".join(command[1:])
        raise SystemExit(f"{called} exited {done.returncode}: {done.stderr.decode()}")
    return int(done.stderr.split()[-1]) / 1024


def report(name: str, ms: float, unit_ms: float, target: float | None = None) -> bool:
    met = target is None or ms / unit_ms <= target
    verdict = "" if target is None else f"  target {target:<5g} {'met' if met else 'MISSED'}"
    print(f"{name:<30}{ms:8.2f} ms {unit_ms:8.2f} ms  ratio {ms / unit_ms:6.3f}{verdict}")
    return met


def new_repository(path: Path, files: int) -> Path:
    for number in range(files):
        file = path / f"dir{number // 10}" / f"file{number}.txt"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("".join(f"line {line} of file {number}\n" for line in range(50)))
    run(path, "git", "init", "-q", "-b", "main")
    run(path, "git", "add", "-A")
    run(path, "git", "-c", "gc.auto=0", "commit", "-qm", "Start")
    return path


def with_agent(repository: Path) -> Path:
    """Adds an agent that changes one file at once, and a workspace if there is none."""
    agent = repository.with_name("agent.sh")
    agent.write_text('#!/bin/sh\necho "$DACLI_RUN" >dir0/file0.txt\n')
    agent.chmod(0o755)
    if not (repository / ".dacli").exists():
        run(repository, DACLI, "init", "--gitignore-workspace=false")
    run(repository, DACLI, "runtime", "add", "instant", "--binary", str(agent))
    return repository
