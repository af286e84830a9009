#include "flow/reviewer.h"

#include "base/asset.h"
#include "plan/task_status.h"
#include "run/review.h"
#include "store/config.h"

/* The workspace's own come first. */
static bool add_every_runtime(const struct workspace *ws, const struct role *role,
			      route_list *routes, struct err *e)
{
	const strv presets = asset_names(ws->arena, "presets");
	strv names;

	if (!workspace_names(ws, "runtimes", &names, e))
		return false;
	vec_each (preset, &presets)
		if (!str_ends(*preset, "-rw"))
			strv_push_unique(ws->arena, &names, *preset);
	vec_each (name, &names)
		vec_push(ws->arena, routes, (struct route){role, *name});
	return true;
}

static bool list_routes(const struct workspace *ws, const char *name, route_list *routes,
			struct err *e)
{
	struct role *role = arena_new(ws->arena, struct role);
	struct err not_a_role;

	*routes = (route_list){0};
	if (str_equal(name, REVIEWER_AUTO))
		return add_every_runtime(ws, NULL, routes, e);
	if (!role_exists(ws, name, &not_a_role)) {
		vec_push(ws->arena, routes, (struct route){NULL, name});
		return true;
	}
	if (!role_load(ws, name, role, e))
		return false;
	if (!role->runtime)
		return add_every_runtime(ws, role, routes, e);
	*routes = routes_from(ws, (struct route){role, role->runtime, role->model}, GRANT_RO);
	return true;
}

/* NULL unless the runtime is installed. */
static const char *vendor_of(const struct workspace *ws, const char *runtime)
{
	struct adapter adapter;
	struct err unusable;

	return runtime && adapter_load(ws, runtime, GRANT_RO, &adapter, &unusable) &&
			       adapter_program(ws, &adapter)
		       ? adapter_family(&adapter)
		       : NULL;
}

/* Another vendor that is merely paused is waited for: the author's own does not stand in. */
static route_list most_independent(const struct workspace *ws, const route_list *all,
				   const char *author_vendor)
{
	route_list others = {0};
	route_list same = {0};

	vec_each (route, all) {
		const char *vendor = vendor_of(ws, route->runtime);
		route_list *kind = str_equal(vendor, author_vendor) ? &same : &others;

		if (vendor)
			vec_push(ws->arena, kind, *route);
	}
	if (others.len)
		return others;
	return same.len ? same : *all;
}

/* With none left the launch gets them all, and says why it refuses. */
static route_list within(const struct workspace *ws, const route_list *all, const strv *harnesses)
{
	route_list permitted = {0};

	vec_each (route, all)
		if (harnesses->len && strv_has(harnesses, vendor_of(ws, route->runtime)))
			vec_push(ws->arena, &permitted, *route);
	return permitted.len ? permitted : *all;
}

static bool choose(const struct runner *runner, const char *name,
		   const struct launch_options *author, const char *author_vendor,
		   struct launch *launch, struct err *e)
{
	route_list routes;

	*launch = (struct launch){.grant = GRANT_RO,
				  .options = {.harnesses = author->harnesses,
					      .executor = author->executor,
					      .patient = true,
					      .review = true,
					      .structured_review = true}};
	if (!list_routes(runner->ws, name, &routes, e))
		return false;
	routes = within(runner->ws, &routes, &author->harnesses);
	launch->routes = most_independent(runner->ws, &routes, author_vendor);
	return review_vet(launch, runner->unconfined, e) &&
	       launch_take_first(runner->ws, launch, e);
}

bool reviewer_vet(const struct runner *runner, const char *name,
		  const struct launch_options *author, struct err *e)
{
	struct launch launch;

	return !name || str_equal(name, REVIEWER_NONE) ||
	       choose(runner, name, author, NULL, &launch, e) || err_wrap(e, "reviewer %s", name);
}

struct hearing {
	struct runner runner;
	const struct entrant *entrant;
	struct launch launch;
	struct worker worker;
	struct attempts attempts;
};

