"""The state of a fake GitHub, and what its routes_*.py modules are built from."""

import re
import subprocess
from collections import defaultdict
from types import SimpleNamespace
from urllib.parse import urlencode

API = "https://api.github.com"
LOGIN = "operator"
TOKEN = "fake-token-for-tests"
ROUTES, OPERATIONS = [], []
# What a test's `hub` snippet can name.
CONTROLS = {}


class Reply(Exception):
    """Returned or raised. A route may also return a bare body, for a 200."""

    def __init__(self, status, body=None, headers=None):
        self.status, self.headers = status, headers or {}
        self.body = {"message": body} if isinstance(body, str) else body


class GraphError(Reply):
    def __init__(self, kind, message):
        super().__init__(200, {"data": None, "errors": [{"type": kind, "message": message}]})


def route(method, pattern):
    """Calls function(request, *groups). Under /repos/OWNER/NAME, `request.repo` is set."""
    pattern = pattern.replace("{repo}", "/repos/[^/]+/[^/]+")
    return lambda function: ROUTES.append((method, re.compile(pattern), function)) or function


def operation(pattern):
    """Calls function(request, variables) for a GraphQL document that matches. Return `data`."""
    return lambda function: OPERATIONS.append((re.compile(pattern), function)) or function


def control(function):
    CONTROLS[function.__name__] = function
    return function


class Repo:
    def __init__(self, name, path, visibility):
        self.name, self.path, self.visibility = name, path, visibility
        self.id = 1000 + len(repos)
        self.fields = {}  # override those of its description
        self.last_number = 0
        self.issues = {}  # by number; a pull request is one with a "pull_request" key
        self.tables = defaultdict(dict)  # for each module's own records

    def git(self, *words, **options):
        return subprocess.run(["git", "-C", self.path, *words], check=True, text=True,
                              stdout=subprocess.PIPE, **options).stdout.strip()


repos = {}  # by name in lower case; a renamed one is also under its old name
faults = []
usual_headers = {}  # of every reply
CONTROLS.update(repos=repos, faults=faults, usual_headers=usual_headers)


@control
def add_repo(name, path=None, visibility="private"):
    repos[name.lower()] = Repo(name, path, visibility)
    CONTROLS.setdefault("repo", repos[name.lower()])


@control
def rename(repo, name):
    repo.name, repos[name.lower()] = name, repo


@control
def fault(pattern, how, times=1, skip=0, headers=None, message="Injected", then=None):
    """For requests whose "METHOD /path?query BODY" matches, after `skip` of them.

    `how` is a status; "drop", to hang up; "lose", to act and then hang up; "hold", to wait for
    release() and then act; or None, to answer as usual. `then` is called as the fault strikes.
    """
    faults.append(SimpleNamespace(pattern=re.compile(pattern), how=how, times=times, skip=skip,
                                  headers=headers, message=message, then=then))


def page(request, items, member=None):
    """One page of a REST list, with a Link header as GitHub writes it."""
    size = min(int(request.query.get("per_page", 30)), 100)
    number = int(request.query.get("page", 1))
    path = re.sub("^/repos/[^/]+/[^/]+", lambda _: f"/repositories/{request.repo.id}", request.path)
    last = max(1, -(-len(items) // size))
    links = {"prev": number - 1} if number > 1 else {}
    if number < last:
        links.update(next=number + 1, last=last)
    link = ", ".join(f'<{API}{path}?{urlencode({**request.query, "page": to})}>; rel="{rel}"'
                     for rel, to in links.items())
    part = items[(number - 1) * size:number * size]
    return Reply(200, {"total_count": len(items), member: part} if member else part,
                 {"Link": link} if link else {})


def connection(variables, nodes, size=100):
    """One page of a GraphQL connection."""
    start = int(variables.get("after") or 0)
    return {"nodes": nodes[start:start + size],
            "pageInfo": {"hasNextPage": start + size < len(nodes), "endCursor": str(start + size)}}


def check_lengths(fields):
    for field, limit in ("title", 256), ("body", 65536):
        if len(fields.get(field) or "") > limit:
            error = {"field": field, "code": "custom",
                     "message": f"{field} is too long (maximum is {limit} characters)"}
            raise Reply(422, {"message": "Validation Failed", "errors": [error]})
