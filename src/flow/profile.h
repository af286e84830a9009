/* `start`: named settings for a project's loop, kept in profiles/<project>.json. */
#pragma once

#include "flow/loop.h"

#define PROFILE_INSPECT "inspect"

extern const char *const profile_names[];

struct profile {
	const char *name; /* NULL if none is saved */
	int width, cycles, invocations;
	int task_tokens, window_tokens, window_s;
	int halt_after; /* 0 for never */
	strv harnesses;
	bool hybrid;
};

struct profile profile_named(const char *name);
/* Takes on the width and cycles of another, and keeps its own budgets and families. */
void profile_switch(struct profile *profile, const char *name);
/* Refuses a file that is damaged. */
bool profile_load(const struct workspace *ws, const char *project, struct profile *profile,
		  struct err *e);
void profile_apply(const struct profile *profile, struct loop_settings *settings);
/* Fills in the object `policy`, which is also what is saved. */
void profile_describe(const struct profile *profile, const struct project *project,
		      struct datum *policy);
bool profile_save(struct workspace *ws, const char *project, const struct datum *policy,
		  struct err *e);
