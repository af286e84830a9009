/* Memory that is freed all at once: one arena per command, request or task. */
#pragma once

#include <stddef.h>

#include "base/compiler.h"

struct arena {
	struct arena_chunk *newest;
};

/* Returns zeroed memory. Ends the program when there is none, so callers never check. */
void *arena_alloc(struct arena *a, size_t count, size_t size) __attribute__((returns_nonnull));
void arena_free(struct arena *a);

#define arena_new(a, type) ((type *)arena_alloc(a, 1, sizeof(type)))
#define auto_arena CLEANUP(arena_free)
/* Returns freed memory to the kernel, for a process that mostly waits, beside hundreds like it. */
void arenas_shed(void);
