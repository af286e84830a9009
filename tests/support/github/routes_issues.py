"""Issues, their labels and their comments."""

import itertools
import time

from hub import API, LOGIN, Reply, check_lengths, control, page, route

ids = itertools.count(5000)


def authored(author):
    return {"id": next(ids), "user": {"login": author, "type": "User"},
            "created_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            "author_association": "OWNER" if author == LOGIN else "NONE"}


def place(repo, issue):
    repo.last_number = number = repo.last_number + 1
    issue.update(number=number, repository_url=f"{API}/repos/{repo.name}",
                 html_url=f"https://github.com/{repo.name}/issues/{number}")
    repo.issues[number] = issue
    return number


def as_labels(names):
    return [{"name": name} for name in dict.fromkeys(names)]


@control
def add_issue(repo, title, body=None, author="visitor", labels=(), **fields):
    """Returns its number. Pull requests take theirs from here too."""
    issue = {**authored(author), "title": title, "body": body, "state": "open", "comments": 0,
             "state_reason": None, "labels": as_labels(labels), **fields}
    issue["node_id"] = f"I_{issue['id']}"
    return place(repo, issue)


@control
def add_comment(repo, number, body, author="visitor"):
    comment = {**authored(author), "body": body,
               "issue_url": f"{API}/repos/{repo.name}/issues/{number}"}
    repo.tables["comments"][comment["id"]] = comment
    repo.issues[number]["comments"] += 1
    return comment


@control
def delete_issue(repo, number):
    repo.tables["departed"][number] = Reply(410, "This issue was deleted")
    del repo.issues[number]


@control
def transfer_issue(repo, number, to):
    location = f"{API}/repos/{to.name}/issues/{place(to, repo.issues.pop(number))}"
    repo.tables["departed"][number] = Reply(301, "Moved Permanently", {"Location": location})


@route("GET", r"{repo}/issues/(\d+)")
def find_issue(request, number):
    if int(number) not in request.repo.issues:
        raise request.repo.tables["departed"].get(int(number), Reply(404, "Not Found"))
    return request.repo.issues[int(number)]


@route("GET", "{repo}/issues")
def list_issues(request):
    state, creator = request.query.get("state", "open"), request.query.get("creator")
    issues = [issue for issue in request.repo.issues.values()
              if state in ("all", issue["state"]) and creator in (None, issue["user"]["login"])]
    return page(request, issues if request.query.get("direction") == "asc" else issues[::-1])


@route("POST", "{repo}/issues")
def create_issue(request):
    repo, fields = request.repo, request.body
    if repo.fields.get("has_issues") is False:
        raise Reply(410, "Issues are disabled for this repo")
    check_lengths(fields)
    number = add_issue(repo, fields["title"], fields.get("body"), LOGIN, fields.get("labels", ()))
    return Reply(201, repo.issues[number])


@route("PATCH", r"{repo}/issues/(\d+)")
def edit_issue(request, number):
    issue = find_issue(request, number)
    check_lengths(request.body)
    issue.update(request.body)
    if "labels" in request.body:
        issue["labels"] = as_labels(request.body["labels"])
    return issue


@route("GET", r"{repo}/issues/(?:(\d+)/)?comments")
def list_comments(request, number):
    return page(request, [comment for comment in request.repo.tables["comments"].values()
                          if comment["created_at"] >= request.query.get("since", "")
                          and (not number or comment["issue_url"].endswith(f"/{number}"))])


@route("POST", r"{repo}/issues/(\d+)/comments")
def create_comment(request, number):
    find_issue(request, number)
    check_lengths(request.body)
    return Reply(201, add_comment(request.repo, int(number), request.body["body"], LOGIN))


@route("DELETE", r"{repo}/issues/comments/(\d+)")
def delete_comment(request, number):
    comment = request.repo.tables["comments"].pop(int(number))
    request.repo.issues[int(comment["issue_url"].split("/")[-1])]["comments"] -= 1
    return Reply(204)
