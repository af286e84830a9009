#include "land/worktree_setup.h"

#include "base/fs.h"
#include "base/path.h"
#include "plan/projects.h"
#include "run/setup.h"
#include "store/consent.h"

static bool furnish(const struct workspace *ws, struct repo repo, const char *path, struct err *e)
{
	struct checkout c = {&repo, .tree = path};
	struct err left_behind;
	const char *own_dir;

	if (!repo_own_dir(&repo, path, &own_dir, e) ||
	    !fs_make_temporary_dir(ws->arena, "dacli-worktree", &c.dir, e))
		return false;
	c.index = path_join(ws->arena, own_dir, "index");

	bool furnished = checkout_furnish(&c, ws->report, e);
	fs_remove_tree(c.dir, &left_behind);
	return furnished;
}

/* A slot lends it a HOME. */
static bool run_setup(struct workspace *ws, const char *command, const char *path, struct err *e)
{
	auto_runner struct runner runner = {ws, &(struct actor){0}};
	const struct check check = setup_as_check(ws, command);
	struct check_result result;

	if (!consent_require(ws, "the setup command could read all of .git", e) ||
	    !runner_open(&runner, false, e) || !runner_take_slot(&runner, e) ||
	    !slot_make_home(&runner.slot, e))
		return false;
	runner.slot.checkout.tree = path;

	struct launch_plan plan = slot_plan(&runner.slot, true, runner.unconfined);
	plan_add(&plan, ACCESS_READ, runner.repo.git_dir);
	if (!check_run_confined(&runner, plan, &check, &result, e))
		return false;
	denials_report(ws, &result.denials);
	return result.passed || setup_fails_on_trunk(ws, &result, e);
}

void worktree_set_up(struct workspace *ws, const struct repo *repo, const struct task *t,
		     const char *path, bool at_trunk)
{
	struct project project;
	struct err e;
	bool ready =
		furnish(ws, *repo, path, &e) && project_load(ws, t->file.project, &project, &e);
	const char *command = ready ? project_setup(&project) : NULL;

	if (command && !at_trunk)
		report_warning(ws->report,
			       "the setup command was not run, because the branch differs from "
			       "trunk; read its changes, then run `%s`",
			       command);
	else if (!ready || (command && !run_setup(ws, command, path, &e)))
		report_warning(ws->report, "the worktree is not fully set up: %s", e.text);
}
