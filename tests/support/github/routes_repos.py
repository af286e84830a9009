"""The login, and a repository's description."""

from hub import LOGIN, route


@route("GET", "/user")
def user(request):
    return {"login": LOGIN, "type": "User"}


@route("GET", "{repo}")
def describe(request):
    repo = request.repo
    owner, name = repo.name.split("/")
    seen = {"private": repo.visibility != "public", "visibility": repo.visibility}
    return {"id": repo.id, "node_id": f"R_{repo.id}", "name": name, "full_name": repo.name,
            "owner": {"login": owner, "type": "Organization", "node_id": f"O_{owner}"},
            "html_url": f"https://github.com/{repo.name}",
            "clone_url": f"https://github.com/{repo.name}.git", "default_branch": "main",
            "has_issues": True, "has_wiki": True, "archived": False,
            "permissions": {"admin": True, "push": True, "triage": True, "pull": True},
            **(seen if repo.visibility else {}), **repo.fields}
