"""The calls that the sweep makes, built from the declarations."""

import re
import shlex

SHIP_RELEASE = "ship --project core --no-accept --no-integrate --push --release v1 --dry-run"
# Calls that serve better than a command's example, and calls that an option needs around it.
# {run} is the newest run, which the caller spawned if it can; {question} is one that it asked.
CALLS = {
    "work": "work --task 1 --max-turns 1",
    "work <title>": "work Title --max-turns 1",
    "supervise": "supervise --task 1 --max-turns 1",
    "spawn": "spawn --task 2",
    "integrate": "integrate --tasks 842",  # leaves the one ready branch for merge
    "answer": "answer {question} Because",
    "events dismiss": "events dismiss {question} --reason Moot",
    "kill": "kill {run}",
    "kill --run": "kill",
    "kill --child": "kill",
    "tell": "tell {run}",
    "replay": "replay {run}",
    "replay --task": "replay",
    "run --cmd": "run",
    "pr --slice": "pr",
    "ship --release": SHIP_RELEASE,
    "ship --release-title": SHIP_RELEASE,
    "ship --release-notes": SHIP_RELEASE,
    "task acceptance migrate --from-section": "task acceptance migrate 851 --dry-run",
    "task edit --text": "task edit 1 --n 1",
    "stage advance --terminal": "stage advance core",
    "team route": "team route src/pager.c",
    "taint --origin": "taint",
    "cleanup --restore": "cleanup --project core --artifact run/left.tmp",
    "cleanup --artifact": "cleanup --project core --restore " + "0" * 64,
}
# That a value was looked at shows in success, a change, or an error that quotes it. Or else in:
PROOFS = {
    "accept propose --verify": "propose",  # that nothing was: only a reader's is executed
    "commit <message>": "branch",  # that the caller has none: only a writer's is swept
    "executor add --arg": "its command must start with",
    "executor add --env": "by its name alone",
    "runtime add --env": "by its name alone",
    "spawn --preflight-fingerprint": "not the launch that the fingerprint stands for",
    "tell <text>": "run ",  # that the run is out of reach: the text itself is not swept
}
EXAMPLE_RUN = "01MBBKKFGT"
TEXT_TYPES = {"line", "text", "lines", "list", "task", "project", "others"}


def label(option):
    return f"<{option['name']}>" if option["positional"] else f"--{option['name']}"


def has_dry_run(command):
    return any(option["name"] == "dry-run" for option in command["options"])


def takes_any_text(option):
    return option["type"] in TEXT_TYPES and "choices" not in option


class Call:
    """A valid call of one command, into which a value can be put."""

    def __init__(self, command, own_calls, own, option=None):
        path = command["path"]
        known = {**own_calls, **CALLS}
        line = known.get(path, command["example"].removeprefix("dacli "))
        line = known.get(f"{path} {label(option)}", line) if option else line
        line = line.replace(EXAMPLE_RUN, "{run}")
        words = iter(shlex.split(re.sub("{(run|question)}", lambda name: own[name[1]], line)))
        bare = {label(o) for o in command["options"] if o["type"] == "flag"}

        self.command, self.flags, self.positionals = command, [], []
        self.path = [next(words) for _ in path.split()]
        for word in words:
            if not word.startswith("-"):
                self.positionals.append(word)
            elif word in bare or "=" in word or not word.startswith("--"):
                self.flags.append(word)
            else:
                self.flags.append(f"{word}={next(words)}")

    def words(self, option=None, value="true", *more_flags):
        flags, positionals = [*self.flags, *more_flags], self.positionals
        if option and option["positional"]:
            at = [o for o in self.command["options"] if o["positional"]].index(option)
            positionals = [*positionals[:at], value, *positionals[at + 1:]]
        elif option:
            name = flags[0].split("=")[0] if option["type"] == "others" else label(option)
            flags = [*flags, f"{name}={value}"]
        return [*self.path, *flags, "--", *positionals]
