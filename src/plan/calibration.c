#include "plan/calibration.h"

#include "base/clock.h"
#include "base/map.h"
#include "plan/estimate.h"
#include "store/run_query.h"

static const struct {
	const char *name;
	double up_to;
} SIZES[] = {{"small (Te ≤ 3)", 3}, {"medium (Te ≤ 8)", 8}, {"large (Te > 8)"}};

struct samples {
	number_list hours, tokens;
};

struct tally {
	struct arena *arena;
	struct map working_runs; /* by task id */
	struct samples overall, sizes[COUNT_OF(SIZES)];
	struct map agents;
	strv agent_names;
};

static const char *agent_name(struct arena *a, const struct agent_kind *agent)
{
	return str_format(a, "%s/%s/%s", str_or(agent->role, "-"), str_or(agent->model, "-"),
			  str_or(agent->runtime, "-"));
}

static const char *agent_of_run(struct arena *a, const struct run_summary *run)
{
	return agent_name(a, &(struct agent_kind){run->role, run->model, run->runtime});
}

static int weight_of(const struct run_summary *run)
{
	return 2 * run->facts.writes + run_succeeded(run);
}

/* The run that did a task's work is the last of its weightiest. */
static void find_working_runs(struct tally *tally, const run_summary_list *runs)
{
	vec_each (run, runs) {
		const struct run_summary *rival = map_get(&tally->working_runs, run->task);

		if (run->task && !run->facts.judges &&
		    (!rival || weight_of(run) >= weight_of(rival)))
			map_put(&tally->working_runs, run->task, run);
	}
}

static struct samples *samples_of_agent(struct tally *tally, const char *name)
{
	struct samples *samples = map_get(&tally->agents, name);

	if (!samples) {
		samples = arena_new(tally->arena, struct samples);
		map_put(&tally->agents, name, samples);
		strv_push(tally->arena, &tally->agent_names, name);
	}
	return samples;
}

static void add_sample(struct arena *a, struct samples *samples, const struct task_summary *t,
		       const struct run_summary *run)
{
	vec_push(a, &samples->hours, t->facts.hours_per_point);
	if (run && run->facts.output_tokens && !run->facts.estimated && !run->facts.partial)
		vec_push(a, &samples->tokens, (double)run->facts.output_tokens / task_points(t));
}

static void add_task(struct tally *tally, const struct task_summary *t)
{
	const struct run_summary *run = map_get(&tally->working_runs, t->id);
	struct arena *a = tally->arena;
	size_t size = 0;

	while (SIZES[size].up_to && task_points(t) > SIZES[size].up_to)
		size++;
	add_sample(a, &tally->overall, t, run);
	add_sample(a, &tally->sizes[size], t, run);
	if (run)
		add_sample(a, samples_of_agent(tally, agent_of_run(a, run)), t, run);
}

static bool take_tally(const struct workspace *ws, struct tally *tally, struct err *e)
{
	task_summary_list tasks;
	run_summary_list runs;

	*tally = (struct tally){ws->arena, {ws->arena}, .agents = {ws->arena}};
	if (!task_summaries(ws, NULL, TASK_IN(TASK_DONE), &tasks, e) ||
	    !run_summaries(ws, &runs, e))
		return false;
	find_working_runs(tally, &runs);
	vec_each (t, &tasks)
		if (t->facts.timed && task_points(t) > 0)
			add_task(tally, t);
	return true;
}

static struct band band_of(const char *name, struct samples *samples)
{
	return (struct band){name, spread_of(&samples->hours), spread_of(&samples->tokens)};
}

static struct band band_of_agent(struct tally *tally, const char *name)
{
	return band_of(name, samples_of_agent(tally, name));
}

bool calibration_load(const struct workspace *ws, struct calibration *calibration, struct err *e)
{
	struct tally tally;

	if (!take_tally(ws, &tally, e))
		return false;
	*calibration = (struct calibration){band_of("all tasks", &tally.overall)};
	for (size_t i = 0; i < COUNT_OF(SIZES); i++)
		if (tally.sizes[i].hours.len)
			vec_push(ws->arena, &calibration->sizes,
				 band_of(SIZES[i].name, &tally.sizes[i]));
	strv_sort(&tally.agent_names);
	vec_each (name, &tally.agent_names)
		vec_push(ws->arena, &calibration->agents, band_of_agent(&tally, *name));
	return true;
}

static double points_of(const struct task *t)
{
	struct task_summary summary = {0};

	summary.facts.sized = task_estimate(t, &summary.facts.estimate);
	return task_points(&summary);
}

bool calibration_outlook(const struct workspace *ws, const struct task *t,
			 const struct agent_kind *agent, struct outlook *outlook, struct err *e)
{
	struct band band = {0};
	struct tally tally;

	if (!take_tally(ws, &tally, e))
		return false;

	const struct run_summary *last = map_get(&tally.working_runs, t->id);
	if (agent || last)
		band = band_of_agent(&tally, agent ? agent_name(ws->arena, agent)
						   : agent_of_run(ws->arena, last));
	if (!agent && !band.hours.calibrated)
		band = band_of("all tasks", &tally.overall);

	double points = points_of(t);
	*outlook = (struct outlook){band.name, points, spread_times(band.hours, points),
				    spread_times(band.tokens, points)};
	return true;
}

static const char *hours_text(struct arena *a, double hours)
{
	return duration_format(a, (int64_t)(hours * 3600 + 0.5) * 1000);
}

static const char *time_range(struct arena *a, const struct spread *hours)
{
	return str_format(a, "about %s (p10–p90 %s–%s, n=%zu)", hours_text(a, hours->median),
			  hours_text(a, hours->p10), hours_text(a, hours->p90), hours->samples);
}

const char *outlook_advice(struct arena *a, const struct outlook *outlook)
{
	const struct spread *tokens = &outlook->tokens;

	if (outlook->points <= 0)
		return "the task has no estimate, so no budget can be suggested; give it one with "
		       "`dacli task estimate`";
	if (tokens->calibrated)
		return str_format(
			a,
			"suggested budget: %.0f output tokens (measured-token-cost of %s; "
			"p10–p90 %.0f–%.0f, n=%zu)",
			tokens->median, outlook->band, tokens->p10, tokens->p90, tokens->samples);
	if (!tokens->samples && outlook->hours.calibrated)
		return str_format(a, "%s has no token counts; by the clock, expect %s",
				  outlook->band, time_range(a, &outlook->hours));
	return str_format(a, "PROVISIONAL: %s has %zu of the %d samples that a figure needs",
			  outlook->band, tokens->samples ? tokens->samples : outlook->hours.samples,
			  CALIBRATED_FROM);
}

const char *calibration_hint(const struct workspace *ws, const struct task *t)
{
	double points = points_of(t);
	number_list paces;
	struct err unreadable;

	if (points <= 0 || !task_paces(ws, &paces, &unreadable))
		return NULL;

	struct spread hours = spread_times(spread_of(&paces), points);
	return hours.calibrated
		       ? str_format(ws->arena, "calibrated: %s", time_range(ws->arena, &hours))
		       : NULL;
}
