/*
 * Init's answers to the calls that the filter holds up. It changes a file itself, through the
 * descriptor that it judged, so the caller cannot swap the path in between. Init has no
 * capabilities, and so lends none.
 */
#pragma once

#include "sandbox/landlock.h"

/* Call when `listener` is readable. */
void monitor_answer(const struct domain *domain, int listener);
