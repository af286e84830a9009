"""A folder with a repository and a HOME, which can be put back cheaply and compared."""
import os
import re
import shutil
import stat
import subprocess

VARYING = [(re.compile(pattern), name) for pattern, name in (
    (r"\d{4}-\d\d-\d\dT[\d:.]+Z", "TIME"), (r"[0-9A-HJKMNP-TV-Z]{26}", "ULID"),
    (r"\b[0-9a-f]{38,64}\b", "HASH"), (r"objects/(.*/)?[0-9a-f]{2}\b", "objects/XX"),
    (r"(tmp[-_](obj_|objdir-bulk-fsync-)?|bulk_fsync_)\w{6,}", r"\1X"),
    (r"\b(a-[a-z]+-|a-)[0-9a-z]{6,10}\b", r"\1ID"), (r"\b01[0-9A-Z]{8,12}\b", "ULID"),
    (r"\b\d+(\.\d+)?m?s\b", "DURATION"), (r'(duration_ms"?: ?)\d+', r"\1N"),
)]
# Caches, scratch space and git's own files, which are judged by what dacli and git then answer.
UNRECORDED = re.compile(
    r"(^|/)(\.git/(?!info/exclude)|\.dacli/(build/|journal/|worktrees/|runs/(.*/)?\.))")


def read_tree(root, prefix=""):
    """Maps each path to its mode and content, folders first."""
    tree = {}
    for entry in os.scandir(f"{root}/{prefix}"):
        path = prefix + entry.name
        mode = entry.stat(follow_symlinks=False).st_mode
        if stat.S_ISDIR(mode):
            tree[path] = (stat.S_IFDIR, None)
            tree.update(read_tree(root, path + "/"))
        elif stat.S_ISLNK(mode):
            tree[path] = (mode, os.fsencode(os.readlink(entry.path)))
        elif stat.S_ISREG(mode):
            descriptor = os.open(entry.path, os.O_RDONLY)
            tree[path] = (mode, os.read(descriptor, entry.stat().st_size))
            os.close(descriptor)
        else:
            tree[path] = (mode, b"")
    return tree


class World:
    def __init__(self, root, template):
        self.root, self.template, self.repo = root, read_tree(template), f"{root}/repo"
        self.env = dict(os.environ, HOME=f"{root}/home", GIT_CONFIG_NOSYSTEM="1")
        self.texts = {}
        # A worktree and its repository name each other by absolute paths.
        for path, (mode, content) in self.template.items():
            if content and path.endswith(("/gitdir", "/.git")):
                self.template[path] = (mode, content.replace(template.encode(), root.encode()))
        shutil.rmtree(root, ignore_errors=True)
        os.makedirs(root)

    def restore(self):
        """Rewrites only what differs, so that the index stays warm for the rest."""
        now = read_tree(self.root)
        for path in reversed(now):
            if now[path] != self.template.get(path):
                (os.rmdir if now[path][1] is None else os.unlink)(f"{self.root}/{path}")
        for path, (mode, content) in self.template.items():
            if now.get(path) == (mode, content):
                continue
            path = f"{self.root}/{path}"
            if content is None:
                os.mkdir(path)
            elif stat.S_ISLNK(mode):
                os.symlink(content, path)
            else:
                descriptor = os.open(path, os.O_WRONLY | os.O_CREAT, stat.S_IMODE(mode))
                os.write(descriptor, content)
                os.close(descriptor)

    def normalised(self, text):
        if text not in self.texts:
            plain = os.fsdecode(text).replace(self.root, "")
            for pattern, name in VARYING:
                plain = pattern.sub(name, plain)
            self.texts[text] = plain
        return self.texts[text]

    def files(self, everything=False):
        """Each file's name, mode and content, without what differs from run to run."""
        return tuple(sorted(
            (self.normalised(path), mode, self.normalised(content))
            for path, (mode, content) in read_tree(self.root).items()
            if content is not None and (everything or not UNRECORDED.search(path))))

    def git_locks(self):
        return [f"{folder}/{name}" for folder, _, names in os.walk(f"{self.repo}/.git")
                for name in names if name.endswith(".lock")]

    def run(self, *argv, **env):
        done = subprocess.run(argv, cwd=self.repo, env=self.env | env, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=120)
        return done.returncode, done.stdout.decode(errors="replace")

    def git(self, *args):
        return self.run("git", "--no-optional-locks", *args)[1]
