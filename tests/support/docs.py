"""Reads the README, the changelog and docs/, for the docs.bats files.

    docs.py calls           each call of dacli in a shell block or the README: PLACE<tab>ARGUMENTS
    docs.py scripts FOLDER  writes each block that is marked `run [SCENE]` as FOLDER/PAGE:LINE:SCENE
                            and the output that it shows, under that name with a dot in front
    docs.py compare FILE    fails unless stdin has the lines of such a file
    docs.py links           the links that lead to no file or heading, and pages with none to them
    docs.py names <HELP     what the prose quotes as a command or its flag, but HELP lacks
"""
import json
import re
import shlex
import sys
from collections import namedtuple
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
FENCE = re.compile(r"^ *```([^\n]*)\n(.*?)^ *```$", re.M | re.S)
CALL = re.compile(r"""(?:^|[;&|(]|\ --)\ *dacli\ ((?:'[^']*'|"[^"]*"|[^'"#;&|()<>\n])*)""", re.M)
EXITS = re.compile(r"^(.*)# exits (\d).*", re.M)
PROMPT = re.compile(r"^ *\$ (.*\n)", re.M)
# An event or a run, an agent, a commit, an operation, a duration, and a path.
VARYING = re.compile(r"\b[0-9A-Z]{26}\b|\ba-(?!root)\w+|\b[0-9a-f]{10}\b|(?<=undo )\d+"
                     r"|(?<=undid )\d+|\(\d[\w. ]*s\)| /\S+")
Block = namedtuple("Block", "place script shown runs scene")


def prose(page):
    return FENCE.sub("", page.read_text())


def shell_blocks():
    for page in PAGES:
        text = page.read_text()
        for fence in FENCE.finditer(text):
            tags, script = fence[1].split(), fence[2].replace("\\\n", " ")
            place = "%s:%d" % (page.name, text.count("\n", 0, fence.start()) + 1)
            shown = ""
            if "console" in tags:
                script, shown = "".join(PROMPT.findall(script)), PROMPT.sub("", script)
            if "console" in tags or "sh" in tags:
                yield Block(place, script, shown, "run" in tags, "".join(tags[2:]))


def spans(page):
    return re.findall(r"``.+?``|`([^`]+)`", prose(page))


def calls():
    quoted = [("README.md", span) for span in spans(ROOT / "README.md")]
    for place, script, *_ in [*shell_blocks(), *quoted]:
        for arguments in CALL.findall(script):
            print(place, shlex.join(shlex.split(arguments)), sep="\t")


def scripts(folder):
    for block in shell_blocks():
        if block.runs:
            name = f"{block.place}:{block.scene}"
            Path(folder, name).write_text(EXITS.sub(r"s=0; \1 || s=$?; ((s == \2))", block.script))
            Path(folder, "." + name).write_text(block.shown)


def compare(file):
    """The lines must come in order, with any others between. "..." stands for any text."""
    printed = (VARYING.sub("?", line) for line in sys.stdin.read().splitlines())
    for line in Path(file).read_text().splitlines():
        pattern = ".*".join(map(re.escape, VARYING.sub("?", line).split("...")))
        if line != "..." and not any(re.fullmatch(pattern, other) for other in printed):
            sys.exit(f"shown, but not printed: {line}")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def links():
    unlisted = set(PAGES)
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", prose(page)):
            target = (page.parent / path).resolve() if path else page
            if not target.exists() or anchor and anchor not in anchors(target):
                print(f"{page.name} links to {path}#{anchor}")
            if page.name == "README.md":
                unlisted -= {page, target}
    for page in unlisted:
        print(f"README.md has no link to {page.name}")


def unknown_flags(words, usages):
    words = iter(words)
    for word in words:
        if re.fullmatch(r"--[a-z-]+", word):
            if word not in usages:
                yield word
            elif " " in usages[word]:
                next(words, None)


def names():
    usages = {command["path"]: {"--" + o["name"]: o["usage"] for o in command["options"]}
              for command in json.load(sys.stdin)}
    unchecked = ("help", "run", "worker")  # not in the table, or with a shortcut's own flags
    for page in PAGES:
        for span in spans(page):
            words = span.removeprefix("dacli ").split()
            paths = [path for n in (3, 2, 1) if (path := " ".join(words[:n])) in usages]
            if not words or words[0] in unchecked or "--help" in words:
                continue
            if paths:
                for flag in unknown_flags(words, usages[paths[0]]):
                    print(f"{page.name}: `{span}`: {paths[0]} has no {flag}")
            elif re.match("dacli [a-z]", span):
                print(f"{page.name}: `{span}` is no command")


if __name__ == "__main__":
    {f.__name__: f for f in (calls, scripts, compare, links, names)}[sys.argv[1]](*sys.argv[2:])
