/* A task's branch is named after its number, so it moves with it. */
#include "base/path.h"
#include "doctor/patient.h"
#include "git/branch.h"
#include "plan/task_work.h"
#include "run/record.h"

/* Run records never leave their clone, so they tell whose work a local branch holds. */
static bool ran_here(const struct workspace *ws, const struct task *t, bool *ran, struct err *e)
{
	strv runs;

	if (!record_ids(ws, &runs, e))
		return false;
	*ran = record_latest(ws, &runs, t) != NULL;
	return true;
}

/* As it was named before the repair. */
static bool read_branch(const struct ward *ward, const struct patient *p, struct branch *branch,
			struct err *e)
{
	struct task before = p->task;

	before.file = p->found;
	*branch = (struct branch){0};
	return task_branch_name(ward->ws, &before, &branch->name, e) &&
	       branches_read(ward->repo, BRANCHES(branch), e);
}

/*
 * Tasks of one name. In one project they had one branch. In two, each called its branch by the
 * short name until a merge brought in the other.
 */
struct namesakes {
	bool share;	    /* one of them has no other branch */
	bool ran;	    /* and ran here */
	struct branch heir; /* that of the oldest to keep the name, to whom the short one passes */
};

static bool find_namesakes(const struct ward *ward, const struct patient *p, const char *branch,
			   bool is_short, struct namesakes *found, struct err *e)
{
	const char *oldest = NULL;

	*found = (struct namesakes){0};
	for (size_t i = 0; i < ward->patients.len; i++) {
		const struct patient *other = ward->patients.items[i];
		struct branch theirs;

		if (other == p || other->dropped || !str_equal(other->found.name, p->found.name))
			continue;
		if (!read_branch(ward, other, &theirs, e))
			return false;
		if (!patient_is_renumbered(other) &&
		    (!oldest || strcmp(other->task.id, oldest) < 0)) {
			oldest = other->task.id;
			found->heir = theirs;
		}
		if (theirs.commit ? !str_equal(theirs.name, branch) : !is_short)
			continue;
		found->share = true;
		if (!found->ran && !ran_here(ward->ws, &other->task, &found->ran, e))
			return false;
	}
	return true;
}

/* Where the run records cannot tell, the operator is asked. */
static bool owns_shared(struct ward *ward, const struct patient *p, const struct branch_move *move,
			bool other_ran, bool *owns, struct err *e)
{
	if (!ran_here(ward->ws, &p->task, owns, e))
		return false;
	if (*owns == other_ran) {
		*owns = false;
		problem_add(ward->ws->arena, ward->undecided, "undecided",
			    "if the branch %s holds the work of %s, run `git branch -m %s %s`",
			    move->from, patient_name(p), move->from, move->to);
	}
	return true;
}

static void add_move(struct ward *ward, struct branch_move move)
{
	vec_push(ward->ws->arena, &ward->moves, move);
	problem_add(ward->ws->arena, ward->fixed, "renamed", "branch %s to %s", move.from, move.to);
}

static bool plan_move(struct ward *ward, const struct patient *p, struct err *e)
{
	struct namesakes others;
	struct branch from;
	struct branch to = {0};

	if (!read_branch(ward, p, &from, e) || !task_branch_name(ward->ws, &p->task, &to.name, e))
		return false;

	const char *short_name =
		str_format(ward->ws->arena, TASK_BRANCHES "%s", path_base(from.name));
	bool had_short = str_equal(from.name, short_name);

	if (!from.commit && p->task.file.status != TASK_DONE)
		from.name = short_name;
	if (!branches_read(ward->repo, BRANCHES(&from, &to), e) ||
	    !find_namesakes(ward, p, from.name, str_equal(from.name, short_name), &others, e))
		return false;

	const struct branch_move move = {from.name, to.name};
	bool owns = from.commit && (had_short || !str_equal(from.name, short_name));

	if (from.commit && others.share && !owns_shared(ward, p, &move, others.ran, &owns, e))
		return false;
	if (owns && to.commit && !str_equal(to.commit, from.commit))
		return err_set(e, ERR_FAILED, "the branch %s is in the way of %s; rename it",
			       to.name, from.name);
	if (owns)
		add_move(ward, move);
	if (had_short && (owns || !from.commit) && others.heir.commit &&
	    !str_equal(others.heir.name, short_name))
		add_move(ward, (struct branch_move){others.heir.name, short_name});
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
