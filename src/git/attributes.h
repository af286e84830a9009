/* The rules by which git writes a checkout's files: every .gitattributes, and its own. */
#pragma once

#include "base/err.h"
#include "base/str.h"

#define ATTRIBUTES_FILE ".gitattributes"
/* Where a node's git directory has the attributes file of the user. */
#define USER_ATTRIBUTES_COPY "info/user-attributes"

struct attributes {
	const char *digest; /* of their paths and contents */
	bool name_filters;
};

bool attributes_scan(struct arena *a, const char *git_dir, const char *tree, const strv *tracked,
		     struct attributes *found, struct err *e);
