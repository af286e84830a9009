#include "flow/spawn.h"

#include "base/fs.h"
#include "flow/terms.h"
#include "run/attempts.h"
#include "run/record.h"

enum {
	DEFAULT_TIMEOUT_S = 300
};

/* A reader can do without a commit, and then gets an empty checkout. */
static bool find_base(const struct project *project, struct run_request *request, struct err *e)
{
	const struct runner *runner = request->runner;

	if (!runner_find_trunk(runner, project, &request->trunk, e) &&
	    (request->launch->grant == GRANT_RW || e->kind != ERR_NOT_FOUND))
		return false;
	if (!task_branch_name(runner->ws, request->task, &request->branch.name, e) ||
	    !branches_read(&runner->repo, BRANCHES(&request->branch), e))
		return false;
	request->base = str_or(request->branch.commit, request->trunk.commit);
	return true;
}

static bool hold_run(struct run_request *request, struct launch *launch,
		     const struct project *project, struct run_result *run, struct err *e)
{
	struct runner *runner = request->runner;
	auto_close int lock = -1;
	struct err unretired;

	/* The base is read last: taking a slot can salvage work onto this very branch. */
	if ((request->launch->grant == GRANT_RW &&
	     !task_lock(runner->ws, request->task, &lock, e)) ||
	    !runner_take_slot(runner, e) || !find_base(project, request, e))
		return false;

	struct attempts attempts;
	bool held = attempts_run(request, launch, &attempts, e);
	*run = attempts.last;
	return (!request->worker->registered ||
		agent_retire_now(runner->ws, request->worker->actor.id, held ? e : &unretired)) &&
	       held;
}

static bool report(const struct run_request *request, const struct run_result *run,
		   struct datum *described, struct err *e)
{
	const struct workspace *ws = request->runner->ws;

	record_summarize(ws, run->id, described);
	put_text(described, "blocker", run->blocker);
	put_int(described, "events", (long long)run->events);
	if (run->kept.files && !run->kept.refusal) {
		put_text(described, "branch", request->branch.name);
		put_text(described, "next",
			 str_format(ws->arena, "dacli work --task %s", task_ref(request->task)));
	}
	if (run->outcome == RUN_OK || run->outcome == RUN_PARTIAL)
		return true;
	return err_set(e, run->outcome == RUN_INTERRUPTED ? ERR_INTERRUPTED : ERR_FAILED,
		       "the agent %s; see `dacli logs %s`", run->reason, run->id);
}

bool spawn(struct runner *runner, struct task *t, const struct launch_options *options,
	   struct datum *described, struct err *e)
{
	struct project project;
	struct launch launch;
	struct worker worker;
	struct run_result run;
	struct str prompt;
	struct run_request request = {
		runner,
		&launch,
		&worker,
		t,
		.timeout_s = options->timeout_s ? options->timeout_s : DEFAULT_TIMEOUT_S,
		.phase = t->file.name,
	};

	if (!project_load(runner->ws, t->file.project, &project, e) ||
	    !launch_resolve(runner->ws, runner->caller, options, &launch, e) ||
	    !launch_claims(options, t, &request.claims, e))
		return false;
	if (launch.grant == GRANT_RW && !request.claims.len)
		return err_set(
			e, ERR_REFUSED,
			"a writer needs a claim; add --claim <paths>, or --claim . for everything");
	if (!runner_open(runner, options->cooperative, e))
		return false;
	worker = worker_new(&launch, t);
	request.checks = stored_checks(t, &project);
	if (!runner->ws->dry_run)
		return hold_run(&request, &launch, &project, &run, e) &&
		       report(&request, &run, described, e);

	if (!find_base(&project, &request, e) || !run_prepare(&request, &prompt, e))
		return false;
	put_text(described, "task_name", t->file.name);
	launch_describe(&launch, put_object(described, "plan"));
	return true;
}
