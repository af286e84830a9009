/*
 * A file that was committed before its attributes were, such as CRLF text or a large file outside
 * LFS, looks modified to git in every fresh checkout. That is nobody's change.
 */
#pragma once

#include "git/checkout.h"

/* The sorted paths of those `changes` whose files have the bytes of a checkout of `base`. */
bool untouched_find(const struct checkout *c, const char *base, const file_change_list *changes,
		    strv *paths, struct err *e);
