"""Releases, and what they need to know of tags and commits."""

from subprocess import CalledProcessError

from hub import Reply, page, route


def commit_at(repo, ref):
    try:
        return repo.git("rev-parse", "--quiet", "--verify", "--end-of-options", ref + "^{commit}")
    except CalledProcessError:
        return None


@route("GET", "{repo}/git/ref/tags/(.+)")
def get_tag(request, tag):
    if not commit_at(request.repo, f"refs/tags/{tag}"):
        raise Reply(404, "Not Found")
    return {"ref": f"refs/tags/{tag}"}


@route("GET", "{repo}/commits/((?:tags/)?[^/]+)")
def get_commit(request, ref):
    if not (commit := commit_at(request.repo, ref)):
        raise Reply(422, f"No commit found for SHA: {ref}")
    return {"sha": commit}


@route("GET", r"{repo}/compare/(\w+)\.\.\.(\w+)")
def compare(request, base, head):
    return {"ahead_by": int(request.repo.git("rev-list", "--count", f"{base}..{head}"))}


@route("GET", "{repo}/releases")
def list_releases(request):
    return page(request, list(request.repo.tables["releases"].values())[::-1])


@route("POST", "{repo}/releases")
def create_release(request):
    """Any number of drafts can name one tag, and none of them makes it."""
    repo, given = request.repo, request.body
    releases, tag = repo.tables["releases"], given["tag_name"]
    target = commit_at(repo, given.get("target_commitish", "main"))
    if not target or any(not old["draft"] and old["tag_name"] == tag for old in releases.values()):
        raise Reply(422, "Validation Failed")
    if not given["draft"] and not commit_at(repo, f"refs/tags/{tag}"):
        repo.git("update-ref", f"refs/tags/{tag}", target)
    release = {**given, "html_url": f"https://github.com/{repo.name}/releases/tag/{tag}"}
    releases[len(releases)] = release
    return Reply(201, release)


@route("GET", "{repo}/pulls")
def open_pulls_into(request):
    wanted = "open", request.query["base"]
    return page(request, [issue for issue in request.repo.issues.values()
                          if (issue["state"], issue.get("base")) == wanted])
