/* Taking what is private to this machine out of text that may leave it. */
#pragma once

#include "base/secrets.h"
#include "store/workspace.h"

struct scrubber {
	const struct workspace *ws;
	struct secrets secrets;
	bool hides_any_home; /* not only this user's, though /home/feed may be a route */
};

struct scrubber scrubber_for(const struct workspace *ws);
/* Without secrets, and without the paths of the checkout, the home and temporary files. */
const char *scrub_private(struct scrubber *s, const char *text);
