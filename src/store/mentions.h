/* What a piece of prose refers to. */
#pragma once

#include "base/str.h"

/* The distinct words that look like paths or file names, in order, less any :line. At most 64. */
strv paths_mentioned(struct arena *a, struct str text);
