/* What each fuzz target defines, and how it states a property. */
#pragma once

#undef NDEBUG
#include <assert.h>

#include "base/err.h"
#include "base/str.h"

/* A NUL follows `input`, as it does whatever dacli reads. */
void fuzz(struct arena *a, struct str input);
