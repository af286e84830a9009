#include "base/fs.h"
#include "commands/run_options.h"
#include "flow/prune.h"
#include "flow/replay.h"
#include "run/family.h"
#include "run/papers.h"
#include "run/record.h"
#include "run/transcript.h"
#include "run/transcript_reader.h"

struct run_args {
	const char *ref;
};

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
	.area = AREA_RUNS,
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

	if (!fs_read_optional(c->arena, record_path(c->ws, run, file), TRANSCRIPT_MAX_BYTES,
			      &content, e))
		return false;
	if (content.ptr)
		put_bytes(c->result, key, content);
	return true;
}

static bool add_transcript(const struct ctx *c, const char *run, struct err *e)
{
	struct transcript_page page;

	if (!transcript_tail(c->arena, record_path(c->ws, run, "transcript.log"), 0, true, &page,
			     e))
		return false;
	if (page.cut)
		report_warning(c->report, "only the transcript's end is shown; see `dacli logs %s`",
			       run);
	put_bytes(c->result, "transcript", page.text);
	return true;
}

static bool add_check_output(const struct ctx *c, const char *run, struct err *e)
{
	struct paper output;

	if (!paper_check_output(c->ws, run, &output, e))
		return false;
	if (output.cut)
		report_warning(c->report, "only the end of the check's output is shown; see %s",
			       record_path(c->ws, run, "check.log"));
	put_text(c->result, "check_output", output.text);
	return true;
}

static bool run_show(struct ctx *c, void *parsed, struct err *e)
{
	const struct run_args *args = parsed;
	const char *run;

	if (!family_find(c->ws, c->actor, args->ref, &run, e))
		return false;
	record_summarize(c->ws, run, result_object(c));
	return add_file(c, run, "invocation", "invocation.txt", e) &&
	       add_file(c, run, "outcome_record", "outcome.md", e) &&
	       add_file(c, run, "usage", "usage.txt", e) &&
	       add_file(c, run, "brief", "brief.md", e) && add_transcript(c, run, e) &&
	       add_check_output(c, run, e);
}

COMMAND(show) = {
	.path = "runs show",
	.summary = "Show a run's invocation, outcome, brief, transcript and check output",
	.example = "dacli runs show 01MBBKKFGT",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct run_args, OPT_RUN(struct run_args, ref, .required = true)),
	.run = run_show,
	.view = "== invocation\n{invocation:text}\n== "
		"outcome\n{outcome_record:text}{^outcome_record}{outcome}\n{/}"
		"{usage:text}\n== brief\n{brief:text}\n== transcript\n{transcript:text}"
		"{#check_output}\n== check output\n{check_output:text}{/}",
};

enum {
	RUNS_KEPT = 20
};

struct prune_args {
	const char *keep;
};

static bool run_prune(struct ctx *c, void *parsed, struct err *e)
{
	const struct prune_args *args = parsed;
	int keep = RUNS_KEPT;

	if (args->keep && !str_to_int(str_of(args->keep), &keep))
		return err_set(e, ERR_USAGE, "--keep must be a whole number from 0 up, not '%s'",
			       args->keep);
	return runs_prune(c->ws, keep, result_array(c), e);
}

COMMAND(prune) = {
	.path = "runs prune",
	.summary = "Delete the records of old runs, keeping the work that they saved",
	.example = "dacli runs prune --keep 50",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	IRREVERSIBLE("Deletes the records of runs that have ended",
		     "run records are not journalled; the saved work stays"),
	OPTIONS(struct prune_args, OPT_LINE(struct prune_args, keep, "keep", "N",
					    "How many of the newest stay; 20 by default")),
	.run = run_prune,
	.view = "{#.}pruned {id}{#saved}; its work stays at {saved}{/}\n{/}{^.}nothing to "
		"prune\n{/}",
};

struct replay_args {
	const char *ref;
	struct task *task;
	bool full;
};

static bool run_replay(struct ctx *c, void *parsed, struct err *e)
{
	const struct replay_args *args = parsed;
	struct datum *steps = datum_array(c->arena);
	const char *run;

	if (!args->ref == !args->task)
		return err_set(e, ERR_USAGE, "name one run, or give --task");
	if (args->task)
		return replay_task(c->ws, args->task, args->full, steps, e) && result_is(c, steps);
	return record_find(c->ws, args->ref, &run, e) &&
	       replay_run(c->ws, run, args->full, steps, e) && result_is(c, steps);
}

COMMAND(replay) = {
	.path = "replay",
	.area = AREA_RUNS,
	.summary = "Show what agents were told and what they reported, in order",
	.example = "dacli replay --task 1 --full",
	.traits = NEEDS_WORKSPACE,
	OPTIONS(struct replay_args, OPT_RUN(struct replay_args, ref, .required = false),
		OPT_TASK(struct replay_args, task, "task", "ref", "Every run of this task"),
		OPT_FLAG(struct replay_args, full, "full", "The whole of each brief and event")),
	.run = run_replay,
	.view = "{#.}{time}\t{agent}\t{kind}\t{summary}\n{#text}{text:text}\n{/}{/}",
};
