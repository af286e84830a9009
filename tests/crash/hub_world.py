"""A world with a fake GitHub of its own, for commands that go on from what they find there."""
import os
import socket
import subprocess
import tempfile

from judge import LongJudge, require
from world import World

SERVER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "../support/github/server.py")
GH_CONFIG = "home/.config/gh/config.yml"


class HubWorld(World):
    def __init__(self, root, template):
        super().__init__(root, template)
        self.folder = tempfile.mkdtemp(dir=os.path.dirname(root))
        subprocess.run(["python3", "-BS", SERVER, self.folder, str(os.getpid())], check=True)
        mode, config = self.template[GH_CONFIG]
        self.template[GH_CONFIG] = mode, config.replace(f"{template}/hub".encode(),
                                                        self.folder.encode())

    def hub(self, source):
        with socket.socket(socket.AF_UNIX) as line:
            line.connect(f"{self.folder}/control")
            line.sendall(source.encode())
            line.shutdown(socket.SHUT_WR)
            answer = line.makefile().read()
        assert answer[0] == "0", answer
        return answer[1:].strip()

    def restore(self):
        super().restore()
        self.hub(f"""repos.clear(); add_repo('acme/widgets', '{self.root}/remotes/acme/widgets.git')
repo = repos['acme/widgets']; run_ci(repo, lambda head: None)
if repo.git('branch', '--list', 'dacli/*'): add_pull(repo, 'dacli/001-fix-the-answer')""")


class HubJudge(LongJudge):
    """There is one pull request, issue or release in the end, and at most one merge."""

    def __init__(self, world, argv):
        super().__init__(world, argv)
        self.remote = self.remote_state()

    def remote_state(self):
        return self.world.hub("[[issue['state'] for issue in repo.issues.values()], "
                              "len(repo.tables['releases']), "
                              "repo.git('log', '--format=%T', 'main')]")

    def check(self, ending, call, agent_worked):
        self.passed.clear()  # the same files may go with another state of GitHub
        super().check(ending, call, agent_worked)
        require(self.remote_state() == self.remote, "GitHub ends in another state",
                self.remote_state())
