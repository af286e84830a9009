/*
 * What a project's loop must remember after `kill -9`: loop/<project>-governor.txt. It is written
 * outside transactions, because `undo` cannot give tokens back.
 */
#pragma once

#include "store/workspace.h"

enum yield {
	YIELD_LANDED,
	YIELD_NOTHING,
	YIELD_STALLED,
	YIELD_BLOCKED,
	YIELD_COUNT,
};

extern const char *const yield_names[];

struct governor {
	long long cycle;
	long long zero_streak; /* cycles in a row without progress */
	int64_t window_start_ms;
	long long window_spent, window_tokens, window_s; /* the last two are 0 if unknown */
	long long yields[YIELD_COUNT];
	const char *trunk_marker, *decision; /* or NULL */
	struct doc doc;
};

/* A missing file is a fresh start, and a damaged one is refused. A window that is over is new. */
bool governor_load(const struct workspace *ws, const char *project, struct governor *g,
		   struct err *e);
/* Loads it under a lock, which the caller closes once it has saved. */
bool governor_begin(const struct workspace *ws, const char *project, struct governor *g, int *lock,
		    struct err *e);
bool governor_save(const struct workspace *ws, const char *project, struct governor *g,
		   struct err *e);
int64_t governor_window_end_ms(const struct governor *g);
bool governor_charge(const struct workspace *ws, const char *project, long long tokens,
		     struct err *e);
