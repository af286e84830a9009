/* What lint finds in a task's own file, in a form that the index can keep. */
#pragma once

#include "store/task.h"

struct flaw {
	const char *where; /* "title", "criterion N", "estimate" or a section's name */
	const char *category, *term, *advice;
	bool major;	  /* or else moderate */
	int line, column; /* from 1; the column counts characters */
};

struct proof {
	VEC(struct flaw) flaws; /* in the order of the file */
	size_t brief_bytes;	/* that the task itself adds to its brief */
	int estimate_line;
};

/* The result is in the task's arena. */
struct str proofread(const struct task *t);
/* Its texts point into `packed`. */
struct proof proof_unpack(struct arena *a, struct str packed);
