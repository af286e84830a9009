/* Pausing a runtime whose provider is out of quota, rate limiting or down. */
#pragma once

#include <stdint.h>

#include "run/failure.h"
#include "store/workspace.h"

/* Whether waiting, or another provider, can get past it. */
bool failure_pauses(enum provider_failure failure);

/* Never shortens a pause that is already there. */
bool cooldown_start(const struct workspace *ws, const char *runtime, enum provider_failure kind,
		    const char *reason, int64_t duration_ms, struct err *e);
/* Refuses a runtime with more than `patience_ms` of a pause left. Sets *left_ms either way. */
bool cooldown_check(const struct workspace *ws, const char *runtime, int64_t patience_ms,
		    int64_t *left_ms, struct err *e);
