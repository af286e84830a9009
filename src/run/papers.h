/* What a run was told and what it left, each short enough to be shown. The texts are inert. */
#pragma once

#include "store/workspace.h"

struct paper {
	const char *text; /* NULL if there is none */
	bool cut;
};

bool paper_brief(const struct workspace *ws, const char *run, struct paper *brief, struct err *e);
/* The end of what the last check of its work printed. */
bool paper_check_output(const struct workspace *ws, const char *run, struct paper *output,
			struct err *e);
/* The start of the patch of its saved work, which `commit` holds. That is NULL if it saved none. */
bool paper_diff(const struct workspace *ws, const char *run, const char **commit,
		struct paper *diff, struct err *e);
