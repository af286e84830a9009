#include "land/authorship.h"

#include "commands/command.h"

struct blame_args {
	const char *file;
};

static bool run_blame(struct ctx *c, void *parsed, struct err *e)
{
	const struct blame_args *args = parsed;
	struct datum *described = datum_object(c->arena);

	return authorship_blame(c->ws, c->cwd, args->file, described, e) && result_is(c, described);
}

COMMAND(blame) = {
	.path = "blame",
	.area = AREA_LANDING,
	.summary = "Count a file's lines by author, with a star on each agent",
	.example = "dacli blame answer.txt",
	.traits = NEEDS_WORKSPACE,
	OPTIONS(struct blame_args,
		OPT_LINE(struct blame_args, file, "file", NULL, "A file that git tracks",
			 .positional = true, .required = true)),
	.run = run_blame,
	.view = "{#authors}{#agent}*{/}{^agent} {/} {lines}\t{name}{#role} ({role}){/}\n{/}"
		"{#_dirty}  {uncommitted}\tnot committed\n{/}{#_empty}{file} is empty\n{/}",
};

static bool run_contrib(struct ctx *c, UNUSED void *parsed, struct err *e)
{
	struct datum *described = datum_object(c->arena);

	return authorship_contributions(c->ws, described, e) && result_is(c, described);
}

#define RECORD_VIEW                                                                                \
	"commits {commits}\tfindings against {findings}{#defect_rate} ({defect_rate:.2} per "      \
	"commit){/}\n"

COMMAND(contrib) = {
	.path = "contrib",
	.area = AREA_LANDING,
	.summary = "Count commits, and the findings against their authors, by role and by agent",
	.example = "dacli contrib",
	.traits = NEEDS_WORKSPACE,
	.run = run_contrib,
	.view = "{#roles}role {role}{^role}(none){/}\tagents {agent_count}\t" RECORD_VIEW "{/}"
		"{#agents}{agent}\t{role}\t" RECORD_VIEW "{/}"
		"{^agents}no agent has made a commit\n{/}commits by people: {commits_by_people}\n",
};
