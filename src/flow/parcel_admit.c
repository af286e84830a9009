/* The gates of a delivery. */
#include "flow/forge.h"
#include "flow/parcel.h"
#include "flow/stage.h"
#include "flow/terms.h"
#include "git/objects.h"
#include "land/criteria.h"
#include "land/scope.h"
#include "plan/ownership.h"
#include "plan/proposal.h"
#include "plan/slice.h"
#include "store/event_query.h"

static bool refuse(struct parcel *p, const char *reason, const char *next)
{
	p->next = next;
	return parcel_stop(p, PARCEL_REFUSED, ERR_REFUSED, reason);
}

static bool is_done(const struct parcel *p)
{
	return p->task.file.status == TASK_DONE;
}

static bool find_trunk(struct parcel *p, const struct project *project, struct err *e)
{
	const char *into = p->how->into;

	if (into && str_equal(into, p->branch.name))
		return err_set(e, ERR_USAGE, "%s cannot land on itself; give another --into", into);
	return runner_find_trunk(p->runner, project, &p->trunk, e);
}

static bool locate(struct parcel *p, const struct project *project, struct err *e)
{
	const struct runner *runner = p->runner;

	p->presence = PRESENCE_TRIVIAL;
	return task_branch_name(runner->ws, &p->task, &p->branch.name, e) &&
	       (!runner->repo.git_dir ||
		(find_trunk(p, project, e) &&
		 branches_read(&runner->repo, BRANCHES(&p->branch), e) &&
		 (!p->branch.commit ||
		  presence_find(&runner->repo, &p->trunk, &p->branch, &p->presence, e)) &&
		 scope_of_branch(runner->ws, &runner->repo, &p->task, &p->trunk, &p->branch,
				 &p->standard.rules.claims, e)));
}

static bool find_vouched(struct parcel *p, struct err *e)
{
	event_list pending;

	p->vouched = p->how->accepts && !p->how->only_if_proposed;
	if (!p->how->accepts || p->vouched || is_done(p))
		return true;
	if (!events_find(p->runner->ws, &(struct event_filter){.task = &p->task, .pending = true},
			 &pending, e))
		return false;
	vec_each (event, &pending)
		p->vouched |= proposal_asks_to_close(event);
	return true;
}

static void set_standard(struct parcel *p, const struct project *project)
{
	struct standard *standard = &p->standard;

	standard->rules.checks = stored_checks(&p->task, project);
	if (p->how->verify)
		strv_push_unique(p->task.doc.arena, &standard->rules.checks, p->how->verify);
	terms_complete(p->runner, &p->task, project, 0, standard);
	standard->keeps_history = !delivery_is_by_pr(p->how) || p->how->merge_commit;
	standard->leaves_criteria = true;
	standard->allows_unchecked = true; /* the gates below have seen to that */
	p->landing = (struct landing){p->runner, &p->task, standard, p->trunk.name, p->branch.name};
}

static bool has_open_command_criterion(const checkbox_list *criteria)
{
	vec_each (criterion, criteria)
		if (!criterion->ticked && criterion_quotes_command(criterion->text))
			return true;
	return false;
}

/* Why the caller's word is not enough to close it, or NULL. */
static const char *objection_to_accepting(const struct parcel *p)
{
	checkbox_list criteria = task_criteria(&p->task);
	bool has_check = p->standard.rules.checks.len;

	if (!criteria.len && !p->how->allow_unverified && !doc_get(&p->task.doc, "verify"))
		return "it has no criteria; add some, or pass --allow-unverified";
	if (!has_check && p->how->require_verify)
		return "a check is required and it has none; pass --verify <cmd>";
	if (!has_check && has_open_command_criterion(&criteria))
		return "it has a command criterion; prove that with --verify <cmd>";
	if (!p->trunk.commit && p->standard.rules.checks.len > (p->how->verify != NULL))
		return "its stored checks run confined, on a commit, and there is none; make one";
	if (p->how->require_independent &&
	    str_equal(task_summarize(&p->task).claimant, p->runner->caller->id))
		return "you were the last to claim it; have someone else accept it";
	return NULL;
}

static bool route_without_work(struct parcel *p)
{
	/* The project's check passes on trunk whether or not this task was done. */
	bool has_proof = p->how->verify || stored_checks(&p->task, NULL).len ||
			 (p->presence == PRESENCE_LANDED && p->standard.rules.checks.len);

	if (p->vouched && !is_done(p) &&
	    (!p->how->only_if_proposed || has_proof || p->how->allow_unverified))
		return parcel_stop(p, PARCEL_TO_CHECK_ON_TRUNK, 0, NULL);
	if (!is_done(p))
		p->next = parcel_command(p, "accept");
	if (p->branch.commit)
		return parcel_stop(p, PARCEL_ALREADY_LANDED, 0, NULL);
	if (is_done(p))
		return parcel_stop(p, PARCEL_ALREADY_DONE, 0, NULL);
	return parcel_stop(p, PARCEL_SKIPPED, 0,
			   p->vouched ? "it has no branch, and no check of its own"
				      : "it has no branch");
}

