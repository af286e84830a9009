/* The live picture (flow/picture.h) as lines for a terminal of any size. */
#pragma once

#include "base/datum.h"
#include "cli/terminal.h"

/* None is wider than the canvas, and there are no more than it has rows. `hint` may be NULL. */
strv sketch_picture(struct arena *a, const struct datum *picture, const struct canvas *canvas,
		    const char *hint);
