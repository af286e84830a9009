"""Workspaces that stretch one dimension each. All grow in proportion to their number of tasks."""

import json
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from synthetic import Synthetic
from timing import DACLI, new_repository, run, with_agent


def ordinary(space: Synthetic, tasks: int) -> None:
    space.history(tasks)


def many_projects(space: Synthetic, tasks: int) -> None:
    space.history(25)
    for number in range(1, tasks // 25):
        space.start_project(f"p{number}")
        space.history(25)


def all_open(space: Synthetic, tasks: int) -> None:
    space.history(tasks, done_share=0)


def only_tasks(space: Synthetic, tasks: int) -> None:
    """A new backlog. With few other files, S is little more than one stat of each task."""
    space.history(1)
    for _ in range(tasks - 1):
        space.task(done=False)


def one_chain(space: Synthetic, tasks: int) -> None:
    space.history(tasks, done_share=0, chained=True)


def many_runs(space: Synthetic, tasks: int) -> None:
    """Two for each task, copied from a real one."""
    space.history(tasks)
    model = real_run(space.dacli.parent)
    files = {file.name: file.read_text() for file in model.iterdir()}
    its_task = files["proc.txt"].split("task: ")[1].split()[0]
    for task in space.task_ids * 2:
        copy = model.with_name(space.ulid())
        copy.mkdir()
        for name, text in files.items():
            (copy / name).write_text(text.replace(model.name, copy.name).replace(its_task, task))


def long_history(space: Synthetic, tasks: int) -> None:
    """Ten commits for each task, by agents."""
    space.history(tasks)
    real_run(space.dacli.parent)
    stream = ["reset refs/heads/main\nfrom refs/heads/main^0\n"]
    start = int(time.time()) - tasks * 10
    for number in range(tasks * 10):
        message = f"Change\n\nDacli-Agent: a-{number % 500}\nDacli-Task: {number // 10 + 1:03}-x\n"
        stream.append(
            "commit refs/heads/main\n"
            f"committer b <b@example.invalid> {start + number} +0000\n"
            f"data {len(message)}\n{message}"
            f"M 644 inline dir1/file{10 + number % 10}.txt\ndata <<END\n{number}\nEND\n"
        )
    subprocess.run(["git", "-C", space.dacli.parent, "fast-import", "--quiet"],
                   input="".join(stream), text=True, check=True)
    run(space.dacli.parent, "git", "reset", "-q", "--hard")


def large_files(space: Synthetic, tasks: int) -> None:
    """One task and one note with 200 bytes for each task, and a transcript with 10 KB."""
    space.history(tasks - 1)
    text = "\n".join(space.prose(30) for _ in range(tasks))
    space.note("finding", space.task(done=False, context=text), remark=text)
    message = {"content": [{"type": "text", "text": "x" * 930}]}
    line = json.dumps({"type": "assistant", "message": message})
    (real_run(space.dacli.parent) / "transcript.log").write_text(f"{line}\n" * tasks * 10)


def real_run(top: Path) -> Path:
    """Gives the workspace a repository, an agent and the record of one run, unless it has them."""
    runs = top / ".dacli" / "runs"
    if not runs.exists():
        (top / ".git" / "info" / "exclude").write_text(".dacli\n")
        with_agent(new_repository(top, 100))
        run(top, DACLI, "role", "add", "builder", "--grant", "rw", "--kind", "implementer")
        run(top, DACLI, "work", "A real run", "--project", "core", "--verify", "true")
    return max(runs.glob("0*"))


def build(shape: str, top: Path, tasks: int) -> None:
    SHAPES[shape](Synthetic(top), tasks)
    real_run(top)


SHAPES: dict[str, Callable[[Synthetic, int], None]] = {
    shape.__name__: shape
    for shape in (ordinary, many_projects, all_open, only_tasks, one_chain, many_runs,
                  long_history, large_files)
}
