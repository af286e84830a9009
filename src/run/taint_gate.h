/* No agent is launched on outside text that the operator has not reviewed. */
#pragma once

#include "base/datum.h"
#include "run/run.h"

/*
 * Adds what a run is given besides its brief to request->worker->shown, and judges the whole:
 * skills, its parent, its earlier turns, and the work on its branch.
 */
bool taint_gate(const struct run_request *request, struct err *e);
/* The same judgement on a task's brief alone, ahead of a launch. */
bool taint_foresee(const struct workspace *ws, const struct launch *launch, const struct task *t,
		   struct lineage *shown, struct err *e);
bool taint_permits(const struct launch_options *options, const struct task *t,
		   const struct lineage *shown, struct err *e);
/* Adds the member `taint`. */
void taint_describe(const struct lineage *shown, struct datum *described);
