/* Just enough of a Makefile to tell what one target runs. */
#pragma once

#include "base/str.h"

struct make_rule {
	bool exists;
	strv prerequisites;
	strv recipe; /* its lines, without their @, - and + */
};

/* The names that make tries, in its order. */
extern const char *const makefile_names[];

/* All the rules for `target`, merged; for NULL, the first target's. */
struct make_rule makefile_rule(struct arena *a, const char *text, const char *target);
