#include "brief/brief.h"
#include "commands/command.h"
#include "run/record.h"
#include "store/exposure.h"

struct context_args {
	struct task *task;
	int budget;
	bool record;
};

static bool run_context(struct ctx *c, void *parsed, struct err *e)
{
	const struct context_args *args = parsed;
	struct brief brief;
	const char *run;

	if (!brief_build(c->ws, args->task, NULL, args->budget, &brief, e))
		return false;
	if (args->record) {
		if (!txn_note_effect(c->ws, e) ||
		    !record_brief(c->ws, args->task, brief.markdown, &run, e) ||
		    !exposure_record(&brief.lineage, run, e))
			return false;
		report_step(c->report, "recorded as run %s", run);
	}
	put_text(result_object(c), "task_id", args->task->id);

	struct datum *rows = put_array(c->result, "sections");
	vec_each (section, &brief.sections) {
		struct datum *row = push_object(rows);

		put_text(row, "title", section->title);
		put_text(row, "content", section->content);
	}
	put_list(c->result, "omitted", brief.omitted.items);
	put_text(c->result, TEXT_ONLY "markdown", brief.markdown);
	return true;
}

COMMAND(context) = {
	.path = "context",
	.area = AREA_NOTES,
	.summary = "Print the brief that an agent would get for a task",
	.example = "dacli context 1 --budget 2000",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	IRREVERSIBLE("With --record, adds a run record",
		     "run records are not journalled; `runs prune` deletes them"),
	OPTIONS(struct context_args,
		OPT_TASK(struct context_args, task, "ref", NULL, "The task", .positional = true,
			 .required = true),
		OPT_NUMBER(struct context_args, budget, "budget", "N",
			   "Drop sections until it fits in N tokens", .allows_zero = true),
		OPT_NUMBER(struct context_args, budget, "brief-tokens", "N", "The same as --budget",
			   .allows_zero = true),
		OPT_FLAG(struct context_args, record, "record", "Also keep it as a run record",
			 .closed_to_runs = true)),
	.run = run_context,
	.view = "{" TEXT_ONLY "markdown:text}",
};
