/*
 * The live picture below the lines of progress. The cursor rests above it, so that erasing it needs
 * no count of its lines, which resizing the window would make wrong.
 */
#pragma once

#include <stdio.h>

#include "base/datum.h"

struct pane {
	struct arena arena;
	const char *drawing; /* or NULL */
};

/* A NULL picture takes it away. */
void pane_show(struct pane *pane, FILE *terminal, const struct datum *picture);
/* Around a line of progress, which takes its place and pushes it down. */
void pane_lift(const struct pane *pane, FILE *terminal);
void pane_lay(const struct pane *pane, FILE *terminal);
