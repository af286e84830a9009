/* Making text fit to leave this machine. Only the gate, github/outlet.h, needs this. */
#pragma once

#include "run/privacy.h"

enum prose {
	PROSE_MARKDOWN,
	PROSE_PLAIN, /* as in a commit message, where backticks shield nothing */
	PROSE_TITLE, /* that, on one short line */
	PROSE_PAGE,  /* Markdown that leaves by git, and so has no limit */
};

/* Scrubbed, within GitHub's limits, and unable to notify, close an issue or pass for a marker. */
const char *scrub_prose(struct scrubber *s, const char *text, enum prose form);
