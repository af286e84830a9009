#include "cleanup/cleanup.h"

#include "base/fs.h"
#include "cleanup/reconcile.h"
#include "commands/command.h"
#include "store/sealed_plan.h"

struct cleanup_args {
	struct project *project;
	const char *approved;
	const char *restore, *artifact;
	strv classes;
};

#define OPT_ITS_PROJECT(...)                                                                       \
	OPT_PROJECT(struct cleanup_args, project, "project", "slug", "The project", __VA_ARGS__)
#define OPT_APPLY_SAFE                                                                             \
	OPT_LINE(struct cleanup_args, approved, "apply-safe", "id",                                \
		 "Carry out the plan that --dry-run showed", .privileged = true)
#define STILL_THE_PLAN "The plan is still the one that was shown"

#define ITEM_VIEW "{kind}\t{name}\t{reason}\n"
#define CLEANUP_VIEW(command)                                                                      \
	"{#items}{#removable}remove{/}{^removable}keep{/}\t" ITEM_VIEW "{/}"                       \
	"{#restored}{^dry_run}restored {restored}\n{/}{/}"                                         \
	"{^dry_run}{#items}{#removable}{#identity}to restore {name}: {recover}\n{/}{/}{/}{/}"      \
	"{#plan}{^_any}nothing to remove\n{/}"                                                     \
	"{#_any}{#dry_run}next: dacli " command " --project {project} --apply-safe {plan}\n{/}"    \
	"{^dry_run}removed {count}; `dacli undo` takes that back\n{/}{/}{/}"

static bool restore(struct ctx *c, const struct cleanup_args *args, struct err *e)
{
	const char *path;

	if (!args->restore || !args->artifact || args->approved)
		return err_set(e, ERR_USAGE,
			       "give --restore <id> and --artifact <identity> together, and "
			       "without --apply-safe");
	if (!cleanup_restore(c->ws, args->restore, args->artifact, &path, e))
		return false;
	put_text(result_object(c), "restored", path);
	return true;
}

static bool run_cleanup(struct ctx *c, void *parsed, struct err *e)
{
	const struct cleanup_args *args = parsed;
	struct datum *described = datum_object(c->arena);
	struct project only;
	struct inventory inv = {c->ws, args->project ? args->project : &only, c->cwd};
	auto_close int lock = -1;

	if (args->restore || args->artifact)
		return restore(c, args, e);
	if (!plan_require_review(c->ws, args->approved, "--apply-safe", e) ||
	    (!args->project && !project_choose(c->ws, NULL, &only, e)) ||
	    !cleanup_lock(c->ws, &lock, e) || !inventory_take(&inv, e))
		return false;
	if (args->approved)
		return cleanup_apply(&inv, args->approved, described, e) && result_is(c, described);
	cleanup_describe(&inv, cleanup_plan_id(&inv), described);
	return result_is(c, described);
}

COMMAND(cleanup) = {
	.path = "cleanup",
	.area = AREA_TIDYING,
	.summary =
		"Remove the branches, worktrees, refs and idle checkouts that finished work left",
	.example = "dacli cleanup --apply-safe PLAN_ID",
	.traits = NEEDS_WORKSPACE | HAS_DRY_RUN,
	UNDOABLE_EXCEPT(
		"With --apply-safe, removes what has landed, and quarantines runs' temporary files",
		"the removal of idle checkouts, which the next run makes again"),
	.gate = STILL_THE_PLAN,
	OPTIONS(struct cleanup_args, OPT_ITS_PROJECT(), OPT_APPLY_SAFE,
		OPT_LINE(struct cleanup_args, restore, "restore", "id",
			 "The plan that quarantined a file", .privileged = true),
		OPT_LINE(struct cleanup_args, artifact, "artifact", "identity",
			 "The file to bring back")),
	.run = run_cleanup,
	.view = CLEANUP_VIEW("cleanup"),
};

COMMAND(prune) = {
	.path = "branches prune",
	.area = AREA_TIDYING,
	.summary = "Show or apply the same plan as `cleanup`",
	.example = "dacli branches prune --apply-safe PLAN_ID",
	.traits = NEEDS_WORKSPACE | HAS_DRY_RUN,
	UNDOABLE_EXCEPT("Does what `cleanup` does", "the removal of idle checkouts"),
	.gate = STILL_THE_PLAN,
	OPTIONS(struct cleanup_args, OPT_ITS_PROJECT(), OPT_APPLY_SAFE),
	.run = run_cleanup,
	.view = CLEANUP_VIEW("branches prune"),
};

static bool run_reconcile(struct ctx *c, void *parsed, struct err *e)
{
	const struct cleanup_args *args = parsed;
	struct reconciliation r = {{c->ws, args->project, c->cwd}};
	struct datum *described = datum_object(c->arena);
	bool ok = reconcile(&r, c->actor, args->approved, described, e);

	if (ok || r.unreadable.len)
		c->result = described;
	return ok;
}

COMMAND(reconcile_command) = {
	.path = "reconcile",
	.area = AREA_TIDYING,
	.summary = "Show where tasks, runs, events and git disagree, and the next step for each",
	.example = "dacli reconcile --apply-safe PLAN_ID",
	.traits = NEEDS_WORKSPACE | HAS_DRY_RUN,
	UNDOABLE("With --apply-safe, removes landed branches and worktrees, and dismisses obsolete "
		 "events"),
	.gate = STILL_THE_PLAN "; root, if it dismisses events",
	OPTIONS(struct cleanup_args, OPT_ITS_PROJECT(.required = true), OPT_APPLY_SAFE),
	.run = run_reconcile,
	.view = "{#cleanup}{#items}{#removable}remove\t" ITEM_VIEW "{/}{/}{/}"
		"{#dismissed}events dismissed: {dismissed}\n{/}"
		"{#findings}{severity} {name} {subject}: {detail}\n  next: {next}\n{/}"
		"{#unreadable}unreadable: {.}\n{/}"
		"{^findings}{^unreadable}tasks, runs, events and git agree\n{/}{/}",
};

static bool run_events(struct ctx *c, void *parsed, struct err *e)
{
	const struct cleanup_args *args = parsed;
	struct event_review review = {c->ws, args->project->slug, args->classes};

	if (!plan_require_review(c->ws, args->approved, "--apply-safe", e) ||
	    !(args->approved ? event_review_apply(&review, c->actor, args->approved, e)
			     : event_review_take(&review, e)))
		return false;
	event_review_describe(&review, result_object(c));
	return true;
}

COMMAND(events) = {
	.path = "events reconcile",
	.summary = "Dismiss the events that a closed task made obsolete, and archive settled ones",
	.example = "dacli events reconcile --archive-class complete-journal --apply-safe PLAN_ID",
	.traits = NEEDS_WORKSPACE | HAS_DRY_RUN,
	UNDOABLE("With --apply-safe, appends dismissals, and moves events to events-archive/"),
	.gate = "Root; the plan is still the one that was shown",
	OPTIONS(struct cleanup_args, OPT_ITS_PROJECT(.required = true),
		OPT_LINES(struct cleanup_args, classes, "archive-class", NULL, "Also archive these",
			  .choices = archive_class_names),
		OPT_APPLY_SAFE),
	.run = run_events,
	.view = "{#events}{#_changes}{action}\t{id}\t{kind}\t{reason}\n{/}{/}"
		"{#_kept}keep {count}: {reason}\n{/}{^_any}nothing to change\n{/}"
		"{#_any}{#dry_run}next: dacli events reconcile --project {project}"
		"{#classes} --archive-class {.}{/} --apply-safe {plan}\n{/}{/}",
};
