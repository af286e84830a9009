/* Where to draw a diagram's boxes and arrows, by Graphviz. It is given numbers, and no text. */
#pragma once

#include "base/datum.h"
#include "plan/diagram.h"

/* Fills in `layout` with what `dot -Tjson0` prints. A task's name there is its position. */
bool layout_diagram(struct arena *a, const struct diagram *diagram, struct datum *layout,
		    struct err *e);
