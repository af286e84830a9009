/* A call as `history` shows it. */
#pragma once

#include "commands/dispatch.h"

/* The operation that a call's transactions belong to. */
struct operation *call_operation(const struct ctx *c, const struct call *call);
