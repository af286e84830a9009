/* Making text fit to leave this machine. Only the gate, github/outlet.h, needs this. */
#pragma once

#include "base/secrets.h"
#include "store/workspace.h"

enum prose {
	PROSE_MARKDOWN,
	PROSE_PLAIN, /* as in a commit message, where backticks shield nothing */
	PROSE_TITLE, /* that, on one short line */
	PROSE_PAGE,  /* Markdown that leaves by git, and so has no limit */
};

struct scrubber {
	const struct workspace *ws;
	struct secrets secrets;
};

struct scrubber scrubber_for(const struct workspace *ws);
/* Without secrets, and without the paths of the checkout, of homes and of temporary files. */
const char *scrub_private(struct scrubber *s, const char *text);
/* That, within GitHub's limits, and unable to notify anyone, close an issue or pass for a marker.
 */
const char *scrub_prose(struct scrubber *s, const char *text, enum prose form);
