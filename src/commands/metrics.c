#include "plan/metrics.h"

#include "base/clock.h"
#include "commands/command.h"

struct metrics_args {
	struct project *project;
	int since_s;
	const char *name;
};

/* What was not measured is null, and never 0. */
static void put_measured(struct datum *parent, const char *key, const struct total *total,
			 double value)
{
	if (total->samples)
		put_real(parent, key, value);
	else
		put_null(parent, key);
}

static void put_share(struct datum *parent, const char *key, const struct total *total)
{
	struct datum *share = put_object(parent, key);
	double value = total->samples ? (double)total->sum / (double)total->samples : 0;

	put_measured(share, "value", total, value);
	put_int(share, "samples", total->samples);
	put_real(share, TEXT_ONLY "percent", 100 * value);
	put_bool(share, TEXT_ONLY "measured", total->samples);
}

static void put_total(struct datum *parent, const char *key, const char *samples_key,
		      const struct total *total)
{
	if (total->samples)
		put_int(parent, key, total->sum);
	else
		put_null(parent, key);
	put_int(parent, samples_key, total->samples);
}

static void put_window(const struct ctx *c, const struct metrics_args *args, int64_t now_s)
{
	struct datum *window = put_object(c->result, "window");

	put_text(window, "name", str_or(args->name, "current"));
	if (args->since_s) {
		put_text(window, "since", clock_stamp_at(c->arena, now_s - args->since_s));
		put_text(window, "until", clock_stamp_at(c->arena, now_s));
	} else {
		put_null(window, "since");
		put_null(window, "until");
	}
}

static void put_failures(struct datum *parent, const struct metrics *metrics)
{
	struct datum *failures = put_object(parent, "failures");
	struct datum *classes = put_object(failures, "classes");
	struct datum *rows = put_array(failures, TEXT_ONLY "rows");

	vec_each (class, &metrics->failures) {
		struct datum *row = push_object(rows);

		put_int(classes, class->name, class->runs);
		put_text(row, "class", class->name);
		put_int(row, "count", class->runs);
	}
	put_int(failures, "samples", metrics->completion.samples - metrics->completion.sum);
}

static void put_wall_time(struct datum *parent, const struct metrics *metrics)
{
	struct datum *wall = put_object(parent, "wall_time");

	put_measured(wall, "median_seconds", &metrics->wall_ms, metrics->median_ms / 1000);
	put_measured(wall, "total_seconds", &metrics->wall_ms, (double)metrics->wall_ms.sum / 1000);
	put_int(wall, "samples", metrics->wall_ms.samples);
	put_bool(wall, TEXT_ONLY "measured", metrics->wall_ms.samples);
}

static void put_tokens(struct datum *parent, const struct metrics *metrics)
{
	struct datum *tokens = put_object(parent, "tokens");

	put_total(tokens, "output", "samples", &metrics->tokens);
	put_total(tokens, "budget", "budget_samples", &metrics->budget);
	if (metrics->partial_samples)
		put_int(tokens, "partial_samples", metrics->partial_samples);
	if (metrics->estimated_tokens.samples)
		put_total(tokens, "estimated_output", "estimated_samples",
			  &metrics->estimated_tokens);
	put_bool(tokens, TEXT_ONLY "measured", metrics->tokens.samples);
}

static bool run_metrics(struct ctx *c, void *parsed, struct err *e)
{
	const struct metrics_args *args = parsed;
	int64_t now_ms = clock_wall_ms();
	struct metrics metrics;

	if (!metrics_gather(c->ws, args->project ? args->project->slug : NULL,
			    args->since_s ? now_ms - args->since_s * 1000LL : 0, &metrics, e))
		return false;
	put_int(result_object(c), "schema_version", 1);
	put_window(c, args, now_ms / 1000);
	put_int(c->result, "runs", metrics.runs);
	put_int(c->result, "terminal_runs", metrics.completion.samples);
	put_share(c->result, "completion", &metrics.completion);
	put_share(c->result, "retry", &metrics.retry);
	put_failures(c->result, &metrics);
	put_wall_time(c->result, &metrics);
	put_tokens(c->result, &metrics);
	put_share(c->result, "human_intervention", &metrics.intervention);
	return true;
}

#define MEASURED(text) "{#_measured}" text " (n={samples}){/}{^_measured}not measured{/}\n"
#define SHARE MEASURED("{_percent:.0}%")
#define WALL_TIME MEASURED("median {median_seconds:.1}s, total {total_seconds:.1}s")
#define TOKENS MEASURED("{output}{#partial_samples}, partial for {partial_samples}{/}")

COMMAND(metrics) = {
	.path = "metrics",
	.area = AREA_PLANNING,
	.summary = "Show how often runs succeed, and what they cost",
	.example = "dacli metrics --since 24h",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct metrics_args,
		OPT_PROJECT(struct metrics_args, project, "project", "SLUG",
			    "Only the runs on this project's tasks"),
		OPT_DURATION(struct metrics_args, since_s, "since", "DURATION",
			     "Only the runs that started this recently"),
		OPT_LINE(struct metrics_args, name, "name", "LABEL", "What to call this window")),
	.run = run_metrics,
	.view = "{#window}window:\t{name}{#since}, since {since}{/}{/}\n"
		"runs:\t{runs}, of which {terminal_runs} ended\n"
		"{#completion}completion:\t" SHARE "{/}{#retry}retries:\t" SHARE "{/}"
		"{#failures}failures:\t{samples}\n{#_rows}  {class}:\t{count}\n{/}{/}"
		"{#wall_time}wall time:\t" WALL_TIME "{/}"
		"{#tokens}output tokens:\t" TOKENS
		"{#estimated_samples}estimated tokens:\t{estimated_output} "
		"(n={estimated_samples})\n{/}"
		"{#budget}budgets:\t{budget} (n={budget_samples})\n{/}{/}"
		"{#human_intervention}needed a person:\t" SHARE "{/}",
};
