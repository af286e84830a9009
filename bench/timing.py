"""What the benchmarks share: timing whole processes, and judging ratios."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
DACLI = os.environ.get("DACLI", str(PROJECT / "build" / "dacli"))


def isolate(home: Path) -> None:
    """Keeps the user's git settings, identity and agent CLIs out of the measurement."""
    os.environ.clear()
    os.environ.update(HOME=str(home), PATH="/usr/bin:/bin", GIT_CONFIG_NOSYSTEM="1")
    (home / ".gitconfig").write_text("[user]\nname = bench\nemail = bench@example.invalid\n")


def run(cwd: Path, *command: str) -> None:
    done = subprocess.run(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    if done.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr.decode()}")


def median_ms(actions: Sequence[Callable[[int], None]], rounds: int) -> list[float]:
    """Takes the actions in turn, so that a busy moment slows all of them alike."""
    samples: list[list[float]] = [[] for _ in actions]
    for round_number in range(rounds):
        for action, times in zip(actions, samples):
            start = time.perf_counter()
            action(round_number)
            times.append((time.perf_counter() - start) * 1000)
    return [statistics.median(times) for times in samples]


def report(name: str, ms: float, unit_ms: float, target: float | None = None) -> bool:
    met = target is None or ms / unit_ms <= target
    verdict = "" if target is None else f"  target {target:<5g} {'met' if met else 'MISSED'}"
    print(f"{name:<30}{ms:8.2f} ms {unit_ms:8.2f} ms  ratio {ms / unit_ms:6.3f}{verdict}")
    return met
