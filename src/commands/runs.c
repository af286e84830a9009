#include "base/fs.h"
#include "commands/run_options.h"
#include "run/record.h"
#include "run/transcript.h"

struct run_args {
	const char *ref;
	int tail;
};

#define RUN_ARG OPT_RUN(struct run_args, ref, .required = true)

static bool run_list(struct ctx *c, UNUSED void *args, struct err *e)
{
	strv runs;

	if (!record_ids(c->ws, &runs, e))
		return false;
	result_array(c);
	vec_each (run, &runs)
		record_summarize(c->ws, *run, push_object(c->result));
	return true;
}

COMMAND(list) = {
	.path = "runs list",
	.summary = "List the recorded runs, the newest first",
	.example = "dacli runs list",
	.traits = NEEDS_WORKSPACE,
	.run = run_list,
	.view = "{#.}{id}\t{outcome}\t{task_name}{^task_name}{task}{/"
		"}\t{child}\t{runtime}\t{elapsed}\t{change}\n{/}",
};

static bool add_file(const struct ctx *c, const char *run, const char *key, const char *file,
		     struct err *e)
{
	struct str content;

	if (!fs_read_optional(c->arena, record_path(c->ws, run, file),
			      TRANSCRIPT_MAX_BYTES + DOC_MAX_BYTES, &content, e))
		return false;
	if (content.ptr)
		put_bytes(c->result, key, content);
	return true;
}

static bool add_transcript(const struct ctx *c, const char *run, int tail, struct err *e)
{
	struct str text;

	if (!transcript_read(c->arena, record_path(c->ws, run, "transcript.log"), tail, &text, e))
		return false;
	put_bytes(c->result, "transcript", text);
	return true;
}

static bool run_show(struct ctx *c, void *parsed, struct err *e)
{
	const struct run_args *args = parsed;
	const char *run;

	if (!record_find(c->ws, args->ref, &run, e))
		return false;
	record_summarize(c->ws, run, result_object(c));
	return add_file(c, run, "invocation", "invocation.txt", e) &&
	       add_file(c, run, "outcome_record", "outcome.md", e) &&
	       add_file(c, run, "usage", "usage.txt", e) &&
	       add_file(c, run, "brief", "brief.md", e) && add_transcript(c, run, 0, e) &&
	       add_file(c, run, "check_output", "check.log", e);
}

COMMAND(show) = {
	.path = "runs show",
	.summary = "Show a run's invocation, outcome, brief, transcript and check output",
	.example = "dacli runs show 01MBBKKFGT",
	.traits = NEEDS_WORKSPACE,
	OPTIONS(struct run_args, RUN_ARG),
	.run = run_show,
	.view = "== invocation\n{invocation:text}\n== "
		"outcome\n{outcome_record:text}{^outcome_record}{outcome}\n{/}"
		"{usage:text}\n== brief\n{brief:text}\n== transcript\n{transcript:text}"
		"{#check_output}\n== check output\n{check_output:text}{/}",
};

static bool run_logs(struct ctx *c, void *parsed, struct err *e)
{
	const struct run_args *args = parsed;
	const char *run;

	if (!record_find(c->ws, args->ref, &run, e))
		return false;
	put_text(result_object(c), "run", run);
	return add_transcript(c, run, args->tail, e);
}

COMMAND(logs) = {
	.path = "logs",
	.summary = "Print a run's transcript",
	.example = "dacli logs 01MBBKKFGT --tail 20",
	.traits = NEEDS_WORKSPACE,
	OPTIONS(struct run_args, RUN_ARG,
		OPT_NUMBER(struct run_args, tail, "tail", "N", "Only the last N lines")),
	.run = run_logs,
	.view = "{transcript:text}",
};
