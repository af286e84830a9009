/*
 * What a point has cost. A sample is a done task with an estimate, a claim and a completion. Its
 * tokens are those of the run that did the work, and only if they were counted in full.
 */
#pragma once

#include "plan/spread.h"
#include "store/task.h"

/* Who did the work. Any member may be NULL. */
struct agent_kind {
	const char *role, *model, *runtime;
};

struct band {
	const char *name;
	struct spread hours, tokens; /* for each point */
};

typedef VEC(struct band) band_list;

struct calibration {
	struct band overall;
	band_list sizes, agents;
};

bool calibration_load(const struct workspace *ws, struct calibration *calibration, struct err *e);

/* What one task is likely to take. */
struct outlook {
	const char *band;
	double points;		     /* 0 if it has no estimate; the spreads then only count */
	struct spread hours, tokens; /* for the whole task */
};

/* With a NULL `agent`: by the kind that last worked on it if that is calibrated, or else by all. */
bool calibration_outlook(const struct workspace *ws, const struct task *t,
			 const struct agent_kind *agent, struct outlook *outlook, struct err *e);
/* One line of advice, with no figure that is not calibrated. */
const char *outlook_advice(struct arena *a, const struct outlook *outlook);

/* The line for a brief, or NULL if there is nothing calibrated to say. Reads no run. */
const char *calibration_hint(const struct workspace *ws, const struct task *t);
