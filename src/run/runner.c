#include "run/runner.h"

#include "base/interrupt.h"
#include "plan/projects.h"
#include "run/launch.h"

bool runner_find_parent(struct runner *runner, const struct broker_request *request, struct err *e)
{
	lease_list live;

	if (!runner->caller->task_id)
		return true;
	if (request) {
		if (!leases_live(runner->ws, &live, e))
			return false;
		runner->parent = lease_of_run(&live, request->run);
		runner->parent_lifeline = request->lifeline;
	}
	return runner->parent ||
	       err_set(e, ERR_REFUSED, "%s can spawn agents only from inside its run",
		       runner->caller->id);
}

bool runner_open(struct runner *runner, bool cooperative, struct err *e)
{
	return repo_open(runner->ws->arena, runner->ws->root, &runner->repo, e) &&
	       launch_find_confinement(runner->ws, cooperative, &runner->unconfined, e);
}

bool runner_take_slot(struct runner *runner, struct err *e)
{
	return interrupt_defer(e) && slot_acquire(runner->ws, &runner->repo, &runner->slot, e);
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