static bool route_with_work(struct parcel *p)
{
	const struct delivery *how = p->how;
	const char *accepted = doc_get(&p->task.doc, ACCEPTED_KEY);
	struct arena *a = p->task.doc.arena;

	if (how->reviewed && !str_equal(how->reviewed, p->branch.commit))
		return refuse(p, "its branch has changed since the review; have it reviewed again",
			      NULL);
	if (accepted && !p->vouched && !str_equal(accepted, p->branch.commit))
		return refuse(p,
			      str_format(a, "%s has changed since it was accepted at %s",
					 p->branch.name, git_short(a, accepted)),
			      parcel_command(p, "accept --defer-landing"));
	if (!how->lands && (!p->vouched || (is_done(p) && str_equal(accepted, p->branch.commit)))) {
		p->next = parcel_command(p, p->forge ? "pr land --task" : "merge --task");
		return parcel_stop(p, is_done(p) ? PARCEL_ALREADY_DONE : PARCEL_SKIPPED, 0, NULL);
	}
	if (stage_of(&p->task) == STAGE_RUNNING && !is_done(p) && !p->vouched && !how->force)
		return refuse(p, "no agent has finished with it; add --force to land it as it is",
			      str_format(a, "dacli work --task %s", task_ref(&p->task)));
	if (how->lands && (!how->no_merge || how->auto_merge) && !p->standard.rules.checks.len &&
	    !how->allow_unverified)
		return refuse(p,
			      "there is no check to verify it with; pass --verify <cmd>, or "
			      "--allow-unverified",
			      NULL);
	return true;
}

bool delivery_allowed(const struct delivery *how, const struct project *project, struct err *e)
{
	if (!how->lands || str_equal(how->mode, "local") ||
	    (delivery_is_by_pr(how) ? project_is_linked(project) : !project_lands_by_pr(project)))
		return true;
	if (project_is_linked(project))
		return err_set(
			e, ERR_REFUSED,
			"project %s lands by pull request; add --pr, or --landing-mode local",
			project->slug);
	return err_set(e, ERR_REFUSED,
		       "to land by pull request, run `dacli github link %s`; or use `dacli push`, "
		       "or --landing-mode local",
		       project->slug);
}

static bool may_deliver(const struct parcel *p, const struct project *project, struct err *e)
{
	const struct actor *caller = p->runner->caller;
	const struct delivery *how = p->how;
	const struct task *t = &p->task;

	if (!delivery_allowed(how, project, e) || !task_require_workable(t, e) ||
	    !slices_require_delivered(p->runner->ws, t, e) || !ownership_require(caller, t, e))
		return false;
	if (how->lands && !how->mode && doc_get(&t->doc, LANDS_BY_KEY))
		return err_set(e, ERR_REFUSED,
			       "it lands by pull request; add --pr, or --landing-mode local");
	if (!p->vouched || is_done(p) || actor_may_change(caller, task_owner(t)))
		return true;
	if (!how->force && !how->only_if_proposed)
		return err_set(e, ERR_REFUSED, "it belongs to %s; add --force to adopt it",
			       task_owner(t));
	return ownership_require_absent(p->runner->ws, caller, t, e);
}

bool parcel_admit(struct parcel *p, struct err *e)
{
	const struct workspace *ws = p->runner->ws;
	struct task *t = &p->task;
	struct project project;

	if ((!ws->dry_run && !task_lock(ws, t, &p->lock, e)) || !task_load(ws, &t->file, t, e) ||
	    !project_load(ws, t->file.project, &project, e) ||
	    !terms_are_well_spelt(t, &project, e) || !find_vouched(p, e) ||
	    !may_deliver(p, &project, e) || (p->forge && !parcel_meet_pull(p, e)) ||
	    !locate(p, &project, e))
		return false;
	if (parcel_is_merged(p)) /* whatever was changed on the way */
		p->presence = PRESENCE_LANDED;
	set_standard(p, &project);

	const char *objection = p->vouched && !is_done(p) ? objection_to_accepting(p) : NULL;
	return objection ? refuse(p, objection, NULL) : parcel_route(p);
}

bool parcel_route(struct parcel *p)
{
	/* GitHub has merged it; or a dacli moved trunk, and died before it could say so. */
	p->commit = p->presence && p->trunk.name ? land_find_landed(&p->landing) : NULL;
	if (p->commit)
		return parcel_stop(p, PARCEL_LANDED, 0, NULL);
	return p->presence ? route_without_work(p) : route_with_work(p);
}
