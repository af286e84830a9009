/* A CODEOWNERS file from the roles' scopes. Each role stands for the team of the same name. */
#pragma once

#include "store/workspace.h"

#define CODEOWNERS_PATH ".github/CODEOWNERS"

struct codeowners {
	const char *text;
	size_t rules;
};

/* Refuses when no role has a scope. */
bool codeowners_compose(const struct workspace *ws, const char *organization,
			struct codeowners *file, struct err *e);
/* Without `force`, refuses to replace or to override a file that somebody else wrote. */
bool codeowners_write(struct workspace *ws, const struct codeowners *file, bool force,
		      struct err *e);
