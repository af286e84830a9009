/* The counts that `status` consists of, and that `overview` starts with. */
#pragma once

#include "commands/command.h"

#define STATUS_VIEW                                                                                \
	"{#projects}{slug}\topen:{open} active:{active} blocked:{blocked} "                        \
	"done:{done}\t{title}\n{/}"                                                                \
	"pending events: {pending_events}\n"                                                       \
	"{#proposals}proposals waiting: {proposals}; see `dacli proposals`\n{/}"

/* Starts the result. */
bool describe_status(struct ctx *c, struct err *e);
