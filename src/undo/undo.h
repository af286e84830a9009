/* Taking an operation back, as an operation of its own. */
#pragma once

#include "undo/history.h"

/* A `number` of 0 stands for the actor's latest. Unless it succeeds, the workspace is unchanged. */
bool undo(struct workspace *ws, const struct actor *actor, int number,
	  const struct past_op **undone, struct err *e);
