/* A delivery by pull request, and what GitHub has to say about an acceptance. */
#include "base/fs.h"
#include "flow/job.h"
#include "flow/parcel.h"
#include "flow/pull_text.h"
#include "flow/task_pull.h"

/* The parcels of one project, whose pull requests are read together. */
struct consignment {
	struct project project;
	struct forge forge;
	strv branches;
	VEC(struct parcel *) parcels;
};

static bool concerns_github(const struct parcel *p, const struct project *project)
{
	if (p->how->lands)
		return delivery_is_by_pr(p->how);
	return p->runner->repo.git_dir && project_is_linked(project) &&
	       task_lands_by_pr(&p->task, project);
}

static bool consult(struct consignment *c, struct err *e)
{
	const struct parcel *first = c->parcels.items[0];
	struct map pulls;

	if (!forge_open(first->runner, &c->project, &c->forge, e) ||
	    !forge_find_pulls(&c->forge, &c->branches, &pulls, e))
		return false;
	vec_each (p, &c->parcels)
		(*p)->pull = map_get(&pulls, (*p)->branch.name);
	if (!first->how->lands)
		return forge_read_policy(&c->forge, e);
	return forge_admit(&c->forge, e);
}

/* An acceptance needs trunk to follow only if that is where the work now is. */
static bool follow(struct consignment *c, struct err *e)
{
	vec_each (p, &c->parcels)
		if ((*p)->how->lands || ((*p)->pull && (*p)->pull->state == PULL_MERGED))
			return forge_follow(&c->forge, e);
	return true;
}

static bool consign(struct parcel *p, struct map *by_project, struct err *e)
{
	const struct workspace *ws = p->runner->ws;
	struct consignment *c = map_get(by_project, p->task.file.project);

	if (!c) {
		c = arena_new(ws->arena, struct consignment);
		map_put(by_project, p->task.file.project, c);
		if (!project_load(ws, p->task.file.project, &c->project, e))
			return false;
	}
	if (!concerns_github(p, &c->project))
		return true;
	if (!task_branch_name(ws, &p->task, &p->branch.name, e))
		return false;
	p->forge = &c->forge;
	strv_push(ws->arena, &c->branches, p->branch.name);
	vec_push(ws->arena, &c->parcels, p);
	return true;
}

bool parcels_consult(struct parcel *parcels, size_t count, struct err *e)
{
	if (!count || (parcels->how->lands && !delivery_is_by_pr(parcels->how)))
		return true;

	struct map by_project = {parcels->runner->ws->arena};
	for (size_t i = 0; i < count; i++)
		if (!consign(&parcels[i], &by_project, e))
			return false;
	for (size_t i = 0; i < by_project.cap; i++) {
		struct consignment *c = by_project.entries[i].value;

		if (!c || !c->parcels.len)
			continue;
		if (!consult(c, e)) {
			if (parcels->how->lands || e->kind == ERR_INTERRUPTED)
				return false;
			vec_each (p, &c->parcels)
				(*p)->unobserved = str_dup(by_project.arena, str_of(e->text));
		}
		if (!follow(c, e))
			return false;
	}
	return true;
}

static bool hold_to_required_checks(struct parcel *p, struct err *e)
{
	struct arena *a = p->task.doc.arena;
	const struct forge *forge = p->forge;

	if (p->unobserved && !p->how->allow_unobservable)
		return err_set(e, ERR_REFUSED,
			       "the checks that GitHub requires cannot be read (%s); try again, or "
			       "add --allow-unobservable-check-policy",
			       p->unobserved);
	if (p->unobserved)
		p->policy_line = str_format(a, "check policy of %s not observed, waived by %s: %s",
					    forge->name, p->runner->caller->id, p->unobserved);
	if (p->unobserved || !forge->required.len || !p->pull || p->pull->state == PULL_CLOSED)
		return true;

	const struct pull *pull = p->pull;
	const strv unmet = checks_unmet(a, pull, &forge->required);
	if (pull->state == PULL_OPEN && !str_equal(pull->head_commit, p->branch.commit))
		return err_set(e, ERR_REFUSED,
			       "pull request #%d lacks its latest commit; run `dacli pr --task %s`",
			       pull->number, task_ref(&p->task));
	if (unmet.len)
		return err_set(e, ERR_REFUSED, "the required check %s has not passed at %s; see %s",
			       strv_summary(a, &unmet), git_short(a, pull->head_commit), pull->url);
	p->policy_line =
		str_format(a, "the %zu required check(s) of %s passed at %s", forge->required.len,
			   forge->name, git_short(a, pull->head_commit));
	return true;
}

bool parcel_meet_pull(struct parcel *p, struct err *e)
{
	bool is_done = p->task.file.status == TASK_DONE;

	if (!branches_read(&p->runner->repo, BRANCHES(&p->branch), e))
		return false;
	if (is_done && !p->branch.commit)
		return true;
	p->newest_pull = p->pull;
	if (!task_pull_take_in(p->forge, &p->task, &p->branch, &p->pull, e))
		return false;
	if (parcel_is_merged(p))
		forge_note_effect(p->forge);
	if (!p->how->lands)
		return is_done || !p->vouched || hold_to_required_checks(p, e);
	if (p->pull && p->pull->state == PULL_CLOSED && !p->how->no_merge)
		return err_set(e, ERR_REFUSED,
			       "pull request #%d was closed without a merge; reopen it, or run "
			       "`dacli pr --task %s`",
			       p->pull->number, task_ref(&p->task));
	return true;
}

