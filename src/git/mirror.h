/* Keeping a private copy of some of the operator's files, by copying only what has changed. */
#pragma once

#include "base/err.h"
#include "base/str.h"

struct mirror {
	const char *from, *to;
	const strv *roots; /* paths in both, with no link above them */
	/* A file that says what was copied last time. Copies written to since must be gone. */
	const char *ledger;
};

/* Links are copied as links. Every .git and workspace is left out. */
bool mirror_update(const struct mirror *m, struct err *e);
