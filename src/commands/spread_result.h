/* A spread as a result. Its range is left out until it is calibrated. */
#pragma once

#include "base/datum.h"
#include "plan/spread.h"

/* Adds nothing if there are no samples. */
void put_spread(struct datum *parent, const char *key, const struct spread *spread);

/* `digits` is a format, as in ".1". */
#define SPREAD_VIEW(digits, unit)                                                                  \
	"n={samples}\tmedian {median:" digits "} " unit "\t{#calibrated}p10–p90 {p10:" digits      \
	"}–{p90:" digits "}\tAUTHORITATIVE{/}{^calibrated}provisional, n<10{/}"
