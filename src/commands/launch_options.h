/* What the commands that launch agents share. `at` is their struct launch_options. */
#pragma once

#include "commands/command.h"
#include "run/launch.h"
#include "run/runner.h"

// NOLINTBEGIN(bugprone-macro-parentheses): `at` is a member's name
#define OPT_COOPERATIVE(args, at)                                                                  \
	OPT_FLAG(args, at.cooperative, "cooperative",                                              \
		 "Go on without a sandbox if this machine has none", .privileged = true)

#define LAUNCH_OPTS(args, at)                                                                      \
	OPT_LIST(args, at.claims, "claim", "paths", "The only paths that the agent may change"),   \
		OPT_LINE(args, at.runtime, "runtime", "rt",                                        \
			 "A runtime or a preset, if there are several"),                           \
		OPT_LINE(args, at.role, "role", "r",                                               \
			 "A role, for its prompt, runtime, model and limits"),                     \
		OPT_LINE(args, at.model, "model", "m", "The model to ask the runtime for"),        \
		OPT_FLAG(args, at.allow_user_config, "allow-user-config",                          \
			 "Show the agent your own instructions, skills and settings",              \
			 .privileged = true),                                                      \
		OPT_COOPERATIVE(args, at)
// NOLINTEND(bugprone-macro-parentheses)

#define LAUNCH_VIEW "{#runtime}  runtime:\t{runtime} ({grant})\n  command:\t{argv:words}\n{/}"

static inline struct runner runner_for(const struct ctx *c)
{
	return (struct runner){.ws = c->ws, .caller = c->actor, .serve = c->serve};
}
