#include "plan/estimate.h"

#include <sys/param.h>

#include "plan/projects.h"

enum {
	MAX_POINTS = 1000 * 1000
};

/* In the order of project_stage_names. */
static const struct range CONES[] = {{0.375, 3}, {0.5, 2}, {0.8, 1.25}, {0.9, 1.1}};

double task_points(const struct task_summary *t)
{
	double expected = t->facts.sized ? estimate_expected(&t->facts.estimate) : 0;

	return expected <= MAX_POINTS ? expected : 0;
}

/* A stage that is unknown, or NULL, gets the widest cone. */
static struct forecast forecast_of(const struct estimate *points, const char *stage)
{
	int known = str_index(project_stage_names, stage);
	int cone = MAX(known, 0);
	double expected = estimate_expected(points);
	double deviation = MAX(points->pessimistic - points->optimistic, 0) / 6;

	return (struct forecast){
		.points = *points,
		.expected = expected,
		.deviation = deviation,
		.likely = {MAX(expected - deviation, 0), expected + deviation},
		.stage = project_stage_names[cone],
		.cone = {expected * CONES[cone].low, expected * CONES[cone].high},
	};
}

bool task_forecast(const struct workspace *ws, const struct task *t, struct forecast *forecast,
		   struct err *e)
{
	const struct task_summary summary = task_summarize(t);
	struct project project;

	if (!task_points(&summary))
		return err_set(e, ERR_FAILED,
			       "%s has no estimate; run `dacli task estimate %s --estimate o,m,p`",
			       t->file.name, task_ref(t));
	if (!project_load(ws, t->file.project, &project, e))
		return false;
	*forecast = forecast_of(&summary.facts.estimate,
				doc_choice(&project.doc, "stage", project_stage_names));
	return true;
}
