#include "flow/agents.h"

#include "base/footprint.h"
#include "commands/run_options.h"

struct agents_args {
	struct agents_query query;
	const char *max_rss;
	bool active_only;
};

static bool run_agents(struct ctx *c, void *parsed, struct err *e)
{
	struct agents_args *args = parsed;
	struct agents_query *query = &args->query;
	struct datum *page = datum_object(c->arena);

	if (args->max_rss && !size_parse(args->max_rss, &query->max_rss_bytes))
		return err_set(e, ERR_USAGE,
			       "--max-rss must be a size such as 512M or 2G, not '%s'",
			       args->max_rss);
	if (query->reap && !args->max_rss && !query->max_runtime_s)
		return err_set(e, ERR_USAGE,
			       "--reap needs a limit; add --max-rss or --max-runtime");
	if (args->active_only && query->history)
		return err_set(e, ERR_USAGE, "give either --active-only or --history");

	bool ok = agents_survey(c->ws, c->actor, query, page, e);
	c->result = page->len ? page : NULL;
	return ok;
}

COMMAND(agents) = {
	.path = "agents",
	.area = AREA_RUNS,
	.summary = "List the running agents, with their state, memory and CPU",
	.example = "dacli agents --tail --max-rss 2G --max-runtime 15m --reap",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | HAS_DRY_RUN,
	IRREVERSIBLE("With --reap, kills runs",
		     "a process cannot be brought back; its work is saved"),
	OPTIONS(struct agents_args,
		OPT_FLAG(struct agents_args, query.tail, "tail",
			 "Show the last line that each printed"),
		OPT_PROJECT(struct agents_args, query.project, "project", "p",
			    "Only this project's"),
		OPT_FLAG(struct agents_args, active_only, "active-only",
			 "Only live runs, which is the default"),
		OPT_FLAG(struct agents_args, query.history, "history", "Runs that have ended too"),
		OPT_NUMBER(struct agents_args, query.limit, "limit", "N", "At most N of them"),
		OPT_LINE(struct agents_args, query.cursor, "cursor", "c",
			 "Go on from the next_cursor of the last page"),
		OPT_LINE(struct agents_args, max_rss, "max-rss", "size",
			 "Mark those that use more memory"),
		OPT_DURATION(struct agents_args, query.max_runtime_s, "max-runtime", "s",
			     "Mark those that have run for longer"),
		OPT_FLAG(struct agents_args, query.reap, "reap", "Kill the ones that are marked",
			 .privileged = true)),
	.run = run_agents,
	.view = "{#agents}{id}\t{child}\t{task_name}\t{runtime}\t"
		"{^_rss}{outcome}{/}{#_rss}{state}\t{_uptime}\t{processes} "
		"processes\t{_rss}\t{cpu_percent}% CPU{/}"
		"{#node}\ton {node}{/}{#_gpu}\t{_gpu} GPU{/}{#runaway}\trunaway: {runaway}{/}\n"
		"{#last_line}  {last_line}\n{/}{/}{^agents}no agent is running\n{/}"
		"{#next_cursor}more with --cursor {next_cursor}\n{/}"
		"{#reaped}run {id}: {outcome}\n{/}",
};
