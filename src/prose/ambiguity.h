/* Words that leave open when a piece of work is finished. */
#pragma once

#include "base/str.h"

struct ambiguity_class {
	const char *name;
	bool major; /* or else moderate */
	const char *advice;
	const char *const *terms;
};

struct ambiguity {
	const struct ambiguity_class *class;
	const char *term; /* in lower case */
	size_t offset;
};

typedef VEC(struct ambiguity) ambiguity_list;

/* A copy, with the same offsets, in which code spans, fenced code and comments are struck out. */
const char *text_without_code(struct arena *a, struct str text);
/* Whole words in any case, in order. Takes the result of text_without_code. */
ambiguity_list ambiguities_in(struct arena *a, const char *prose);
