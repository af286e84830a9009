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
	/* NULL where nothing is redrawn, so that no timer runs. A NULL activity clears the display.
	 */
	void (*activity)(struct reporter *self, const struct activity *now);
	/* The same for several things at once: see flow/picture.h. */
	void (*picture)(struct reporter *self, const struct datum *picture);
};

void report_step(struct reporter *r, const char *format, ...) PRINTF(2, 3);
void report_warning(struct reporter *r, const char *format, ...) PRINTF(2, 3);

/* Drops whatever it is told. */
extern struct reporter report_nowhere;
