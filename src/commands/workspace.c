#include "commands/status_result.h"
#include "plan/setup.h"
#include "plan/sync.h"
#include "store/config.h"

struct init_args {
	struct setup setup;
	bool ignore, restore;
};

static bool run_init(struct ctx *c, void *parsed, struct err *e)
{
	struct init_args *args = parsed;
	struct record_branch record;

	args->setup.afresh = !args->restore;
	args->setup.hiding = args->ignore ? HIDE_IN_GITIGNORE : HIDE_NOWHERE;
	/* A repository inside another's workspace gets its own. */
	if (!workspace_enter_inner_repo(c->ws, e) ||
	    !workspace_restore(c->ws, &args->setup, &record, e) ||
	    (!record.name && !workspace_create(c->ws, &args->setup, e)))
		return false;
	put_text(result_object(c), "path", c->ws->dir);
	put_text(c->result, "name", config_text(c->ws, CONFIG_NAME));
	put_text(c->result, "restored_from", record.name);
	return true;
}

COMMAND(init) = {
	.path = "init",
	.area = AREA_SETUP,
	.summary = "Create a workspace in this repository, or restore a clone's",
	.example = "dacli init --roster software",
	.traits = MAKES_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Creates .dacli, and adds it to .gitignore"),
	OPTIONS(struct init_args,
		OPT_LINE(struct init_args, setup.name, "name", "n",
			 "Its name; the folder's by default"),
		OPT_LINE(struct init_args, setup.template, "template", "t",
			 "The process template for new projects"),
		OPT_LINE(struct init_args, setup.roster, "roster", "r",
			 "Roles to start with: software, research or solo"),
		OPT_FLAG(struct init_args, ignore, "gitignore-workspace",
			 "Add .dacli/ to .gitignore", .on_by_default = true),
		OPT_LINE(struct init_args, setup.record_branch, "record-branch", "b",
			 "The branch that records it; " DEFAULT_RECORD_BRANCH " by default"),
		OPT_FLAG(struct init_args, restore, "restore",
			 "Restore it from that branch, if there is one", .on_by_default = true)),
	.run = run_init,
	.view = "{^dry_run}workspace {name} {#restored_from}restored from {restored_from}{/}"
		"{^restored_from}created{/} at {path}\n{/}",
};

static bool run_whoami(struct ctx *c, UNUSED void *args, UNUSED struct err *e)
{
	put_text(result_object(c), "id", c->actor->id);
	put_text(c->result, "grant", grant_names[c->actor->grant]);
	put_text(c->result, "role", c->actor->role);
	put_text(c->result, "task", c->actor->task_id);
	return true;
}

COMMAND(whoami) = {
	.path = "whoami",
	.area = AREA_SETUP,
	.summary = "Show who dacli takes you to be",
	.example = "dacli whoami",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	.run = run_whoami,
	.view = "{id} (grant: {grant}, role: {role}{^role}none{/})\n",
};

static bool run_version(struct ctx *c, UNUSED void *args, UNUSED struct err *e)
{
	put_text(result_object(c), "version", DACLI_VERSION);
	put_int(c->result, "format", 0);
	return true;
}

COMMAND(version) = {
	.path = "version",
	.area = AREA_SETUP,
	.summary = "Show dacli's version",
	.example = "dacli version",
	.traits = OPEN_TO_RUNS,
	.run = run_version,
	.view = "dacli {version}\n",
};

static bool run_status(struct ctx *c, UNUSED void *args, struct err *e)
{
	return describe_status(c, e);
}

COMMAND(status) = {
	.path = "status",
	.area = AREA_PLANNING,
	.summary = "Count each project's tasks, and the pending events",
	.example = "dacli status",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	.run = run_status,
	.view = STATUS_VIEW,
};

static bool run_sync(struct ctx *c, UNUSED void *args, struct err *e)
{
	struct sync_counts counts;

	if (!sync_events(c->ws, c->actor, &counts, e))
		return false;
	put_int(result_object(c), "applied", (long long)counts.applied);
	put_int(c->result, "left", (long long)counts.left);
	if (counts.blocked)
		put_int(c->result, "blocked", (long long)counts.blocked);
	if (counts.unblocked)
		put_int(c->result, "unblocked", (long long)counts.unblocked);
	return true;
}

COMMAND(sync) = {
	.path = "sync",
	.area = AREA_QUESTIONS,
	.summary = "Apply pending events to the tasks that you own",
	.example = "dacli sync",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Applies events to tasks"),
	.gate = "Only the caller's own tasks",
	.run = run_sync,
	.view = "{applied} applied, {left} left{#blocked}; {blocked} blocked on a question{/}"
		"{#unblocked}; {unblocked} unblocked{/}\n",
};
