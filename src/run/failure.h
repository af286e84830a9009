/* Why a provider did not answer. */
#pragma once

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
