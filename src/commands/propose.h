/* What the dispatcher does with a definition that comes from inside a run. */
#pragma once

#include "commands/dispatch.h"

/* `args` are bound and resolved. Keeps the call as a proposal, if it would succeed as of now. */
bool propose_call(struct ctx *c, const struct call *call, void *args, struct err *e);
