/* Whether trunk has a branch's work, however it got there. */
#pragma once

#include "git/branch.h"

enum presence {
	PRESENCE_LACKING, /* trunk never had it, or has reverted it */
	PRESENCE_TRIVIAL, /* the branch adds nothing: it was fast-forwarded, or never held work */
	PRESENCE_LANDED,  /* merged, squashed or picked, whatever trunk has made of it since */
};

/* Both must exist. It adds nothing to the repository. */
bool presence_find(const struct repo *repo, const struct branch *trunk, const struct branch *branch,
		   enum presence *presence, struct err *e);
