/* A task's branch is named after its number, so it moves with it. */
#include "doctor/patient.h"
#include "git/branch.h"
#include "plan/task_work.h"
#include "run/record.h"

/* Run records never leave their clone, so they tell whose work a local branch holds. */
static bool ran_here(const struct workspace *ws, const struct task *t, bool *ran, struct err *e)
{
	strv runs;

	*ran = false;
	if (!record_ids(ws, &runs, e))
		return false;
	for (size_t i = 0; i < runs.len && !*ran; i++) {
		struct doc invocation;
		struct err unreadable;

		*ran = doc_load_bare(ws->arena, record_path(ws, runs.items[i], "invocation.txt"),
				     &invocation, &unreadable) &&
		       str_equal(doc_get(&invocation, "task"), t->id);
	}
	return true;
}

/* Tasks that had one name also had one branch. */
static bool owns_branch(struct ward *ward, const struct patient *p, const struct branch_move *move,
			bool *owns, struct err *e)
{
	bool shared = false;
	bool other_ran = false;

	for (size_t i = 0; i < ward->patients.len && !other_ran; i++) {
		const struct patient *other = ward->patients.items[i];

		if (other == p || other->dropped || !str_equal(other->found.name, p->found.name) ||
		    !str_equal(other->found.project, p->found.project))
			continue;
		shared = true;
		if (!ran_here(ward->ws, &other->task, &other_ran, e))
			return false;
	}
	*owns = true;
	if (shared && !ran_here(ward->ws, &p->task, owns, e))
		return false;
	if (shared && *owns == other_ran) {
		*owns = false;
		problem_add(ward->ws->arena, ward->undecided, "undecided",
			    "if the branch %s holds the work of %s, run `git branch -m %s %s`",
			    move->from, patient_name(p), move->from, move->to);
	}
	return true;
}

static bool plan_move(struct ward *ward, const struct patient *p, struct err *e)
{
	struct task before = p->task;
	struct branch from = {0};
	struct branch to = {0};
	bool owns = false;

	before.file = p->found;
	if (!task_branch_name(ward->ws, &before, &from.name, e) ||
	    !task_branch_name(ward->ws, &p->task, &to.name, e) ||
	    !branches_read(ward->repo, BRANCHES(&from, &to), e))
		return false;

	const struct branch_move move = {from.name, to.name};
	if (from.commit && !owns_branch(ward, p, &move, &owns, e))
		return false;
	if (!owns)
		return true;
	if (to.commit && !str_equal(to.commit, from.commit))
		return err_set(e, ERR_FAILED, "the branch %s is in the way of %s; rename it",
			       to.name, from.name);
	vec_push(ward->ws->arena, &ward->moves, move);
	problem_add(ward->ws->arena, ward->fixed, "renamed", "branch %s to %s", from.name, to.name);
	return true;
}

bool branches_plan(struct ward *ward, struct err *e)
{
	for (size_t i = 0; ward->repo && i < ward->patients.len; i++)
		if (patient_is_renumbered(ward->patients.items[i]) &&
		    !plan_move(ward, ward->patients.items[i], e))
			return false;
	return true;
}
