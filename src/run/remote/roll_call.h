/* Finding out whether an executor works, before a task depends on it. */
#pragma once

#include "base/datum.h"
#include "run/executor.h"

/* Greets a worker on each of its hosts, or else one, and adds a row for each. Fails if any does. */
bool executor_roll_call(struct workspace *ws, const struct executor *x, struct datum *rows,
			struct err *e);
