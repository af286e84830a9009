#include "run/runner.h"

#include "base/fs.h"
#include "base/interrupt.h"
#include "git/includes.h"
#include "plan/projects.h"
#include "run/launch.h"
#include "run/widening.h"
#include "store/config.h"
#include "store/lock.h"

bool runner_find_parent(struct runner *runner, const struct broker_request *request, struct err *e)
{
	lease_list live;

	if (!runner->caller->task_id)
		return true;
	if (request) {
		if (!leases_live(runner->ws, &live, e))
			return false;
		runner->parent = lease_of_run(&live, request->run);
		runner->parent_lifeline =
			runner->ends_with_call ? request->call_lifeline : request->lifeline;
	}
	return runner->parent || err_set(e, ERR_REFUSED,
					 "%s can spawn agents only from inside its run; ask the "
					 "operator to launch it",
					 runner->caller->id);
}

bool runner_find_confinement(struct runner *runner, const struct executor *x, bool cooperative,
			     struct err *e)
{
	runner->cooperative = cooperative;
	runner->untried = x && !cooperative;
	if (!widening_permit_settings(runner->ws, e))
		return false;
	return runner->untried
		       ? config_validate(runner->ws, e)
		       : launch_find_confinement(runner->ws, cooperative, &runner->unconfined, e);
}

bool runner_require_sandbox(const struct runner *runner, struct err *e)
{
	return !runner->untried || launch_choose_sandbox(runner->ws, e);
}

static bool open_repo(struct runner *runner, struct err *e)
{
	if (!repo_open(runner->ws->arena, runner->ws->root, &runner->repo, e))
		return false;
	includes_warn(&runner->repo, runner->ws->report);
	return widening_permit_includes(runner->ws, &runner->repo, e);
}

bool runner_open(struct runner *runner, bool cooperative, struct err *e)
{
	return open_repo(runner, e) && runner_find_confinement(runner, NULL, cooperative, e);
}

bool runner_open_for(struct runner *runner, const struct launch_options *options, struct err *e)
{
	const struct executor *x = NULL;
	struct err reported_at_launch;

	if (!launch_find_executor(runner->ws, options, &x, &reported_at_launch))
		x = NULL;
	return open_repo(runner, e) && runner_find_confinement(runner, x, options->cooperative, e);
}

/* A slot that someone else is salvaging looks like a live run's, and would be passed over. */
static bool await_salvagers(const struct workspace *ws, int *turn, struct err *e)
{
	return lock_wait(ws, "salvage", turn, e);
}

bool salvage_dead_runs(struct workspace *ws, struct repo *repo, struct err *e)
{
	auto_close int turn = -1;

	return await_salvagers(ws, &turn, e) && slots_salvage(ws, repo, e);
}

bool runner_take_slot(struct runner *runner, struct err *e)
{
	auto_close int turn = -1;

	return interrupt_defer(e) && await_salvagers(runner->ws, &turn, e) &&
	       slots_salvage(runner->ws, &runner->repo, e) &&
	       slot_take_free(runner->ws, &runner->repo, &runner->slot, e);
}

void runner_close(struct runner *runner)
{
	slot_release(&runner->slot);
}

const char *runner_trunk_name(const struct runner *runner, const struct project *project)
{
	return str_or(runner->into, project ? project_landing(project).base : NULL);
}

bool runner_find_trunk(const struct runner *runner, const struct project *project,
		       struct branch *trunk, struct err *e)
{
	return trunk_find(&runner->repo, runner_trunk_name(runner, project), trunk, e);
}
