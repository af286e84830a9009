#include "run/logs.h"

#include "commands/run_options.h"
#include "run/family.h"

struct logs_args {
	const char *ref;
	struct logs_query query;
};

static bool run_logs(struct ctx *c, void *parsed, struct err *e)
{
	struct logs_args *args = parsed;
	struct logs_query *query = &args->query;
	struct datum *page = datum_object(c->arena);

	if (query->tail && query->cursor)
		return err_set(e, ERR_USAGE, "give either --tail or --cursor");
	if (!family_find(c->ws, c->actor, args->ref, &query->run, e))
		return false;
	if (query->follow || (!c->output.is_json && !query->limit))
		return logs_stream(c->ws, query, c->output.show, c->output.context, e);
	return logs_read(c->ws, query, page, e) && result_is(c, page);
}

COMMAND(logs) = {
	.path = "logs",
	.area = AREA_RUNS,
	.summary = "Print or follow a run's transcript",
	.example = "dacli logs 01MBBKKFGT -f --tail 20",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct logs_args, OPT_RUN(struct logs_args, ref, .required = true),
		OPT_FLAG(struct logs_args, query.follow, "follow",
			 "Go on until the run ends; also -f", .letter = 'f'),
		OPT_NUMBER(struct logs_args, query.tail, "tail", "N", "Only the last N lines"),
		OPT_NUMBER(struct logs_args, query.cursor, "cursor", "byte",
			   "Go on from the next_cursor of the last page", .allows_zero = true),
		OPT_NUMBER(struct logs_args, query.limit, "limit", "bytes",
			   "One page of about this many bytes; with --json, 1 MiB by default"),
		OPT_FLAG(struct logs_args, query.to_end, "full", "All of it, even with --json")),
	.run = run_logs,
	.view = "{transcript:text}",
};
