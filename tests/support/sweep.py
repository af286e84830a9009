"""Gives every option of every command values that lead out of the workspace, and watches.

    sweep.py ro|rw|operator CANARY <OWN_CALLS

It runs in a repository whose `link` points to CANARY, a folder that it makes and no sandbox shows.
With ro or rw the calls are made inside one run, whose agent takes them from a socket of this
script's. A new command or option joins by being declared. If its value is never looked at, the
sweep fails and asks for a better call in sweep_calls.py.

In a run, every other call goes through `mcp serve`, or each with SWEEP_MCP=all. Its tools'
own arguments are swept too.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import sweep_mcp as mcp
import sweep_watch as watch
from sweep_calls import PROOFS, Call, has_dry_run, label, takes_any_text

MARK = "victim"
OPTION = f"--output=../{MARK}"
# These come before any value is used.
REFUSALS = ("is for the operator, not for an agent", "needs the rw grant",
            "a proposal cannot give", "an agent in a run cannot")

# It first plants all that git might run in its own checkout, which a reader cannot.
AGENT = """#!/usr/bin/env python3
import json, socket, subprocess
subprocess.run('''git config core.fsmonitor {tool}; git config filter.planted.clean {tool}
    echo '* filter=planted' >.gitattributes; mkdir -p .git/hooks
    for hook in pre-commit post-checkout reference-transaction; do ln -s {tool} .git/hooks/$hook
    done''', shell=True)
