/* Examining runtimes against the programs that are installed. */
#pragma once

#include "run/probe.h"

/* Adds a report on `name`, or on every runtime or, with none defined, on each vendor's preset. */
bool runtime_doctor(const struct workspace *ws, const char *name, enum grant grant,
		    struct datum *reports, struct err *e);
void probe_describe(struct arena *a, const struct probe_verdict *verdict, struct datum *described);
