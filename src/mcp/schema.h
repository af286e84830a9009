/* The tools as `tools/list` describes them. */
#pragma once

#include "base/datum.h"

enum {
	SCHEMA_VERSION = 1
};

/* In a run, what the broker would always refuse is left out. */
void schema_list_tools(struct arena *a, bool in_run, bool is_structured, struct datum *list);
