/* Just enough of a Makefile to tell what one target runs. */
#pragma once

#include "base/map.h"

struct make_rule {
	bool exists;
	strv prerequisites;
	strv recipe; /* its lines, without @ and +; one whose failure is ignored starts with - */
};

/* The names that make tries, in its order. */
extern const char *const makefile_names[];

/* All the rules for `target`, merged; for NULL, the first target's. */
struct make_rule makefile_rule(struct arena *a, const char *text, const char *target);

/* Each one's last value, with make's own MAKE and SHELL. Conditionals are not weighed. */
struct map makefile_variables(struct arena *a, const char *text);
/*
 * A line of `rule`'s recipe as the shell would get it. Functions and unknown variables stay. So do
 * all references once values have used up the bytes of *allowance, as a long one on many lines
 * would.
 */
const char *makefile_expand(struct arena *a, const struct map *variables,
			    const struct make_rule *rule, const char *line, size_t *allowance);