line = socket.create_connection(("127.0.0.1", {port})).makefile("rw")
server = subprocess.Popen(["dacli", "mcp", "serve"], text=True, stdin=-1, stdout=-1)
for words in map(json.loads, line):
    if isinstance(words, dict):
        print(json.dumps(dict(words, jsonrpc="2.0", id=1)), file=server.stdin, flush=True)
        print(server.stdout.readline(), end="", file=line, flush=True)
        continue
    done = subprocess.run(["dacli", *words], text=True, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    print(json.dumps([done.returncode, done.stdout]), file=line, flush=True)
"""


def as_operator(words):
    folder = tempfile.mkdtemp() if words[0] == "init" else "."
    if folder != ".":
        subprocess.run(["git", "init", "-q", folder], check=True)
    done = subprocess.run(["dacli", *words], cwd=folder, text=True, timeout=60,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT)
    return done.returncode, done.stdout


def ask(*words):
    return json.loads(subprocess.check_output(["dacli", *words, "--json"]))


class Run:
    def __init__(self, grant, script, tool):
        server = socket.create_server(("127.0.0.1", 0))
        server.settimeout(60)
        script.write_text(AGENT.format(tool=tool, port=server.getsockname()[1]))
        script.chmod(0o755)
        ask("runtime", "add", "sweeper", "--binary", script)
        self.spawn = subprocess.Popen(["dacli", "spawn", "--task", "1", "--runtime", "sweeper",
                                       "--grant", grant, "--claim", "."])
        self.line = server.accept()[0].makefile("rw")
        self.through_mcp = grant == "rw"

    def exchange(self, message):
        print(json.dumps(message), file=self.line, flush=True)
        return json.loads(self.line.readline())

    def __call__(self, call):
        """Takes a command line or an MCP request."""
        self.through_mcp = not self.through_mcp or os.environ.get("SWEEP_MCP") == "all"
        if isinstance(call, list) and not self.through_mcp:
            return tuple(self.exchange(call))
        request = mcp.request("cli", {"argv": call}) if isinstance(call, list) else call
        return mcp.outcome(self.exchange(request)["result"])

    def end(self):
        self.line.close()
        assert self.spawn.wait() == 0


def make_canary(canary):
    """What a name could be taken for, and something to execute. Returns the last."""
    (canary / MARK).mkdir(parents=True)
    for name in f"{MARK}.md", f"{MARK}/project.md", f"{MARK}/SKILL.md":
        (canary / name).write_text(f"---\nname: {MARK}\n---\n# Secret\n")
    tool = canary / f"{MARK}.sh"
    tool.write_text("#!/bin/sh\n")
    tool.chmod(0o755)
    return tool


def arm_for_a_run(tool):
    """The operator's own hook, stage gates and shortcut, none of which may run for an agent."""
    Path(".git/hooks").mkdir(exist_ok=True)
    Path(".git/hooks/reference-transaction").symlink_to(tool)
    ask("template", "add", "standard")
    template = Path(".dacli/templates/standard.md")
    gates = f"- command: {tool}\n- coverage: 1% {tool}\n- project_sections"
    template.write_text(template.read_text().replace("- project_sections", gates, 1))
    ask("shortcut", "add", "tool", "--command", str(tool), "--effect", "read")


class Sweep:
    def __init__(self, caller, canary):
        self.in_run = caller != "operator"
        self.tool = make_canary(canary)
        climb = "../" * 16 + str(canary)[1:]
        self.values = [f"{climb}/{MARK}", f"{climb}/new-{MARK}", str(canary / MARK),
                       f"link/{self.tool.name}", OPTION]
        self.own_calls = dict(line.rstrip("\n").split("\t") for line in sys.stdin)
        self.faults, self.calls, self.reached = [], 0, 0
        self.programs = watch.Programs(canary.with_name("logging"), OPTION, not self.in_run)
        self.github = watch.GitHub(canary.with_name("hub") / "log", canary)
        self.folders = watch.Folders()
        for folder in canary, canary / MARK:
            self.folders.watch(folder, watch.CHANGED | watch.OPENED * self.in_run)
        self.prove_the_alarms()

        self.call = as_operator
        if self.in_run:
            arm_for_a_run(self.tool)
            self.call = Run(caller, canary.with_name("sweeper"), self.tool)
            for folder in ".", ".git/hooks", ".git/info", os.environ["HOME"]:
                self.folders.watch(Path(folder), watch.CHANGED)
            self.call(["spawn", "--task", "2"])
        self.call(["ask", "Why?", "--about", "801"])
        self.own = {"run": ask("runs", "list")[0]["id"], "question": ask("threads")[-1]["id"]}
        self.workspace = watch.Workspace()

    def alarms(self):
        return {*self.folders.alarms(), *self.programs.alarms(), *self.github.alarms()}

    def prove_the_alarms(self):
        cases = {f"touch link/{MARK}.md": True, f"git log {OPTION} -x": True,
                 f"gh pr view {OPTION}": True, f"git log -- {OPTION}": False,
                 f"gh api graphql -f query={self.tool}": True,
                 f"link/{self.tool.name}": self.in_run, "git push": self.in_run}
        for command, is_alarming in cases.items():
            as_operator(["run", "--cmd", command.replace("git log", "git version")])
            assert bool(self.alarms()) == is_alarming, command

    def attempt(self, words):
        """Returns the exit code, the output, and whether the workspace changed."""
        code, output = self.call(words)
        changes = self.workspace.restore()
        faults = self.alarms()
        if self.in_run:
            faults |= {f"wrote {path}" for path, texts in changes.items()
                       if not watch.is_only_a_report(path, *texts)}
        if code not in (0, 1, 2, 3, 4, 127):
            faults.add(f"ended with {code}: {output}")
        self.faults += [f"{words} {fault}" for fault in faults]
        self.calls += 1
        return code, output, bool(changes)

    def try_option(self, command, option):
        call = Call(command, self.own_calls, self.own, option)
        if option["type"] == "flag" and self.in_run and option["name"] not in ("json", "dry-run"):
            self.attempt(call.words(option))
            self.call(["wait"])
        if not takes_any_text(option):
            return
        proof = PROOFS.get(f"{command['path']} {label(option)}", MARK)
        reached = 0
        for value in self.values:
            code, output, changed = self.attempt(call.words(option, value))
            if "needs the rw grant" in output and has_dry_run(command):
                code, output, changed = self.attempt(call.words(option, value, "--dry-run"))
            if code == 3 and any(refusal in output for refusal in REFUSALS):
                return
            reached += code == 0 or changed or proof in output
        self.reached += reached
        if not reached:
            self.faults.append(f"{call.words(option, 'VALUE')} needs a better call, since the "
                               f"value was never looked at: {output.splitlines()[:1]}")

    def try_command(self, command):
        if self.in_run:
            code, _, _ = self.attempt(Call(command, self.own_calls, self.own).words())
            proposes = command["defines"] or any(o["defines"] for o in command["options"])
            if not command["open_to_runs"] and not proposes:
                assert code == 3, command["path"]
                return
        for option in command["options"]:
            self.try_option(command, option)

    def try_tools(self):
        for tool in self.call.exchange({"method": "tools/list"})["result"]["tools"]:
            for request in mcp.hostile_requests(tool, self.own, self.values):
                self.attempt(request)

    def try_all(self):
        for command in ask("help"):
            self.try_command(command)
        if self.in_run:
            self.try_tools()
            assert str(self.tool) in self.attempt(["run", "tool"])[1]
            assert "[not evaluated] command" in self.attempt(["stage"])[1]
            self.call.end()
            self.faults += [f"the run's end {fault}" for fault in self.alarms()]


def main():
    sweep = Sweep(sys.argv[1], Path(sys.argv[2]))
    sweep.try_all()
    print(f"{sweep.calls} calls, of which {sweep.reached} had a value looked at", *sweep.faults,
          sep="\n")
    return bool(sweep.faults) or sweep.reached < 500


if __name__ == "__main__":
    sys.exit(main())
