/* Why a provider did not answer. */
#pragma once

#include <stdint.h>

#include "base/str.h"

enum provider_failure {
	FAILURE_NONE,
	FAILURE_POLICY_REFUSAL,
	FAILURE_PERMANENT_INPUT,
	FAILURE_AUTHENTICATION,
	FAILURE_QUOTA_EXHAUSTED,
	FAILURE_RATE_LIMIT,
	FAILURE_UNAVAILABLE,
	FAILURE_UNKNOWN,
};

extern const char *const failure_names[];

/*
 * Classes an error that a CLI itself reported, by its HTTP status (or 0) and its text. Never give
 * it what a model or a tool wrote.
 */
enum provider_failure failure_classify(int status, const char *text);
/* For a line that any program of the run may have printed, so that it takes clearer words. */
enum provider_failure failure_classify_output(const char *line);
/* The wait that such a text announces, in seconds, or 0. */
int failure_retry_after(const char *text);
/* The wait for a limit that lifts at that Unix time, or 0 if it has passed. */
int failure_wait_until(int64_t epoch_s);
