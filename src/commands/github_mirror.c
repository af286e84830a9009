#include "commands/github_options.h"
#include "github/pull.h"

struct mirror_args {
	struct project *project;
	struct pull_options pull;
};

#define PULL_VIEW                                                                                  \
	"{#adopted}#{issue}\t{action}\t{task}\t{title}\n{/}"                                       \
	"{created} created, {linked} linked, {known} known, {skipped} skipped\n"                   \
	"{#created}{^dry_run}The new tasks are outside text: read each, then `dacli taint clear "  \
	"<task> --reason <why>`\n{/}{/}"

static bool run_pull(struct ctx *c, void *parsed, struct err *e)
{
	const struct mirror_args *args = parsed;
	auto_gh struct gh gh = {c->ws};
	adopted_list adopted;
	struct link link;

	if (!link_of(args->project, &link, e) ||
	    !github_pull(&gh, c->actor, &link, &args->pull, &adopted, &c->result, e))
		return false;
	return true;
}

COMMAND(github_pull_command) = {
	.path = "github pull",
	.summary = "Make a task of each open issue that has none",
	.example = "dacli github pull core",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Files tainted tasks, or links tasks that say the same. It only reads GitHub"),
	.gate = "A complete list. An issue that only resembles a task needs --force",
	OPTIONS(struct mirror_args, LINKED_PROJECT_OPT(struct mirror_args),
		OPT_NUMBER(struct mirror_args, pull.issue, "issue", "n", "Only this issue"),
		OPT_FLAG(struct mirror_args, pull.force, "force",
			 "File a task even if one looks like the issue")),
	.run = run_pull,
	.view = PULL_VIEW,
};
