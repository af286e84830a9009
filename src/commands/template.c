#include "team/template.h"
#include "commands/command.h"

struct template_args {
	const char *name;
};

#define NAME_OPTIONS                                                                               \
	OPTIONS(struct template_args,                                                              \
		OPT_LINE(struct template_args, name, "name", NULL, "The template",                 \
			 .positional = true, .required = true))

static struct datum *describe(const struct template *t, struct datum *row)
{
	put_text(row, "name", t->name);
	put_text(row, "source", t->built_in ? "built-in" : "workspace");
	put_text(row, "summary", t->summary);
	put_text(row, "cost", t->cost);

	struct datum *stages = put_array(row, "stages");
	vec_each (stage, &t->stages) {
		struct datum *described = push_object(stages);

		put_text(described, "name", stage->name);
		put_text(described, "cone", stage->cone);
		put_text(described, "phase", stage->phase);
		put_list(described, "allows", stage->allows.items);
		put_list(described, "gates", stage->gates.items);
	}
	return row;
}

static bool run_list(struct ctx *c, UNUSED void *args, struct err *e)
{
	template_list templates;

	if (!template_load_all(c->ws, &templates, e))
		return false;
	result_array(c);
	vec_each (t, &templates)
		describe(t, push_object(c->result));
	return true;
}

COMMAND(list) = {
	.path = "template list",
	.area = AREA_PROCESS,
	.summary = "List the process templates",
	.example = "dacli template list",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	.run = run_list,
	.view = "{#.}{name}\t{source}\t{summary}{#cost} (cost: {cost}){/}\n{/}",
};

static bool run_show(struct ctx *c, void *parsed, struct err *e)
{
	const struct template_args *args = parsed;
	struct template t;

	if (!template_load(c->ws, args->name, &t, e)) {
		e->kind = e->kind == ERR_USAGE ? ERR_NOT_FOUND : e->kind;
		return false;
	}
	put_bytes(describe(&t, result_object(c)), "text", t.doc.text);
	return true;
}

COMMAND(show) = {
	.path = "template show",
	.summary = "Print a template, with its stages and gates",
	.example = "dacli template show tdd",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	NAME_OPTIONS,
	.run = run_show,
	.view = "{text:text}",
};

static bool run_add(struct ctx *c, void *parsed, struct err *e)
{
	const struct template_args *args = parsed;

	if (!template_add(c->ws, args->name, e))
		return false;
	put_text(result_object(c), "name", args->name);
	return true;
}

COMMAND(add) = {
	.path = "template add",
	.summary = "Copy a built-in template into the workspace, to edit it",
	.example = "dacli template add tdd",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN | DEFINES,
	UNDOABLE("Adds a template"),
	NAME_OPTIONS,
	.run = run_add,
	.view = "{^dry_run}template {name} copied to " WORKSPACE_DIR "/templates/{name}.md\n{/}",
};
