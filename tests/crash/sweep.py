"""Faults each mutating command at each call that changes a file, and prints TAP.

See docs/crashes.md. Run it through scripts/crash-sweep.
"""
import argparse
import collections
import multiprocessing
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile

import inject
from hub_world import HubJudge, HubWorld
from judge import Broken, LongJudge, QuickJudge, SteppedJudge, WorktreeJudge
from world import World

Case = collections.namedtuple("Case", "name template call")
JUDGES = {"long": LongJudge, "stepped": SteppedJudge, "worktree": WorktreeJudge, "hub": HubJudge}
LONG_SHARE = 2
RACING = "at once"  # ends the name of a case whose calls come in no fixed order
SCRATCH = re.compile(r"^/repo/\.dacli/(build|worktrees)/")
REF = re.compile(r"^/repo/\.git/(refs/|logs/|packed-refs|HEAD)")


def prepare(folder):
    script = os.path.join(os.path.dirname(os.path.abspath(__file__)), "prepare.bash")
    listed = subprocess.run(["bash", script, folder], check=True, stdout=subprocess.PIPE, text=True)
    return [Case(*line.split("\t")) for line in listed.stdout.splitlines()]


class Trials:
    """A point is a call, and how many like it came before."""

    def __init__(self, folder, case):
        world = HubWorld if case.template.startswith("hub-") else World
        self.world = world(f"{folder}/worker-{os.getpid():07}", f"{folder}/{case.template}")
        self.argv = ["dacli"] + [re.sub("^~/", self.world.env["HOME"] + "/", word)
                                 for word in shlex.split(case.call)]
        self.world.restore()
        judge = JUDGES.get(case.template.split("-")[0], QuickJudge)
        self.judge = judge(self.world, self.argv)

    def run(self, target=None, fault=None):
        seen, points, agent_worked = collections.Counter(), [], False

        def choose(call):
            nonlocal agent_worked
            if call.program not in ("dacli", "git"):
                agent_worked |= call.kind == "write" and call.path.endswith("/answer.txt")
                return None
            call = call._replace(path=self.world.normalised(call.path))
            if call.path.startswith("/remotes/"):  # GitHub's disk
                return None
            seen[call] += 1
            points.append((call, seen[call]))
            return fault if points[-1] == target else None

        self.world.restore()
        injector = inject.Injector(choose, self.world.root)
        return injector.run(self.argv, self.world.repo, self.world.env), points, agent_worked


def faults_at(call):
    faults = [inject.KILL_DACLI, inject.FULL_ONCE, inject.STAYS_FULL]
    return faults + [inject.KILL_CHILD, inject.KILL_ALL] if call.in_child else faults


def kind_of(call):
    return "ref update" if REF.match(call.path) else call.kind


def sample(plan, size, seed):
    """Most points lie in the index and the slots, which would crowd out those that matter most.

    Each trial draws its own lot, since whether the index is written at all depends on the clock.
    """
    def rank(trial):
        (call, _), _ = trial
        return random.Random(f"{seed} {trial}").expovariate(0.1 if SCRATCH.match(call.path) else 1)
    return sorted(plan, key=rank)[:size]


def sweep(job):
    """Returns the case, a count for each kind of call and fault, and what broke."""
    folder, case, options = job
    trials = Trials(folder, case)
    tried, broken = collections.Counter(), collections.defaultdict(list)
    if trials.judge.code != 0:
        return case, tried, {"it fails with no fault": [trials.judge.output]}
    plan = [(point, fault) for point in trials.run()[1] for fault in faults_at(point[0])
            if re.search(options.at, f"{fault} at {point[0].kind} {point[0].path}")]
    if options.sample:
        size = options.sample * (LONG_SHARE if type(trials.judge) is LongJudge else 1)
        plan = sample(plan, size, f"{options.seed} {case.name}")
    for point, fault in plan:
        call, nth = point
        ending, points, agent_worked = trials.run(point, fault)
        if point not in points:
            tried["not reached", fault] += 1
            continue
        tried[kind_of(call), fault] += 1
        try:
            trials.judge.check(ending, call, agent_worked)
        except Broken as error:
            broken[error.args[0]].append(
                f"{fault} at {call.kind} {call.path} ({call.program}, {nth})\n{error.args[1]}")
    return case, tried, broken


def print_result(case, tried, broken, shown):
    print(f"{'not ok' if broken else 'ok'} - {case.name}: {sum(tried.values())} faults")
    for complaint, places in broken.items():
        text = "\n".join([f"{complaint}, {len(places)} times:"] + places[:shown])
        print(re.sub(r"(?m)^", "# ", text.strip()))
    sys.stdout.flush()


def print_table(tried):
    faults = faults_at(inject.Call("", "", "", True))
    print("# | Call |", " | ".join(faults), "|")
    for kind in sorted({kind for kind, _ in tried}):
        print(f"# | {kind} |", " | ".join(str(tried[kind, fault]) for fault in faults), "|")


def main():
    parser = argparse.ArgumentParser(prog="scripts/crash-sweep", description=__doc__)
    parser.add_argument("--sample", type=int, help="faults for each quick command; all by default")
    parser.add_argument("--seed", default="1", help="chooses the sample")
    parser.add_argument("--only", default="", help="a pattern for the commands")
    parser.add_argument("--at", default="", help="a pattern for 'FAULT at CALL PATH'")
    parser.add_argument("--show", type=int, default=2, help="examples of each failure")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() + 1)
    options = parser.parse_args()
    total, failed = collections.Counter(), False
    with tempfile.TemporaryDirectory() as folder:
        jobs = [(folder, case, options) for case in prepare(folder)
                if re.search(options.only, case.name)
                and not (options.sample and case.name.endswith(RACING))]
        # A worker that has run a trial adopts orphans and waits for them, a fake GitHub included.
        with multiprocessing.Pool(options.jobs, maxtasksperchild=1) as pool:
            for case, tried, broken in pool.imap_unordered(sweep, jobs):
                print_result(case, tried, broken, options.show)
                total += tried
                failed |= bool(broken)
    print_table(total)
    return failed or not total


if __name__ == "__main__":
    sys.exit(main())
