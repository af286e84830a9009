#include "flow/pull_commands.h"

#include "base/fs.h"
#include "flow/pull_text.h"
#include "git/objects.h"
#include "git/presence.h"
#include "git/remote.h"
#include "land/land.h"
#include "plan/ownership.h"

static bool open_task(struct runner *runner, const struct task *t, struct project *project,
		      struct branch *branch, struct err *e)
{
	return project_load(runner->ws, t->file.project, project, e) &&
	       task_branch_name(runner->ws, t, &branch->name, e) &&
	       repo_open(runner->ws->arena, runner->ws->root, &runner->repo, e) &&
	       branches_read(&runner->repo, BRANCHES(branch), e);
}

static bool post_review(struct forge *forge, const struct pr_request *request,
			const struct pull *pull, struct err *e)
{
	const struct workspace *ws = forge->runner->ws;
	struct pull_review review = {
		request->approves	    ? "APPROVE"
		: request->requests_changes ? "REQUEST_CHANGES"
					    : "COMMENT",
		str_format(ws->arena, "Reviewed by %s.", forge->runner->caller->id),
		request->with_verdicts};
	bool is_new = false;

	if (request->with_verdicts && !pull_verdicts_text(ws, request->task, &review.body, e))
		return false;
	if (!forge_done(forge, pull_review(&forge->outlet, &review, pull, &is_new, e)))
		return false;
	if (is_new)
		report_step(ws->report, "%s the review on %s",
			    ws->dry_run ? "would post" : "posted", pull->url);
	else
		report_step(ws->report, "%s already has this review", pull->url);
	return true;
}

static void describe_reviewed(const struct task *t, const struct pull *pull, struct datum *result)
{
	struct datum *row = push_object(put_array(result, "tasks"));

	put_text(row, "id", t->id);
	put_text(row, "task", t->file.name);
	put_text(row, "outcome", "in-review");
	put_text(row, "pr", pull->url);
}

/* A verdict is about the pull request as it stands, so only --auto checks or pushes. */
static bool review(struct runner *runner, const struct pr_request *request, struct datum *result,
		   struct err *e)
{
	bool is_verdict = request->approves || request->requests_changes;
	const struct pull *pull = NULL;
	struct project project;
	struct branch branch;
	struct forge forge;

	if (!open_task(runner, request->task, &project, &branch, e) ||
	    !forge_open(runner, &project, &forge, e))
		return false;
	forge.outlet.include_internal = request->include_internal;
	if (!forge_admit(&forge, e) ||
	    (is_verdict && !forge_find_pull(&forge, branch.name, &pull, e)))
		return false;
	if (request->with_verdicts && !forge.outlet.shows_internal)
		return err_set(e, ERR_REFUSED,
			       "verdicts are internal, and %s; drop --with-verdicts",
			       outlet_why_withheld(&forge.outlet));

	const task_list task = {request->task, 1};
	if (!pull || pull->state != PULL_OPEN)
		return deliver(runner, &request->how, &task, result, e) &&
		       forge_find_pull(&forge, branch.name, &pull, e) &&
		       (!pull || post_review(&forge, request, pull, e));
	if (!request->how.auto_merge)
		describe_reviewed(request->task, pull, result);
	return post_review(&forge, request, pull, e) &&
	       (!request->how.auto_merge || deliver(runner, &request->how, &task, result, e));
}

bool pr_open(struct runner *runner, struct pr_request *request, struct datum *result, struct err *e)
{
	runner->into = request->how.into;
	request->how.mode = "pr";
	request->how.lands = request->how.no_merge = true;
	if (request->approves && request->requests_changes)
		return err_set(e, ERR_USAGE, "give --approve or --request-changes, not both");
	if (request->how.auto_merge && (request->how.draft || request->requests_changes))
		return err_set(e, ERR_USAGE, "that pull request could not be merged; drop --auto");
	if (!task_require_branch(runner->ws, request->task, &(struct branch){0}, e) ||
	    !ownership_require(runner->caller, request->task, e))
		return false;
	return request->with_verdicts || request->approves || request->requests_changes
		       ? review(runner, request, result, e)
		       : deliver(runner, &request->how, &(task_list){request->task, 1}, result, e);
}

struct finding {
	const char *state, *reason;
	const char *command; /* that takes it further, or NULL */
};

static bool judge_open(struct forge *forge, const struct pull *pull, struct finding *found,
		       struct datum *described, struct err *e)
{
	struct pull_standing standing;

