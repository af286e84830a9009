"""What the calls of calls.py need in a workspace, whatever its shape."""

import re
import shlex
from pathlib import Path

from timing import DACLI, run

AGENTS = {
    "waiter": 'echo "$DACLI_BROKER"; exec sleep 36000',
    "meddler": 'mkdir -p .github/workflows; echo "$DACLI_RUN" >.github/workflows/meddled',
    "skeptic": "dacli note add finding 'verdict: confirmed' --body Seen",
}
ONCE = ["config default_runtime instant", f"executor add here --arg env --program {DACLI}",
        "role add scoped --scope dir0",
        "task add Wait --project core --estimate 1,1,1 --accept Over",
        "task add Review --project core --accept Read --verify true --estimate 1,1,1"]
# Gates that read the whole project, and pass.
TEMPLATE = """---
name: gated
---
## stage: one
- decisions: min 1
- tasks: all_have_acceptance
## stage: two
"""


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def furnish(top: Path) -> None:
    if (top / ".dacli/runtimes/waiter.md").exists():
        return
    for name, script in AGENTS.items():
        agent = top.with_name(f"{name}.sh")
        write(agent, f"#!/bin/sh\n{script}\n")
        agent.chmod(0o755)
        run(top, DACLI, "runtime", "add", name, "--binary", str(agent))
    for call in ONCE:
        run(top, DACLI, *shlex.split(call))
    write(top / ".dacli/templates/gated.md", TEMPLATE)


def renew(top: Path, number: int) -> None:
    """What a pass of SET_UP uses up."""
    project = top / ".dacli/projects/core/project.md"
    keys = re.sub(r"(?m)^template.*\n", "", project.read_text())
    write(project, keys.replace("\nkind:", "\ntemplate: gated\ntemplate_stage: one\nkind:", 1))
    (top / ".dacli/templates/tdd.md").unlink(missing_ok=True)
    write(top / f".git/skills/imported{number}/SKILL.md", f"---\nname: imported{number}\n---\n")
    write(top / "todo.c", "".join(f"// TODO: mend{line}x{number}\n" for line in range(50)))
    run(top, "git", "add", "-A")
    run(top, "git", "commit", "-qm", "Leave things to do")
