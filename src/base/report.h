/* How an operation tells its front end what is happening, without knowing how that is shown. */
#pragma once

#include <stdint.h>

#include "base/str.h"

enum report_level {
	REPORT_STEP,
	REPORT_WARNING,
};

/* What a long operation is doing at this moment. */
struct activity {
	const char *phase;
	const char *tool; /* or NULL */
	int64_t elapsed_ms;
	long long tokens;
};

struct datum;

struct reporter {
	void (*message)(struct reporter *self, enum report_level level, const char *text);
	/* NULL where nothing is redrawn, so no timer runs. A NULL activity clears the display. */
	void (*activity)(struct reporter *self, const struct activity *now);
	/* The same for several things at once: see flow/picture.h. */
	void (*picture)(struct reporter *self, const struct datum *picture);
};

void report_step(struct reporter *r, const char *format, ...) PRINTF(2, 3);
void report_warning(struct reporter *r, const char *format, ...) PRINTF(2, 3);

/*
 * Shows `now`, timed from `since_ms`, unless *last_ms was only a moment ago. Returns when to call
 * it next. All are by clock_steady_ms.
 */
int64_t report_redraw(struct reporter *r, struct activity *now, int64_t since_ms, int64_t *last_ms);
void report_undraw(struct reporter *r);

/* Drops whatever it is told. */
extern struct reporter report_nowhere;
