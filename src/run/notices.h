/* What a run goes without because its runtime lacks it. Only what is being asked for is named. */
#pragma once

#include "run/run.h"

/* `budgeted`: a budget covers the run, its own or one from above. */
void notices_announce(const struct run_request *request, bool budgeted);
