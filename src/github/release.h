/* A tagged release on GitHub. */
#pragma once

#include "github/outlet.h"

/* All but the tag are optional. */
struct release_draft {
	const char *tag, *title;
	const char *notes;  /* GitHub writes them unless they are given */
	const char *target; /* a branch or a commit; the default branch unless given */
	bool is_draft, is_prerelease;
};

/* Checks the names, and passes the disclosure gate. */
bool release_prepare(struct gh *gh, const struct project *p, const struct release_draft *draft,
		     struct outlet *o, struct err *e);
/* A release that has the tag already, even as a draft, is described and left as it is. */
bool release_cut(struct outlet *o, const struct release_draft *draft, struct datum *result,
		 struct err *e);
