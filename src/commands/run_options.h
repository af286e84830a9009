/* What the commands that act on runs share. */
#pragma once

#include "commands/command.h"

#define OPT_RUN(args, member, ...)                                                                 \
	OPT_LINE(args, member, "run", NULL, "The start of a run's id, an agent or a task",         \
		 .positional = true, __VA_ARGS__)

#define ENDED_RUNS_VIEW                                                                            \
	"{#.}run {id}: {outcome}{#elapsed} after {elapsed}{/}{#change}, {change}{/}"               \
	"{#result} ({result}){/}\n"                                                                \
	"{#reason}  the agent {reason}\n{/}{#blocker}  the agent cannot go on: {blocker}\n{/}"     \
	"{#saved}  saved: {saved}\n{/}{/}"
