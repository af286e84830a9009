#include "run/failure.h"

const char *const failure_names[] = {"none",	       "policy_refusal",  "permanent_input",
				     "authentication", "quota_exhausted", "rate_limit",
				     "unavailable",    "unknown",	  NULL};
