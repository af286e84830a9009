/* Growable arrays in an arena. A zeroed one is empty; a zeroed item always follows the last. */
#pragma once

#include <stdlib.h>

#include "base/arena.h"

#define VEC(type)                                                                                  \
	struct {                                                                                   \
		type *items;                                                                       \
		size_t len, cap;                                                                   \
	}

typedef VEC(double) number_list;

/* Returns storage with room for one more item and the terminator. */
void *vec_reserve(struct arena *a, void *items, size_t len, size_t *cap, size_t item_size)
	__attribute__((returns_nonnull));

#define vec_push(a, vec, ...)                                                                      \
	do {                                                                                       \
		__typeof__(*(vec)->items) item_ = __VA_ARGS__;                                     \
		(vec)->items =                                                                     \
			vec_reserve(a, (vec)->items, (vec)->len, &(vec)->cap, sizeof item_);       \
		(vec)->items[(vec)->len++] = item_;                                                \
	} while (0)

// NOLINTBEGIN(bugprone-macro-parentheses): `item` is the name being declared
#define vec_each(item, vec)                                                                        \
	for (__typeof__(*(vec)->items) *item = (vec)->items;                                       \
	     item && item < (vec)->items + (vec)->len; item++)
// NOLINTEND(bugprone-macro-parentheses)

#define vec_sort(vec, compare)                                                                     \
	do {                                                                                       \
		if ((vec)->len > 1)                                                                \
			qsort((vec)->items, (vec)->len, sizeof(*(vec)->items), compare);           \
	} while (0)