static bool hold(struct hearing *h, const struct launch_options *author, struct err *e)
{
	const struct workspace *ws = h->runner.ws;
	const struct entrant *entrant = h->entrant;
	const struct candidate *c = &entrant->candidate;
	const char *vendor = vendor_of(ws, entrant->author.runtime);
	struct run_request request = {
		&h->runner,
		&h->launch,
		&h->worker,
		entrant->task,
		.trunk = c->trunk,
		.branch = {c->branch.name, entrant->commit, c->tree},
		.base = entrant->commit,
		.checks = entrant->standard->rules.checks,
		.setup = entrant->standard->rules.setup,
		.timeout_s = author->timeout_s ? author->timeout_s
					       : config_number(ws, CONFIG_TURN_TIMEOUT),
		.phase = "review",
	};

	if (!choose(&h->runner, entrant->reviewer, author, vendor, &h->launch, e))
		return false;
	if (str_equal(adapter_family(&h->launch.adapter), vendor))
		report_warning(ws->report,
			       "the reviewer runs on %s, as the author did, so it shares the "
			       "author's blind spots",
			       vendor);
	h->launch.options.force = author->force;
	h->launch.options.attempt = entrant->standard->attempt;
	h->launch.options.gates_landing = true;
	h->worker = worker_new(&h->launch, entrant->task);
	return attempts_run(&request, &h->launch, &h->attempts, e);
}

/* What it attested counts only with its approval. */
static bool discharge(const struct hearing *h, bool approves, struct err *e)
{
	const struct runner *runner = &h->runner;
	const char *id = h->worker.actor.id;
	auto_txn struct txn txn = {0};

	return !h->worker.registered ||
	       (txn_begin(runner->ws, &txn, e) && agent_retire(&txn, id, e) &&
		(approves || task_void_word_of(&txn, runner->caller, h->entrant->task, id,
					       "its review did not approve", e)) &&
		txn_commit(&txn, e));
}

static struct verdict unreviewed(struct arena *a, const char *why)
{
	return (struct verdict){VERDICT_UNREVIEWED,
				str_format(a, "it passes, but has no review: %s", why)};
}

static struct verdict verdict_of(const struct hearing *h)
{
	const struct run_result *run = &h->attempts.last;
	struct arena *a = h->runner.ws->arena;
	const char *who = str_format(a, "the reviewer (%s)", h->launch.adapter.name);

	if (str_equal(run->review, "approve"))
		return (struct verdict){VERDICT_PASSED};
	if (str_equal(run->review, "request-changes"))
		return (struct verdict){
			VERDICT_REJECTED,
			str_format(a, "%s requests changes, in run %s", who, run->id),
			"Address each finding.", run->review_text};
	return unreviewed(a, str_format(a, "%s %s, in run %s; try again", who,
					str_or(run->reason, "was inconclusive"), run->id));
}

bool reviewer_judge(const struct runner *runner, const struct launch_options *author,
		    const struct entrant *entrant, struct run_cost *cost, struct signoff *signoff,
		    struct verdict *verdict, struct err *e)
{
	struct hearing h = {*runner, entrant};
	const struct run_result *run = &h.attempts.last;
	struct arena *a = runner->ws->arena;
	struct err trouble = {0};
	bool held = hold(&h, author, &trouble);

	run_cost_add(a, cost, &h.attempts.cost);
	*verdict = held ? verdict_of(&h) : unreviewed(a, trouble.text);
	*signoff = (struct signoff){entrant->candidate.tree, h.worker.actor.id, run->id};
	if (!discharge(&h, verdict->kind == VERDICT_PASSED, e))
		return false;
	if (held ? run->outcome == RUN_INTERRUPTED : trouble.kind == ERR_INTERRUPTED)
		return err_set(e, ERR_INTERRUPTED, "interrupted");
	report_step(runner->ws->report, "review: %s", str_or(verdict->summary, "approved"));
	return true;
}
