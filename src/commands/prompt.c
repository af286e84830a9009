#include "brief/prompt.h"

#include "base/asset.h"
#include "commands/command.h"

static bool describe(const struct workspace *ws, const char *name, bool with_text,
		     struct datum *row, struct err *e)
{
	struct prompt prompt;

	if (!prompt_load(ws, name, &prompt, e))
		return false;
	put_text(row, "name", name);
	put_bool(row, "overridden", prompt.overridden);
	put_text(row, "text", with_text ? prompt.text : NULL);
	return true;
}

static bool run_list(struct ctx *c, UNUSED void *args, struct err *e)
{
	strv names = asset_names(c->arena, "prompts");
	struct datum *rows = datum_array(c->arena);

	vec_each (name, &names)
		if (!describe(c->ws, *name, false, push_object(rows), e))
			return false;
	c->result = rows;
	return true;
}

COMMAND(list) = {
	.path = "prompt list",
	.area = AREA_NOTES,
	.summary = "List the texts that dacli says to agents",
	.example = "dacli prompt list",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	.run = run_list,
	.view = "{#.}{name}\t{#overridden}.dacli/prompts/{name}.md{/}{^overridden}built in{/}\n{/}",
};

struct show_args {
	const char *name;
};

static bool run_show(struct ctx *c, void *parsed, struct err *e)
{
	struct datum *described = datum_object(c->arena);

	if (!describe(c->ws, ((struct show_args *)parsed)->name, true, described, e))
		return false;
	c->result = described;
	return true;
}

COMMAND(show) = {
	.path = "prompt show",
	.summary = "Print a prompt; .dacli/prompts/<name>.md overrides it",
	.example = "dacli prompt show git_workflow",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct show_args, OPT_LINE(struct show_args, name, "name", NULL, "The prompt",
					   .positional = true, .required = true)),
	.run = run_show,
	.view = "{text:text}",
};
