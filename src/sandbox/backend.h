/* Which back end confines this process's launches, and what it leaves open. */
#pragma once

#include "base/err.h"
#include "base/str.h"

enum backend {
	BACKEND_BUBBLEWRAP,
	BACKEND_LANDLOCK,
	BACKEND_COUNT,
};

extern const char *const backend_names[];

/*
 * Takes the first back end that starts, or only the one that `wanted` names. If none does, it is
 * an ERR_REFUSED with the remedy.
 */
bool backend_choose(struct arena *a, const char *wanted, struct err *e);
/* The last choice. It is a fact about the machine, so every plan of this process shares it. */
enum backend backend_in_use(void);
/* What it cannot enforce on this kernel, as sentences. */
strv backend_limits(struct arena *a);
