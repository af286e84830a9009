"""Pull requests on the bare repository, their checks, and the rules of a branch."""

import re
import subprocess

from hub import LOGIN, GraphError, Reply, check_lengths, connection, control, operation, page, repos
from hub import route
from routes_issues import add_issue, authored

ACTIONS_APP = 15368
AS_GITHUB = "-c", "user.name=GitHub", "-c", "user.email=noreply@github.com"
CLOSING = re.compile(r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +#(\d+)", re.I)


def tip(repo, branch):
    return repo.git("for-each-ref", "--format=%(objectname)", f"refs/heads/{branch}")


@control
def pull(repo, number):
    """As it is now. Set its "review" or "merge_state" to have GitHub say that."""
    found = repo.issues[int(number)]
    head = tip(repo, found["head"]) if found["state"] == "open" and not found["fork"] else None
    if head and head != found["sha"]:
        found["sha"] = head
        repo.git("update-ref", f"refs/pull/{number}/head", head)
    return found


@control
def add_pull(repo, head, base="main", title="By hand", body="", draft=False, fork=False):
    number = add_issue(repo, title, body, LOGIN, pull_request={}, head=head, base=base, draft=draft,
                       fork=fork, sha="f" * 40, merged=None, auto=None, reviews=[])
    pull(repo, number)["html_url"] = f"https://github.com/{repo.name}/pull/{number}"
    return number


@control
def add_check(repo, branch, name, conclusion="SUCCESS", log=None, app=ACTIONS_APP, **job):
    """On the branch's head. No conclusion is a run under way, and no app a commit status.

    A job has a `workflow`, a `suite` (its own by default), and a `start` and `end` in minutes.
    """
    runs = repo.tables["check_runs"]
    runs[len(runs) + 1] = {"sha": tip(repo, branch), "name": name, "conclusion": conclusion,
                           "log": log, "app": app, "workflow": 1, "suite": 1000 + len(runs),
                           "suite_status": "COMPLETED", "start": 0, "end": 1, **job}


@control
def run_ci(repo, judge):
    """Each new head gets a check "ci". judge(head) gives None to pass, or the log of a failure."""
    repo.tables["ci"]["judge"] = judge


def checks_of(repo, sha):
    for number, run in repo.tables["check_runs"].items():
        if run["sha"] != sha:
            continue
        if not run["app"]:
            yield {"context": run["name"], "state": run["conclusion"] or "PENDING",
                   "description": run["log"]}
            continue
        workflow = {"event": "pull_request",
                    "workflow": {"name": "CI", "databaseId": run["workflow"]}}
        yield {"name": run["name"], "databaseId": number, "conclusion": run["conclusion"],
               "status": "COMPLETED" if run["conclusion"] else "IN_PROGRESS",
               "startedAt": f"2027-01-01T00:{run['start']:02}:00Z",
               "completedAt": run["conclusion"] and f"2027-01-01T00:{run['end']:02}:00Z",
               "checkSuite": {"app": {"databaseId": run["app"]}, "databaseId": run["suite"],
                              "status": run["suite_status"],
                              "workflowRun": workflow if run["app"] == ACTIONS_APP else None}}


def merged_tree(repo, found):
    try:
        return repo.git("merge-tree", "--write-tree", found["base"], found["sha"])
    except subprocess.CalledProcessError:
        return None


def merge_state(repo, found):
    if found["state"] != "open" or found["fork"]:
        return "UNKNOWN"
    if found.get("unsettled"):  # for so many reads
        found["unsettled"] -= 1
        return "UNKNOWN"
    if not merged_tree(repo, found):
        return "DIRTY"
    if repo.tables["ci"].get("strict") and repo.git("rev-list", f"{found['sha']}..{found['base']}"):
        return "BEHIND"
    return found.get("merge_state", "CLEAN")


def as_node(repo, number):
    found = pull(repo, number)
    judge = repo.tables["ci"].get("judge")
    if judge and found["state"] == "open" and not any(checks_of(repo, found["sha"])):
        log = judge(found["sha"])
        add_check(repo, found["head"], "ci", "FAILURE" if log else "SUCCESS", log)
    checks = list(checks_of(repo, found["sha"]))
    rollup = {"contexts": connection({}, checks)} if checks else None
    return {"id": found["node_id"], "number": number, "url": found["html_url"],
            "body": found["body"], "isDraft": found["draft"], "isCrossRepository": found["fork"],
            "state": "MERGED" if found["merged"] else found["state"].upper(),
            "headRefName": found["head"], "headRefOid": found["sha"], "baseRefName": found["base"],
            "mergeCommit": found["merged"] and {"oid": found["merged"]},
            "mergeStateStatus": merge_state(repo, found), "reviewDecision": found.get("review"),
            "autoMergeRequest": found["auto"] and {"enabledAt": "2027-01-01T00:00:00Z"},
            "commits": {"nodes": [{"commit": {"oid": found["sha"], "statusCheckRollup": rollup}}]}}


def named_repo(variables):
    return repos[f"{variables['owner']}/{variables['name']}".lower()]


@operation("query PullsOfBranches")
def pulls_of_branches(request, variables):
    repo = named_repo(variables)
    newest_first = sorted(repo.issues.items(), reverse=True)
    return {"repository": {
        alias: {"nodes": [as_node(repo, number) for number, issue in newest_first
                          if issue.get("head") == variables[name]][:10]}
        for alias, name in re.findall(r"(\w+):pullRequests\(headRefName:\$(\w+)",
                                      request.body["query"])}}


@operation("query CommitChecks")
def commit_checks(request, variables):
    contexts = connection(variables, list(checks_of(named_repo(variables), variables["oid"])))
    return {"repository": {"object": {"statusCheckRollup": {"contexts": contexts}}}}


def invalid(message):
    return Reply(422, {"message": "Validation Failed",
                       "errors": [{"resource": "PullRequest", "code": "custom",
                                   "message": message}]})


@route("POST", "{repo}/pulls")
def create_pull(request):
    repo, head, base = request.repo, request.body["head"], request.body["base"]
    check_lengths(request.body)
    if not tip(repo, head) or not repo.git("rev-list", f"{base}..{head}"):
        raise invalid(f"No commits between {base} and {head}")
    if any((issue.get("head"), issue["state"], issue.get("fork")) == (head, "open", False)
           for issue in repo.issues.values()):
        raise invalid(f"A pull request already exists for {head}.")
    return Reply(201, pull(repo, add_pull(repo, **request.body)))


@route("PATCH", r"{repo}/pulls/(\d+)")
def edit_pull(request, number):
    check_lengths(request.body)
    pull(request.repo, number).update(request.body)
    return pull(request.repo, number)


@control
def merge_pull(repo, number, method="squash", message="Merged by hand"):
    """As an administrator, whom no rule stops."""
    found = pull(repo, number)
    tree = found["state"] == "open" and not found["draft"] and merged_tree(repo, found)
    if not tree:
        raise Reply(405, "Pull Request is not mergeable")
    parents = ["-p", found["base"]] + ["-p", found["sha"]] * (method == "merge")
    found.update(state="closed", merged=repo.git(*AS_GITHUB, "commit-tree", tree, *parents,
                                                 input=message))
    repo.git("update-ref", f"refs/heads/{found['base']}", found["merged"])
    for issue in CLOSING.findall(f"{found['body']} {message}") if found["base"] == "main" else ():
        repo.issues.get(int(issue), {}).update(state="closed", state_reason="completed")


def merge_methods(repo):
    """Those that its ruleset allows."""
    return repo.tables["rules"].get("methods", ["merge", "squash", "rebase"])


@route("PUT", r"{repo}/pulls/(\d+)/merge")
def merge(request, number):
    found, fields = pull(request.repo, number), request.body
    if fields.get("sha", found["sha"]) != found["sha"]:
        raise Reply(409, "Head branch was modified. Review and try the merge again.")
    method, title = fields.get("merge_method", "merge"), fields.get("commit_title", found["title"])
    if method == "squash" and not request.repo.fields.get("allow_squash_merge", True):
        raise Reply(405, "Squash merges are not allowed on this repository.")
    if method not in merge_methods(request.repo):
        raise Reply(405, "Repository rule violations found")
    merge_pull(request.repo, number, method, f"{title}\n\n{fields.get('commit_message', '')}")
    return {"sha": found["merged"], "merged": True, "message": "Pull Request successfully merged"}


@operation("enablePullRequestAutoMerge")
def enable_auto_merge(request, variables):
    repo, number = next((repo, number) for repo in repos.values()
                        for number, issue in repo.issues.items()
                        if issue["node_id"] == variables["id"])
    if variables["head"] != pull(repo, number)["sha"]:
        raise GraphError("UNPROCESSABLE", "Head branch was modified")
    if not repo.fields.get("allow_auto_merge"):
        raise GraphError("UNPROCESSABLE", "Auto merge is not allowed for this repository")
    rules = repo.tables["rules"]
    if not (rules.get("legacy") or rules.get("ruleset")):
        status = "has_hooks" if rules.get("hooks") else "unstable"
        raise GraphError("UNPROCESSABLE", f"Pull request Pull request is in {status} status")
    pull(repo, number)["auto"] = variables["method"]
    return {"enablePullRequestAutoMerge": {"clientMutationId": None}}


@route("GET", r"{repo}/pulls/(\d+)/reviews")
def list_reviews(request, number):
    return page(request, pull(request.repo, number)["reviews"])


@route("POST", r"{repo}/pulls/(\d+)/reviews")
def create_review(request, number):
    found, event = pull(request.repo, number), request.body["event"]
    if event != "COMMENT" and found["user"]["login"] == LOGIN:
        raise Reply(422, {"message": "Unprocessable Entity",
                          "errors": ["Review Can not approve your own pull request"]})
    state = {"APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED"}.get(event, "COMMENTED")
    found["reviews"].append({**authored(LOGIN), **request.body, "state": state})
    return found["reviews"][-1]


@route("GET", r"{repo}/actions/jobs/(\d+)/logs")
def job_log(request, number):
    raise Reply(302, None, {"Location": f"https://api.github.com/repos/{request.repo.name}"
                                        f"/stored-logs/{number}"})


@route("GET", r"{repo}/stored-logs/(\d+)")
def stored_log(request, number):
    return Reply(200, request.repo.tables["check_runs"][int(number)]["log"].encode())


@route("GET", r"{repo}/check-runs/(\d+)")
def check_run(request, number):
    log = request.repo.tables["check_runs"][int(number)]["log"]
    return {"id": int(number), "output": {"title": "Failed", "summary": log, "text": None}}


@control
def protect(repo, legacy=(), ruleset=(), app=None):
    """The names of the checks that every branch requires, by each of the two means."""
    repo.tables["rules"].update(legacy=legacy, ruleset=ruleset, app=app)


@route("GET", "{repo}/branches/(.+)")
def describe_branch(request, name):
    names = request.repo.tables["rules"].get("legacy", ())
    checks = [{"context": context, "app_id": None} for context in names]
    if not (commit := tip(request.repo, name)):
        raise Reply(404, "Branch not found")
    return {"name": name, "commit": {"sha": commit}, "protected": bool(names),
            "protection": {"required_status_checks": {"contexts": names, "checks": checks}}}


@route("GET", "{repo}/rules/branches/(.+)")
def branch_rules(request, name):
    rules = request.repo.tables["rules"]
    methods = {"type": "pull_request",
               "parameters": {"allowed_merge_methods": merge_methods(request.repo)}}
    return page(request, [{"type": "deletion", "ruleset_source_type": "Repository"}, methods] + [
        {"type": "required_status_checks", "ruleset_source_type": "Organization", "parameters": {
            "required_status_checks": [{"context": context, "integration_id": rules["app"]}]}}
        for context in rules.get("ruleset", ())])
