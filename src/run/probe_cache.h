/* Verdicts are kept under build/runtime-probes/ until the runtime or its binary changes. */
#pragma once

#include "run/probe.h"

enum probe_effort {
	PROBE_FOR_LAUNCH, /* runs only a behavioral_preflight, and only if none passed lately */
	PROBE_UNPROVEN,	  /* runs whatever has not passed */
	PROBE_AFRESH,
};

struct probe_verdict probe_launch(const struct workspace *ws, const struct launch *launch,
				  enum probe_effort effort);
/* Refuses a launch that this verdict speaks against. */
bool probe_require(const struct launch *launch, struct probe_verdict verdict, struct err *e);