	if (!forge_judge(forge, pull, pull->head_commit, &standing, e))
		return false;

	*found = (struct finding){"landing", standing.summary,
				  pull_needs_mending(&standing) ? "work" : "pr land"};
	put_text(described, "checks", check_state_names[standing.checks]);
	put_bool(described, "auto_merge", pull->auto_merges);
	return true;
}

static bool ask_github(struct forge *forge, const struct task *t, const struct branch *branch,
		       struct finding *found, struct datum *described, struct err *e)
{
	const struct pull *pull;

	if (!forge_find_pull(forge, branch->name, &pull, e))
		return false;
	if (!pull || !task_pull_is_current(t, branch, pull)) {
		if (branch->commit)
			*found = (struct finding){"orphaned", "its branch has no pull request",
						  "pr"};
		return true;
	}
	put_int(described, "number", pull->number);
	put_text(described, "pr", pull->url);
	put_text(described, "head", pull->head_commit);
	put_text(described, "merge_commit", pull->merge_commit);
	if (pull->state == PULL_OPEN)
		return judge_open(forge, pull, found, described, e);
	if (pull->state == PULL_CLOSED)
		*found = (struct finding){"orphaned", "its pull request was closed", "pr"};
	else
		*found = (struct finding){"merged", "its pull request was merged",
					  branch->commit ? "pr land" : NULL};
	return true;
}

bool pr_status(struct runner *runner, const struct task *t, struct datum *described, struct err *e)
{
	struct finding found = {"unknown", "it has no branch and no pull request"};
	enum presence presence = PRESENCE_LACKING;
	struct arena *a = runner->ws->arena;
	struct project project;
	struct branch branch, trunk;
	struct forge forge;

	if (!open_task(runner, t, &project, &branch, e) ||
	    !runner_find_trunk(runner, &project, &trunk, e))
		return false;

	bool is_open = forge_open(runner, &project, &forge, e);
	/* Without a link, git alone answers, as when GitHub cannot be reached. */
	if (!is_open && project_is_linked(&project))
		return false;
	put_text(described, "id", t->id);
	put_text(described, "task", t->file.name);
	if (!is_open || !ask_github(&forge, t, &branch, &found, described, e)) {
		if (e->kind == ERR_INTERRUPTED)
			return false;
		found.reason = str_dup(a, str_of(e->text));
	}

	bool is_settled = str_equal(found.state, "merged") || str_equal(found.state, "landing");
	if (!is_settled && branch.commit &&
	    !presence_find(&runner->repo, &trunk, &branch, &presence, e))
		return false;
	if (presence == PRESENCE_LANDED ||
	    (!is_settled && !branch.commit &&
	     git_contains(&runner->repo, trunk.commit, land_logged_commit(t))))
		found = (struct finding){"merged", "trunk has its work"};
	put_text(described, "state", found.state);
	put_text(described, "reason", found.reason);
	put_text(described, "branch", branch.commit ? branch.name : NULL);
	if (found.command)
		put_text(described, "next",
			 str_format(a, "dacli %s --task %s", found.command, task_ref(t)));
	return true;
}

bool pr_fetch(const struct runner *runner, const struct project *project, const struct task *t,
	      int number, struct err *e)
{
	const struct workspace *ws = runner->ws;
	const struct repo *repo = &runner->repo;
	auto_close int lock = -1;
	struct branch branch;
	struct forge forge;
	const char *head;

	/* An agent's call must not use the operator's access to the remote. */
	if (!number || ws->dry_run || runner->parent || !project_is_linked(project))
		return true;
	if (!forge_open(runner, project, &forge, e) || !task_branch_name(ws, t, &branch.name, e) ||
	    !branches_read(repo, BRANCHES(&branch), e) ||
	    !remote_read(repo, str_format(ws->arena, "refs/pull/%d/head", number), &head, e))
		return false;
	if (!head)
		return err_set(e, ERR_NOT_FOUND, "%s has no pull request #%d; check the number",
			       forge.name, number);
	if (!str_equal(branch.commit, head) &&
	    (!task_lock(ws, t, &lock, e) || !remote_fast_forward(repo, &branch, head, e)))
		return false;
	return str_equal(branch.commit, head) ||
	       err_set(e, ERR_REFUSED,
		       "%s has commits that pull request #%d lacks; push them, or drop --pr-number",
		       branch.name, number);
}
