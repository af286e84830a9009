#include "dashboard/api.h"
#include "dashboard/rows.h"
#include "land/check.h"
#include "run/logs.h"
#include "run/papers.h"
#include "run/record.h"

enum {
	TRANSCRIPT_BYTES = 256 * 1024
};

/* The newest first, after skipping `cursor` of them. */
bool api_runs(const struct request *request, struct datum *result, struct err *e)
{
	struct task_finder finder = task_finder_for(request->ws);
	struct datum *rows = put_array(result, "runs");
	strv runs;

	if (!record_ids(request->ws, &runs, e))
		return false;
	put_int(result, "total", (long long)runs.len);
	for (size_t i = (size_t)request->cursor; i < runs.len && (int)rows->len < request->limit;
	     i++)
		describe_run(request->ws, runs.items[i], &finder, push_object(rows));
	return true;
}

bool api_spend(const struct request *request, struct datum *result, struct err *e)
{
	struct datum *rows = put_array(result, "runtimes");
	struct spend spend;

	if (!spend_trace(request->ws, &spend, e))
		return false;
	describe_steps(&spend.steps, result);
	put_int(result, "output_tokens", spend.tokens);
	put_int(result, "estimated_tokens", spend.estimated_tokens);
	put_real(result, "cost_usd", spend.cost_usd);
	put_int(result, "runs", spend.runs);
	put_int(result, "unmeasured_runs", spend.unmeasured_runs);
	vec_each (outlay, &spend.outlays) {
		struct datum *row = push_object(rows);
		struct datum *tokens = put_array(row, "output_tokens");

		put_text(row, "name", outlay->runtime);
		for (size_t i = 0; i < spend.steps.count; i++)
			put_int(tokens, NULL, outlay->tokens[i]);
	}
	return true;
}

bool api_run(const struct request *request, struct datum *result, struct err *e)
{
	struct task_finder finder = task_finder_for(request->ws);
	const char *run;

	if (!record_find(request->ws, request->ref, &run, e))
		return false;
	describe_run(request->ws, run, &finder, result);
	return true;
}

static bool describe_paper(const struct paper *paper, struct datum *result)
{
	put_text(result, "text", paper->text);
	put_bool(result, "cut", paper->cut);
	return true;
}

bool api_brief(const struct request *request, struct datum *result, struct err *e)
{
	struct paper brief;
	const char *run;

	return record_find(request->ws, request->ref, &run, e) &&
	       paper_brief(request->ws, run, &brief, e) && describe_paper(&brief, result);
}

bool api_transcript(const struct request *request, struct datum *result, struct err *e)
{
	struct logs_query query = {
		.tail = request->tail, .cursor = request->cursor, .limit = TRANSCRIPT_BYTES};

	return record_find(request->ws, request->ref, &query.run, e) &&
	       logs_read(request->ws, &query, result, e);
}

bool api_diff(const struct request *request, struct datum *result, struct err *e)
{
	struct paper diff;
	const char *commit;
	const char *run;

	if (!record_find(request->ws, request->ref, &run, e) ||
	    !paper_diff(request->ws, run, &commit, &diff, e))
		return false;
	put_text(result, "commit", commit);
	return describe_paper(&diff, result);
}

/* The records are its task's, and the output is that of the last check of this run's work. */
bool api_evidence(const struct request *request, struct datum *result, struct err *e)
{
	struct task_finder finder = task_finder_for(request->ws);
	struct datum *records = put_array(result, "records");
	struct paper output;
	const char *run;

	if (!record_find(request->ws, request->ref, &run, e) ||
	    !paper_check_output(request->ws, run, &output, e))
		return false;

	const struct task *t = task_finder_get(&finder, record_value(request->ws, run, "task"));
	if (t)
		evidence_describe(t, records);
	return describe_paper(&output, result);
}
