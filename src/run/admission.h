/* Letting a run in beside those that are live. */
#pragma once

#include "run/run.h"

struct lease run_lease(const struct run_request *request, const char *run);
/* Under the workspace's lock, so that of two runs that conflict exactly one gets in. */
bool run_admit(const struct run_request *request, const struct lease *lease, struct err *e);
