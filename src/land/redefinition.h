/* What a change does to the make targets and package scripts that the checks name. */
#pragma once

#include "land/reach.h"

enum redefinition {
	CHECK_UNCHANGED,
	CHECK_EXTENDED,
	CHECK_REPLACED, /* it may then pass for every later task, whatever that does */
};

/* Sorted lists of files. */
struct redefinitions {
	strv with_steps; /* after the change */
	strv gained, lost;
};

struct redefinitions redefinitions_between(struct arena *a, const struct reach *before,
					   const struct reach *after);
enum redefinition redefinition_by(const struct redefinitions *all, const char *path, bool is_new);
