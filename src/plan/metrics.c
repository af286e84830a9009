#include "plan/metrics.h"

#include "base/id.h"
#include "base/map.h"
#include "store/run_query.h"
#include "store/task_query.h"

struct gathering {
	struct metrics *metrics;
	struct map tasks, attempts, failures;
	strv failure_names;
	number_list times;
};

static void add(struct total *total, long long amount)
{
	total->sum += amount;
	total->samples++;
}

static void add_attempt(struct gathering *g, const struct run_summary *run)
{
	const struct task_summary *t = map_get(&g->tasks, run->task);

	if (!run->task || run->facts.judges)
		return;
	if ((*map_counter(&g->attempts, run->task))++) {
		g->metrics->retry.sum++;
		return;
	}
	g->metrics->retry.samples++;
	if (t && t->file.status == TASK_DONE)
		add(&g->metrics->intervention, t->facts.needed_help);
}

static void add_ending(struct arena *a, struct gathering *g, const struct run_summary *run)
{
	const char *class =
		run->failure && !str_equal(run->failure, "unknown") ? run->failure : run->outcome;

	add(&g->metrics->completion, run_succeeded(run));
	if (!run_succeeded(run) && !(*map_counter(&g->failures, class))++)
		strv_push(a, &g->failure_names, class);
	if (run->facts.elapsed_ms >= 0) {
		add(&g->metrics->wall_ms, run->facts.elapsed_ms);
		vec_push(a, &g->times, (double)run->facts.elapsed_ms);
	}
}

static void add_usage(struct metrics *metrics, const struct run_facts *facts)
{
	if (facts->has_usage)
		add(facts->estimated ? &metrics->estimated_tokens : &metrics->tokens,
		    facts->output_tokens);
	if (facts->token_limit)
		add(&metrics->budget, facts->token_limit);
	metrics->partial_samples += facts->partial && !facts->estimated;
}

bool metrics_gather(const struct workspace *ws, const char *project, int64_t since_ms,
		    struct metrics *metrics, struct err *e)
{
	struct arena *a = ws->arena;
	struct gathering g = {metrics, {a}, {a}, {a}};
	task_summary_list tasks;
	run_summary_list runs;

	*metrics = (struct metrics){0};
	if (!task_summaries(ws, project, TASK_ANY, &tasks, e) || !run_summaries(ws, &runs, e))
		return false;
	vec_each (t, &tasks)
		map_put(&g.tasks, t->id, t);
	vec_each (run, &runs) {
		if (id_ulid_ms(run->id) < since_ms || (project && !map_get(&g.tasks, run->task)))
			continue;
		metrics->runs++;
		add_attempt(&g, run);
		add_usage(metrics, &run->facts);
		if (run->outcome)
			add_ending(a, &g, run);
	}
	metrics->median_ms = spread_of(&g.times).median;
	strv_sort(&g.failure_names);
	vec_each (name, &g.failure_names)
		vec_push(a, &metrics->failures, {*name, *map_counter(&g.failures, *name)});
	return true;
}
