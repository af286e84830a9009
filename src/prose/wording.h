/* What can be told from the words of a title. */
#pragma once

#include "base/str.h"

/* Its distinct words in lower case and in order, without stop words. At most `limit`. */
strv wording_keywords(struct arena *a, const char *text, size_t limit);
/* The distinct stems of a title's words, without stop words. Sorted. */
strv wording_stems(struct arena *a, const char *title);
/* At least two stems are shared. */
bool wording_is_related(const strv *stems, const strv *other_stems);
/* At least two stems are shared, and those are at least half of all. */
bool wording_is_near_duplicate(const strv *stems, const strv *other_stems);
/* The first word in any text, outside its code, that lint calls major; or NULL. */
const char *wording_vague_word(struct arena *a, const char *text);
