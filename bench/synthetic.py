"""Writes a format 0 workspace in the proportions of a long-lived one.

For each task there are 2.6 notes, 2 events and 1.1 agents, and nine tasks in ten are done.
"""

import random
import subprocess
import time
from pathlib import Path

BASE32 = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
SYLLABLES = "ba co de fi gu ha jo ke li mo nu pa re si to vu".split()


class Synthetic:
    def __init__(self, top: Path, seed: int = 1, vocabulary: int = 3000) -> None:
        self.dacli = top / ".dacli"
        self.random = random.Random(seed)
        self.clock = 1_767_225_600
        self.words = ["".join(self.random.choices(SYLLABLES, k=3)) for _ in range(vocabulary)]
        self.frequencies = [0.0]
        for rank in range(1, vocabulary + 1):  # Zipf's law, as in real prose
            self.frequencies.append(self.frequencies[-1] + 1 / rank)
        self.dacli.mkdir(parents=True)
        subprocess.run(["git", "init", "-q", "-b", "main", str(top)], check=True)
        (self.dacli / "config.yml").write_text(f"id: {self.ulid()}\nname: bench\nformat: 0\n")
        self.write("agents/a-root.md", "a-root", "agent", "# root", grant="rw")
        self.start_project("core")

    def start_project(self, slug: str) -> None:
        self.project = f"projects/{slug}"
        self.task_ids: list[str] = []
        title = f"# {slug.title()}"
        self.write(f"{self.project}/project.md", f"p-{slug}", "project", title, stage="approach")

    def prose(self, length: int) -> str:
        chosen = self.random.choices(self.words, cum_weights=self.frequencies[1:], k=length)
        return " ".join(chosen)

    def ulid(self) -> str:
        self.clock += self.random.randrange(1, 240)
        number = (self.clock * 1000 << 80) + self.random.getrandbits(80)
        return "".join(BASE32[number >> 5 * place & 31] for place in reversed(range(26)))

    def now(self, layout: str = "%Y-%m-%dT%H:%M:%SZ") -> str:
        return time.strftime(layout, time.gmtime(self.clock))

    def write(self, path: str, id_: str, kind: str, body: str, **keys: str) -> None:
        front = {"id": id_, "kind": kind, "created": self.now(), "created_by": "a-root", **keys}
        file = self.dacli / path
        file.parent.mkdir(parents=True, exist_ok=True)
        lines = "".join(f"{key}: {value}\n" for key, value in front.items())
        file.write_text(f"---\n{lines}---\n{body}\n")

    def agent(self) -> str:
        name = f"a-fixer-{self.ulid()[-8:].lower()}"
        token_hash = f"sha256:{self.random.getrandbits(256):064x}"
        self.write(f"agents/{name}.md", name, "agent", "# fixer", grant="rw", token_hash=token_hash)
        return name

    def task(self, done: bool, context: str = "", **keys: str) -> str:
        id_, title, size = f"t-{self.ulid()}", self.prose(5), self.random.randint(1, 3)
        keys["priority"] = self.random.choice(["must", "should", "could"])
        keys["estimate"] = f"{{optimistic: {size}, probable: {2 * size}, pessimistic: {4 * size}}}"
        if self.task_ids and "depends_on" not in keys and self.random.random() < 0.3:
            keys["depends_on"] = f"[{self.random.choice(self.task_ids[-40:])}]"
        self.task_ids.append(id_)
        body = f"# {title}\n## Context\n{context} {self.prose(110)}\n## Acceptance\n"
        body += "".join(f"- [{'x' if done else ' '}] {self.prose(12)}\n" for _ in range(4))
        body += "## Log"
        if done:
            body += f"\n- {self.now()} claimed by a-root\n- {self.now()} completed by a-root"
        name = f"{len(self.task_ids):03}-{title.replace(' ', '-')}"
        path = f"{self.project}/tasks/{'done' if done else 'open'}/{name}.md"
        self.write(path, id_, "task", body, owner="a-root", **keys)
        return id_

    def note(self, kind: str, about: str, remark: str = "", severity: str = "") -> str:
        name = f"{self.prose(5)} {self.ulid()[-6:].lower()}".replace(" ", "-")
        id_, text = f"{kind[0]}-{name}", f"{remark} {self.prose(90)}"
        keys = {"note_kind": kind, "about": f"[[{about}]]"}
        if kind == "decision":
            text = f"## Chose\n{text}\n## Rejected\n{self.prose(10)}\n## Because\n{self.prose(10)}"
        else:
            keys["severity"] = severity or self.random.choice(["major", "moderate", "minor"])
        body = f"# {name.replace('-', ' ')}\n{text}"
        self.write(f"{self.project}/notes/{kind}s/{name}.md", id_, "note", body, **keys)
        return id_

    def event(self, about: str, applied: bool) -> None:
        id_ = self.ulid()
        path = f"events/{self.now('%Y/%m/%d')}/{id_}-a-root-comment.md"
        keys = {"event_kind": "comment", "about": f"[[{about}]]", "applied": str(applied).lower()}
        self.write(path, id_, "event", self.prose(30), **keys)

    def history(self, tasks: int, done_share: float = 0.9, chained: bool = False) -> None:
        for number in range(tasks):
            for _ in range(2 if number % 10 == 0 else 1):
                self.agent()
            after = {"depends_on": f"[{self.task_ids[-1]}]"} if chained and number else {}
            task = self.task(number < tasks * done_share, **after)
            for _ in range(3 if self.random.random() < 0.6 else 2):
                self.note("decision" if self.random.random() < 0.27 else "finding", task)
            for _ in range(2):
                self.event(task, applied=number < tasks - 3)
