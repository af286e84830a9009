#include "store/risk.h"

#include "commands/command.h"

struct risk_args {
	struct project *project;
	const char *slug;
	struct risk_draft draft;
};

static void describe(const struct risk *risk, struct datum *row)
{
	put_text(row, "slug", risk->slug);
	put_int(row, "rank", risk->rank);
	put_text(row, "impact", doc_get(&risk->doc, "impact"));
	put_text(row, "likelihood", doc_get(&risk->doc, "likelihood"));
	put_text(row, "title", risk->title);
	put_list(row, "indicators", risk->indicators.items);
	put_text(row, "action", risk->action);
}

static bool run_add(struct ctx *c, void *parsed, struct err *e)
{
	const struct risk_args *args = parsed;
	struct risk risk;

	if (!risk_create(c->ws, c->actor->id, args->project->slug, &args->draft, &risk, e))
		return false;
	describe(&risk, result_object(c));
	return true;
}

COMMAND(add) = {
	.path = "risk add",
	.area = AREA_NOTES,
	.summary = "Record a risk",
	.example = "dacli risk add 'The disk fills' --impact high --likelihood low",
	.traits = NEEDS_WORKSPACE | HAS_DRY_RUN,
	UNDOABLE("Adds a risk"),
	OPTIONS(struct risk_args,
		OPT_LINE(struct risk_args, draft.title, "title", NULL, "What could go wrong",
			 .positional = true, .joins_rest = true, .required = true),
		OPT_PROJECT(struct risk_args, project, "project", "p",
			    "Its project, if there are several", .required = true),
		OPT_CHOICE(struct risk_args, draft.impact, "impact", risk_level_names,
			   "How bad it would be", .required = true),
		OPT_CHOICE(struct risk_args, draft.likelihood, "likelihood", risk_level_names,
			   "How likely it is", .required = true),
		OPT_LINES(struct risk_args, draft.indicators, "indicator", "text",
			  "A sign that it is happening"),
		OPT_TEXT(struct risk_args, draft.action, "action", "text", "What to do about it")),
	.run = run_add,
	.view = "{^dry_run}risk {slug} created (rank {rank})\n{/}",
};

static bool run_list(struct ctx *c, void *parsed, struct err *e)
{
	const struct risk_args *args = parsed;
	struct project project;
	risk_list risks;

	if (!project_choose(c->ws, str_or(args->slug, c->actor->project), &project, e) ||
	    !risks_load(c->ws, project.slug, &risks, e))
		return false;
	result_array(c);
	vec_each (risk, &risks)
		describe(risk, push_object(c->result));
	return true;
}

COMMAND(list) = {
	.path = "risk list",
	.summary = "List a project's risks, the worst first",
	.example = "dacli risk list",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct risk_args,
		OPT_LINE(struct risk_args, slug, "slug", NULL, "The project, if there are several",
			 .positional = true),
		OPT_LINE(struct risk_args, slug, "project", "p", "The same")),
	.run = run_list,
	.view = "{#.}rank {rank}\t{slug}\t{impact}/{likelihood}\t{title}{^action} (no "
		"action){/}\n{/}",
};
