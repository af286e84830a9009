/* Files that git left with conflict markers. */
#pragma once

#include "base/str.h"

/* The whole file as each side had it. False unless it has markers, all of them in order. */
bool conflict_split(struct arena *a, struct str text, struct str sides[2]);
