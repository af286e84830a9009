#include "flow/cycle.h"

#include <sys/param.h>

#include "base/fs.h"
#include "git/files.h"

/* Moves the marker. One that git does not know, such as after a rewrite, counts as progress. */
static bool mark_trunk(const struct pace *pace, struct workspace *ws, struct governor *g,
		       struct err *e)
{
	struct runner runner = *pace->shift->runner;
	const char *marker = g->trunk_marker;
	bool gained = pace->gained;
	struct branch trunk;
	struct err pruned;

	runner.ws = ws;
	runner.repo.arena = ws->arena;
	if (!runner_find_trunk(&runner, pace->settings->project, &trunk, e))
		return false;
	/* A marker that git has since pruned counts as a change. */
	if (!gained && marker && !str_equal(marker, trunk.commit) &&
	    !git_differs_outside(&runner.repo, marker, trunk.commit, WORKSPACE_DIR, &gained,
				 &pruned))
		gained = true;
	g->trunk_marker = trunk.commit;
	g->zero_streak = gained ? 0 : g->zero_streak;
	return true;
}

bool cycle_resume(struct pace *pace, struct err *e)
{
	const struct loop_settings *s = pace->settings;
	struct workspace *ws = pace->shift->runner->ws;
	auto_close int lock = -1;
	struct governor g;

	if (!governor_begin(ws, s->project->slug, &g, &lock, e) || !mark_trunk(pace, ws, &g, e))
		return false;
	g.window_tokens = s->window_tokens;
	g.window_s = s->window_s;
	return governor_save(ws, s->project->slug, &g, e);
}

static enum yield yield_of(const struct job_score *score)
{
	if (score->reached_goal)
		return YIELD_LANDED;
	if (score->ending != JOB_FAILED && score->ending != JOB_PROVIDER_FAILED)
		return YIELD_BLOCKED;
	return score->has_branch ? YIELD_STALLED : YIELD_NOTHING;
}

void cycle_count(struct pace *pace, const struct job_score *score)
{
	pace->ended++;
	pace->gained |= score->reached_goal;
	pace->yields[yield_of(score)]++;
	pace->cycle_yields[yield_of(score)]++;
}

bool cycle_close(struct pace *pace, struct err *e)
{
	const char *project = pace->settings->project->slug;
	const long long *yields = pace->cycle_yields;
	auto_arena struct arena scratch = {0};
	struct workspace ws = workspace_in(pace->shift->runner->ws, &scratch);
	auto_close int lock = -1;
	struct governor g;

	if (!governor_begin(&ws, project, &g, &lock, e))
		return false;
	g.cycle++;
	g.zero_streak++;
	for (enum yield yield = 0; yield < YIELD_COUNT; yield++)
		g.yields[yield] += yields[yield];
	if (!mark_trunk(pace, &ws, &g, e) || !governor_save(&ws, project, &g, e))
		return false;
	report_step(ws.report,
		    "cycle %lld: %lld landed, %lld produced nothing, %lld stalled, %lld blocked",
		    g.cycle, yields[YIELD_LANDED], yields[YIELD_NOTHING], yields[YIELD_STALLED],
		    yields[YIELD_BLOCKED]);

	int counted = MIN(pace->ended, pace->settings->width);
	for (enum yield yield = 0; yield < YIELD_COUNT; yield++)
		pace->chores.yields[yield] += yields[yield];
	memset(pace->cycle_yields, 0, sizeof(pace->cycle_yields));
	pace->taken -= counted;
	pace->ended -= counted;
	pace->cycles++;
	pace->idle_rounds = g.zero_streak ? pace->idle_rounds : 0;
	pace->gained = false;
	pace->chores_due = pace->reviewed = true;
	return true;
}
