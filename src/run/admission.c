#include "run/admission.h"

#include "plan/claims.h"
#include "run/keep.h"
#include "run/tree.h"

struct lease run_lease(const struct run_request *request, const char *run)
{
	bool writes = request->launch->grant == GRANT_RW;
	const struct lease *parent = request->runner->parent;

	return (struct lease){
		.run = run,
		.task = request->task->file.name,
		.task_id = request->task->id,
		.title = request->task->title,
		.agent = request->worker->actor.id,
		.role = request->worker->actor.role,
		.runtime = request->launch->adapter.name,
		.model = request->launch->model,
		.executor = request->launch->executor ? request->launch->executor->name : NULL,
		.branch = writes ? request->branch.name : NULL,
		.tip = request->branch.commit,
		.base = request->base,
		.claims = writes ? request->claims : (strv){0},
		.parent_run = parent ? parent->run : NULL,
		.ancestors = tree_ancestors(request->runner->ws->arena, parent),
		.depth = parent ? parent->depth + 1 : 0,
		.budget = request->launch->options.budget,
	};
}

static const struct lease *topmost(const struct lease *lease, const lease_list *live)
{
	const struct lease *top =
		lease->ancestors.len ? lease_of_run(live, lease->ancestors.items[0]) : NULL;

	return top ? top : lease;
}

/* Of two attempts at one task, at most one lands. */
static bool are_rivals(const struct lease *x, const struct lease *y)
{
	return str_equal(x->task_id, y->task_id) && !str_equal(x->branch, y->branch) &&
	       str_after(x->branch, ATTEMPT_BRANCHES) && str_after(y->branch, ATTEMPT_BRANCHES);
}

static bool fits_beside_live_runs(const struct run_request *request, const struct lease *lease,
				  struct err *e)
{
	auto_arena struct arena scratch = {0};
	const struct workspace ws = workspace_in(request->runner->ws, &scratch);
	lease_list others;

	if (!leases_live(&ws, &others, e))
		return false;
	vec_each (other, &others) {
		const char *contested = claims_overlap(&lease->claims, &other->claims);

		/* A child's claim is carved out of those above it. */
		if (contested && !strv_has(&lease->ancestors, other->run) &&
		    !are_rivals(topmost(lease, &others), topmost(other, &others)))
			return err_set(
				e, ERR_REFUSED,
				"the claim %s overlaps that of run %s on %s; wait for it to end",
				contested, other->run, other->task);
	}
	return role_has_room(request->launch->role, &others, e) &&
	       tree_has_room(&ws, lease, &others, e);
}

static bool fits(const struct run_request *request, const struct lease *lease, struct err *e)
{
	const char *obstacle =
		lease->branch ? keep_obstacle(&request->runner->repo, &request->branch) : NULL;

	return obstacle ? err_set(e, ERR_REFUSED, "%s", obstacle)
			: fits_beside_live_runs(request, lease, e);
}

bool run_fits(const struct run_request *request, struct err *e)
{
	const struct lease lease = run_lease(request, NULL);

	return fits(request, &lease, e);
}

bool run_admit(const struct run_request *request, const struct lease *lease, struct err *e)
{
	const struct runner *runner = request->runner;
	struct worker *worker = request->worker;
	auto_txn struct txn txn = {0};

	if (!task_begin(runner->ws, &txn, request->task, e) || !fits(request, lease, e) ||
	    !lease_write(runner->ws->arena, runner->slot.checkout.dir, lease, e))
		return false;
	if (!worker->registered) {
		agent_create(&txn, &worker->actor, runner->caller->id, worker->token);
		task_log(request->task, "claimed by %s", worker->actor.id);
		task_save(&txn, request->task);
	}
	if (!txn_commit(&txn, e))
		return false;
	worker->registered = true;
	return true;
}
