#include "plan/glossary.h"

#include "commands/command.h"

struct glossary_args {
	const char *slug;
	struct term term;
};

static void describe(const struct term *term, struct datum *row)
{
	put_text(row, "term", term->name);
	put_text(row, "definition", term->definition);
}

static bool run_glossary(struct ctx *c, void *parsed, struct err *e)
{
	const struct glossary_args *args = parsed;
	struct project project;
	struct glossary g;

	if (!args->term.name != !args->term.definition)
		return err_set(e, ERR_USAGE, "give --term and --def together");
	if (!project_choose(c->ws, str_or(args->slug, c->actor->project), &project, e))
		return false;
	if (args->term.name) {
		if (!glossary_define(c->ws, c->actor, project.slug, &args->term, e))
			return false;
		describe(&args->term, result_object(c));
		return true;
	}
	if (!glossary_load(c->ws, project.slug, &g, e))
		return false;

	struct datum *rows = put_array(result_object(c), "terms");
	vec_each (term, &g.terms)
		describe(term, push_object(rows));
	put_text(c->result, "text", doc_prose(&g.doc));
	return true;
}

COMMAND(glossary) = {
	.path = "glossary",
	.area = AREA_NOTES,
	.summary = "Print a project's glossary, or add a term",
	.example = "dacli glossary --term page --def 'Twenty rows of a listing'",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | HAS_DRY_RUN,
	UNDOABLE("With --term, adds a term"),
	.gate = "An agent in a run cannot add one",
	OPTIONS(struct glossary_args,
		OPT_LINE(struct glossary_args, slug, "slug", NULL,
			 "The project, if there are several", .positional = true),
		OPT_LINE(struct glossary_args, slug, "project", "p", "The same"),
		OPT_LINE(struct glossary_args, term.name, "term", "t", "A term to add"),
		OPT_LINE(struct glossary_args, term.definition, "def", "text", "What it means")),
	.run = run_glossary,
	.view = "{#text}{text:text}\n{/}{#term}{^dry_run}{term} is defined\n{/}{/}",
};