bool parcel_is_merged(const struct parcel *p)
{
	return p->pull && p->pull->state == PULL_MERGED;
}

static struct offer offer_of(struct parcel *p, const char *verified)
{
	return (struct offer){&p->task, p->branch.name,		  p->branch.commit,
			      verified, p->standard.rules.checks, p->how->draft};
}

static bool stay_open(struct parcel *p, const struct pull_standing *standing)
{
	p->next =
		pull_needs_mending(standing) && p->task.file.status != TASK_DONE
			? str_format(p->task.doc.arena, "dacli work --task %s", task_ref(&p->task))
			: parcel_command(p, "pr land --task");
	if (p->how->no_merge && !p->how->auto_merge)
		return parcel_stop(p, PARCEL_IN_REVIEW, 0, standing->summary);
	if (standing->readiness != PULL_FAILING)
		return parcel_stop(p, PARCEL_IN_REVIEW, ERR_REFUSED, standing->summary);
	p->output = forge_failure_output(p->forge, p->pull);
	return parcel_stop(p, PARCEL_FAILED, ERR_FAILED, standing->summary);
}

static bool calls_for_merge(const struct delivery *how, const struct pull_standing *standing)
{
	if (standing->readiness == PULL_READY)
		return how->auto_merge || !how->no_merge;
	return how->auto_merge &&
	       (standing->readiness == PULL_PENDING || standing->readiness == PULL_HELD);
}

static bool leave_to_github(struct parcel *p, const struct offer *offer, enum merge_method method,
			    const struct pull_standing *standing, struct err *e)
{
	p->next = parcel_command(p, "pr land --task");
	if (task_pull_queue(p->forge, offer, p->pull, method, e))
		return parcel_stop(p, PARCEL_IN_REVIEW, 0, "GitHub will merge it when it may");
	return pull_was_not_held(e) &&
	       parcel_stop(
		       p, PARCEL_IN_REVIEW, ERR_REFUSED,
		       str_format(
			       p->task.doc.arena,
			       "%s, and GitHub takes --auto only while a rule of the base holds it",
			       standing->summary));
}

static bool go_on_from(struct parcel *p, const struct offer *offer, struct err *e)
{
	enum merge_method method = p->how->merge_commit ? MERGE_COMMIT : MERGE_SQUASH;
	struct pull_standing standing;

	if (!forge_judge(p->forge, p->pull, offer->head, &standing, e))
		return false;
	if (standing.readiness == PULL_READY && calls_for_merge(p->how, &standing) &&
	    !forge_judge_afresh(p->forge, &p->pull, offer->head, &standing, e))
		return false;
	if (!calls_for_merge(p->how, &standing))
		return stay_open(p, &standing);
	if (standing.readiness != PULL_READY)
		return leave_to_github(p, offer, method, &standing, e);
	if (!task_pull_merge(p->forge, offer, &p->pull, method, e))
		return false;
	p->trunk = p->forge->trunk;
	p->presence = PRESENCE_LANDED;
	p->standard.pinned = NULL;
	return parcel_route(p);
}

bool parcel_send(struct parcel *p, const struct merge_queue *queue, struct err *e)
{
	bool is_published = p->pull && p->pull->state == PULL_OPEN &&
			    p->pull->number == task_pull_number(&p->task) &&
			    str_equal(p->pull->head_commit, p->branch.commit);
	struct ticket ticket = {p->landing};
	struct pull_standing standing;
	auto_close int turn = -1;

	if (is_published && !forge_judge(p->forge, p->pull, p->branch.commit, &standing, e))
		return false;
	if (is_published && !calls_for_merge(p->how, &standing))
		return stay_open(p, &standing);
	if (!forge_begin_merge(p->forge, &turn, e))
		return false;
	queue_serve(queue, &ticket, 1);
	if (ticket.verdict.kind == VERDICT_BROKEN)
		return err_set(e, ticket.error, "%s", ticket.verdict.summary);
	if (ticket.verdict.kind != VERDICT_PASSED)
		return parcel_heed(p, &ticket.verdict, e);

	const struct offer offer = offer_of(p, ticket.commit);
	p->pull = p->newest_pull;
	return task_pull_publish(p->forge, &offer, &p->pull, e) && go_on_from(p, &offer, e);
}

bool parcel_preview_pull(struct parcel *p, struct err *e)
{
	const struct offer offer = offer_of(p, NULL);
	struct outlet *outlet = &p->forge->outlet;
	struct pull_draft draft;

	if (!pull_text(p->forge, &offer, &draft, e))
		return false;
	report_step(p->runner->ws->report, "would push %s to %s, for the pull request: %s\n%s",
		    offer.branch, p->forge->name, outlet_text(outlet, draft.title, PROSE_TITLE),
		    outlet_body(outlet, &(struct outward){.closes = draft.closes}, draft.body));
	return true;
}
