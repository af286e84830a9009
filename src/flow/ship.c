#include "flow/ship.h"

#include <unistd.h>

#include "flow/push.h"
#include "git/push.h"
#include "git/remote.h"
#include "github/linking.h"
#include "plan/record_commit.h"
#include "run/attribution.h"
#include "run/credentials.h"
#include "store/config.h"

static bool add_trunk(struct runner *runner, const struct shipment *s, const char *slug,
		      strv *names, struct err *e)
{
	struct project project;
	struct branch trunk;

	if (slug && !project_load(runner->ws, slug, &project, e))
		return false;
	if (slug && !delivery_allowed(&s->how, &project, e))
		return false;
	if (!runner_find_trunk(runner, slug ? &project : NULL, &trunk, e))
		return false;
	strv_push_unique(runner->ws->arena, names, trunk.name);
	return true;
}

/* With no task, those of every project in view: an earlier call may have failed only to push. */
static bool find_trunks(struct runner *runner, const struct shipment *s, const task_list *tasks,
			strv *names, struct err *e)
{
	struct arena *a = runner->ws->arena;
	strv slugs = {0};

	vec_each (t, tasks)
		strv_push_unique(a, &slugs, t->file.project);
	if (s->project)
		strv_push_unique(a, &slugs, s->project->slug);
	if (!slugs.len && !project_slugs(runner->ws, &slugs, e))
		return false;
	vec_each (slug, &slugs)
		if (!add_trunk(runner, s, *slug, names, e))
			return false;
	return slugs.len || add_trunk(runner, s, NULL, names, e);
}

bool ship_record(const struct runner *runner, const char *branch, const char **commit,
		 struct err *e)
{
	struct workspace *ws = runner->ws;
	struct secrets secrets = {ws->arena};
	strv env = {0};

	strv_extend(ws->arena, &env, (const char *const *)environ);
	credentials_in_env(&secrets, &env);
	return record_commit(ws, &runner->repo, branch, &secrets,
			     agent_as_person(ws, runner->caller->id, NULL), commit, e);
}

static bool record(const struct runner *runner, const char *branch, struct datum *result,
		   struct err *e)
{
	struct workspace *ws = runner->ws;
	const char *commit = NULL;

	if (!branch) {
		report_step(ws->report, "there is no record branch; commit " WORKSPACE_DIR
					" with git, or pass --record-branch");
		return true;
	}
	if (!ws->dry_run && !ship_record(runner, branch, &commit, e))
		return false;

	struct datum *described = put_object(result, "record");
	put_text(described, "branch", branch);
	put_text(described, "commit", commit);
	put_bool(described, TEXT_ONLY "planned", ws->dry_run);
	return true;
}

/* The links of projects to origin, or else one with no consent if origin is on GitHub. */
static bool find_links(const struct runner *runner, link_vec *links, struct err *e)
{
	const struct workspace *ws = runner->ws;
	project_list projects;
	struct err elsewhere;
	struct link link;

	if (!project_load_all(ws, &projects, e))
		return false;
	vec_each (project, &projects)
		if (link_of(project, &link, &elsewhere) &&
		    remote_require_named(&runner->repo, link.repo, &elsewhere))
			vec_push(ws->arena, links, link);
	if (!links->len && link_of_origin(runner->ws, &link, &elsewhere))
		vec_push(ws->arena, links, link);
	return true;
}

/* It holds every finding and decision. Why they may not go to origin, or NULL. */
static const char *why_record_stays(const struct runner *runner, const struct shipment *s)
{
	auto_gh struct gh gh = {runner->ws};
	link_vec links = {0};
	struct outlet outlet;
	struct err e;

	if (!find_links(runner, &links, &e))
		return str_dup(gh.ws->arena, str_of(e.text));
	vec_each (link, &links) {
		if (!outlet_observe(&gh, link, s->include_internal, &outlet, &e))
			return str_format(gh.ws->arena, "%s: %s", outlet_why_withheld(&outlet),
					  e.text);
		if (!outlet.shows_internal)
			return outlet_why_withheld(&outlet);
	}
	return NULL;
}

static bool send_all(const struct runner *runner, const struct shipment *s, strv *branches,
		     const char *record_branch, struct datum *result, struct err *e)
{
	const struct workspace *ws = runner->ws;
	const char *withheld = record_branch ? why_record_stays(runner, s) : NULL;

	if (withheld)
		report_warning(ws->report, "%s is not pushed: %s", record_branch, withheld);
	else
		strv_extend(ws->arena, branches, ARGV(record_branch));
	return push_and_describe(ws, &runner->repo, branches, result, e);
}

bool ship(struct runner *runner, struct shipment *s, struct datum *result, struct err *e)
{
	struct workspace *ws = runner->ws;
	const char *record_branch = str_or(s->record_branch, config_text(ws, CONFIG_RECORD_BRANCH));
	unsigned choice =
		(s->no_accept ? 0 : CHOOSE_PROPOSED) | (s->no_integrate ? 0 : CHOOSE_ACCEPTED);
	strv branches = {0};
	task_list tasks;

	runner->into = s->how.into;
	s->how.accepts = !s->no_accept;
	s->how.lands = !s->no_integrate;
	s->how.is_unnamed = !s->task_refs.len;
	s->how.only_if_proposed = s->how.allow_unlanded = s->how.checks_together = true;
	if (!repo_open(ws->arena, ws->root, &runner->repo, e) ||
	    !delivery_choose(ws, &s->task_refs, s->project ? s->project->slug : NULL, choice,
			     &tasks, e) ||
	    !find_trunks(runner, s, &tasks, &branches, e) ||
	    (record_branch && !record_commit_vet(&runner->repo, record_branch, e)) ||
	    (s->push && !push_require_remote(&runner->repo, e)))
		return false;
	return deliver(runner, &s->how, &tasks, result, e) &&
	       record(runner, record_branch, result, e) &&
	       (!s->push || send_all(runner, s, &branches, record_branch, result, e));
}
