"""What must hold after a fault."""
import difflib
import glob
import json
import re

# Git does not always pass the system's reason on.
CAUSES = re.compile(
    r"No space left|disk is full|Out of diskspace|Killed|supervisor died|broker hung up")
GIT_CAUSES = re.compile(r"died of signal|"
                        r"git .*(unable to|couldn't|could not|cannot|failed to) ", re.I | re.S)
QUESTIONS = ("status", "task list", "doctor")


class Broken(Exception):
    pass


def require(holds, complaint, detail=""):
    if not holds:
        raise Broken(complaint, str(detail))


def difference(expected, got):
    def lines(state):
        return str(state).replace("\\n", "\n").replace("), (", "\n").splitlines()
    return "\n".join(list(difflib.unified_diff(lines(expected), lines(got), n=0))[2:14])


class Judge:
    """Made in a restored world, where it runs the command once to learn what that should do."""

    def __init__(self, world, argv):
        self.world, self.argv = world, argv
        self.before = self.state()
        self.code, self.output = world.run(*argv)
        self.after = self.state()
        self.passed = set()

    def check(self, ending, call, agent_worked):
        require(not ending.hung, "a process did not end")
        finished = ending.code == self.code
        failed = not finished and ending.code >= 0
        require(ending.code >= 0 or ending.code == -9, "dacli crashed", ending.code)
        require(not failed or CAUSES.search(ending.output)
                or (call.program == "git" and GIT_CAUSES.search(ending.output)),
                "the error does not name the cause", ending.output)
        # Many faults leave the same bytes behind, and what follows depends on nothing else.
        left = hash((self.world.files(everything=True), finished, failed, agent_worked))
        if left not in self.passed:
            self.check_recovery(finished, failed, agent_worked)
            self.passed.add(left)

    def ask(self, *args):
        return self.world.normalised(self.world.run("dacli", *args, "--json")[1])


class QuickJudge(Judge):
    """The files, and the answers about them, are those of before the command or of after it."""

    has_stops = False

    def state(self):
        answers = [self.ask(*call.split()) for call in QUESTIONS]
        return self.world.files(), answers

    def check_recovery(self, finished, failed, agent_worked):
        state = self.state()
        if finished or (state == self.after and (not failed or state == self.before)):
            require(state == self.after, "it reported success, but did not finish",
                    difference(self.after, state))
            return
        require(state != self.after, "it reported failure, but made its change")
        require(self.has_stops or state == self.before, "the state is neither before nor after",
                difference(self.before, state))
        code, output = self.world.run(*self.argv)
        require(code == self.code, "running it again fails", output)
        files = self.state()[0] if self.has_stops else self.world.files()
        require(files == self.after[0], "running it again gives another result",
                difference(self.after[0], files))


class SteppedJudge(QuickJudge):
    """For commands that first make an empty workspace or move a branch, and may stop there."""

    has_stops = True

    def state(self):
        files, answers = super().state()
        require(not [path for path, _, _ in files if "dacli-tmp" in path], "a stray file is left")
        require(not self.world.git_locks(), "a git lock is left", self.world.git_locks())
        branches = self.world.git("branch", "--format=%(HEAD) %(refname) %(tree)")
        return files + (("branches", 0, branches),), answers


class WorktreeJudge(Judge):
    """For making or removing a worktree. Running it again may find nothing left to do."""

    def state(self):
        return ([file for file in self.world.files(everything=True)
                 if re.match(r"repo/\.dacli/worktrees/[^/]*core-[^/]*/(?!\.git$)", file[0])],
                self.world.normalised(self.world.git("worktree", "list", "--porcelain")))

    def check_recovery(self, finished, failed, agent_worked):
        output = "" if finished else self.world.run(*self.argv)[1]
        require(self.state() == self.after, "the worktree ends in another state", output)
        require(not self.world.git_locks(), "a git lock is left", self.world.git_locks())


class LongJudge(Judge):
    """For commands that run agents, and keep their progress on purpose."""

    def checkout(self):
        return (self.world.git("rev-parse", "main^{tree}"),
                self.world.git("status", "--porcelain", "-uall"))

    def tasks(self):
        found = []
        for path in sorted(glob.glob(f"{self.world.repo}/.dacli/projects/*/tasks/*/*.md")):
            with open(path) as file:
                found.append((path.split("/")[-2], file.read().count(" completed by ")))
        return found

    def state(self):
        branch = self.world.git("for-each-ref", "--format=%(tree)", "refs/heads/dacli")
        return self.checkout(), self.tasks(), branch

    def check_whole(self):
        code, listed = self.world.run("dacli", "task", "list", "--json")
        require(not self.world.git_locks(), "a git lock is left", self.world.git_locks())
        state = self.state()
        require(state[0] in (self.before[0], self.after[0]),
                "trunk and the checkout are neither before nor after", state[0])
        if state[1]:
            require(code == 0 and [task["status"] for task in json.loads(listed)]
                    == [status for status, _ in state[1]], "the index is wrong", listed)
        return state

    def check_recovery(self, finished, failed, agent_worked):
        state = self.check_whole()
        closed = state[1] == self.after[1] and state[1][0][0] == "done"
        if not finished and not closed:
            # An agent that has done its work will not do it twice, so lost work shows.
            code, output = self.world.run(*self.argv, IDLE="yes" if agent_worked else "")
            require(code == self.code, "running it again fails", output)
            state = self.check_whole()
        # A landed task's branch is dropped last, and does no harm if it stays.
        compared = 2 if closed else 3
        require(state[:compared] == self.after[:compared], "it ends with another result",
                difference(self.after, state))
        problems = self.ask("doctor")
        require("dacli-tmp" not in problems, "doctor sees a temporary file", problems)
