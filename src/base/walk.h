/* Visiting all that is below a folder, parents first, without following a link. */
#pragma once

#include <sys/stat.h>

#include "base/err.h"
#include "base/str.h"

/* It lasts only for the visit. */
struct walk_entry {
	const char *path; /* from the top */
	const char *name;
	struct stat st;
	bool skip;   /* set it to stay out of a folder */
	bool marked; /* starts as the visit of its folder left it */
};

typedef bool walk_visitor(void *context, struct walk_entry *entry, struct err *e);

/*
 * Begins with the paths in `starts`, or if that is NULL with what `top` holds. What has vanished is
 * passed over. Large trees are read on several cores, but every visit is on the caller's thread.
 */
bool walk_tree(const char *top, const strv *starts, walk_visitor *visit, void *context,
	       struct err *e);
