#include "plan/trend.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/id.h"
#include "plan/estimate.h"
#include "plan/graph.h"
#include "store/run_query.h"

enum {
	MAX_STEPS = 48,
	MINUTE_S = 60,
	HOUR_S = 60 * MINUTE_S,
	DAY_S = 24 * HOUR_S,
};

static struct steps steps_over(int64_t first_ms, int64_t last_ms)
{
	static const int ROUND_WIDTHS_S[] = {
		1,	5,	    15,		MINUTE_S,    5 * MINUTE_S, 15 * MINUTE_S,
		HOUR_S, 3 * HOUR_S, 6 * HOUR_S, 12 * HOUR_S, DAY_S,	   7 * DAY_S};
	int64_t width = 0;

	for (size_t i = 0; !width || last_ms / width - first_ms / width >= MAX_STEPS; i++)
		width = i < COUNT_OF(ROUND_WIDTHS_S) ? ROUND_WIDTHS_S[i] * INT64_C(1000)
						     : 2 * width;
	return (struct steps){first_ms / width * width, width,
			      (size_t)(last_ms / width - first_ms / width + 1)};
}

static size_t step_at(const struct steps *steps, int64_t ms)
{
	return (size_t)((ms - steps->start_ms) / steps->width_ms);
}

struct completion {
	int64_t ms;
	double points;
};

bool burndown_trace(const struct workspace *ws, const char *project, struct burndown *burndown,
		    struct err *e)
{
	VEC(struct completion) completions = {0};
	struct remainder now = {0};
	int64_t first = INT64_MAX;
	int64_t last = 0;
	task_summary_list tasks;

	*burndown = (struct burndown){0};
	if (!task_summaries(ws, project, TASK_ANY, &tasks, e))
		return false;
	vec_each (t, &tasks) {
		struct completion done = {.points = task_points(t)};

		if (!task_is_work(t))
			continue;
		burndown->unsized += !done.points;
		if (t->file.status != TASK_DONE) {
			now = (struct remainder){now.points + done.points, now.tasks + 1};
		} else if (t->completed && clock_parse_ms(t->completed, &done.ms) && done.ms > 0) {
			vec_push(ws->arena, &completions, done);
			first = MIN(first, done.ms);
			last = MAX(last, done.ms);
		}
	}
	if (completions.len)
		burndown->steps = steps_over(first, last);

	size_t count = burndown->steps.count;
	struct remainder *left = burndown->left = arena_alloc(ws->arena, count + 1, sizeof(*left));
	vec_each (done, &completions) {
		struct remainder *step = &left[step_at(&burndown->steps, done->ms)];

		step->points += done->points;
		step->tasks++;
	}
	left[count] = now;
	for (size_t i = count; i-- > 0;) {
		left[i].points += left[i + 1].points;
		left[i].tasks += left[i + 1].tasks;
	}
	return true;
}

static long long *tokens_of(struct arena *a, struct spend *spend, const char *runtime)
{
	vec_each (outlay, &spend->outlays)
		if (str_equal(outlay->runtime, runtime))
			return outlay->tokens;

	long long *tokens = arena_alloc(a, spend->steps.count, sizeof(*tokens));
	vec_push(a, &spend->outlays, {runtime, tokens});
	return tokens;
}

bool spend_trace(const struct workspace *ws, struct spend *spend, struct err *e)
{
	run_summary_list runs;

	*spend = (struct spend){0};
	if (!run_summaries(ws, &runs, e))
		return false;
	if (runs.len)
		spend->steps = steps_over(id_ulid_ms(runs.items[0].id),
					  id_ulid_ms(runs.items[runs.len - 1].id));
	vec_each (run, &runs) {
		const struct run_facts *facts = &run->facts;

		spend->runs += run->outcome != NULL;
		spend->unmeasured_runs += run->outcome && !facts->has_usage;
		if (!facts->has_usage)
			continue;

		long long *tokens = tokens_of(ws->arena, spend, run->runtime);
		tokens[step_at(&spend->steps, id_ulid_ms(run->id))] += facts->output_tokens;
		spend->tokens += facts->output_tokens;
		spend->estimated_tokens += facts->estimated ? facts->output_tokens : 0;
		spend->cost_usd += facts->cost_usd;
	}
	return true;
}
