#include "commands/github_options.h"
#include "github/board.h"

struct board_args {
	struct project *project;
};

static bool run_project(struct ctx *c, void *parsed, struct err *e)
{
	const struct board_args *args = parsed;
	struct datum *described = datum_object(c->arena);
	auto_gh struct gh gh = {c->ws};
	struct outlet outlet;
	struct link link;

	return link_of(args->project, &link, e) && outlet_open(&gh, &link, false, &outlet, e) &&
	       board_sync(&outlet, args->project, described, e) && result_is(c, described);
}

COMMAND(project) = {
	.path = "github project",
	.summary = "Put a project's issues on a GitHub board, with their status",
	.example = "dacli github project core",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	IRREVERSIBLE("Makes or updates a board, its fields and its items, and stores its id",
		     "the board is on GitHub; delete it there"),
	.gate = "The disclosure gate, for the repository and for the board",
	OPTIONS(struct board_args, LINKED_PROJECT_OPT(struct board_args)),
	.run = run_project,
	.view = "{#created}new {/}board {title}{#url} ({url}){/}: {added} added, {updated} "
		"updated, "
		"{unchanged} unchanged\n",
};
