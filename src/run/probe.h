/* Finding out whether the installed program accepts what a runtime would launch it with. */
#pragma once

#include "run/launch.h"

enum probe_state {
	PROBE_UNSUPPORTED, /* nothing proves it either way */
	PROBE_COMPATIBLE,
	PROBE_INCOMPATIBLE,
	PROBE_TRANSIENT, /* the probe itself did not finish */
};

extern const char *const probe_state_names[];

struct probe_verdict {
	enum probe_state state;
	const char *layer; /* where it went wrong, or NULL */
	const char *detail;
	int64_t time_s; /* when the probe ran; 0 if none did */
};

/* The first line that its version flag prints, or NULL. */
const char *probe_version(const struct workspace *ws, const struct launch *launch);
/* Checks its `min_version` and its arguments, with no prompt. */
struct probe_verdict probe_arguments(const struct workspace *ws, const struct launch *launch);
/* Its `behavioral_preflight`: sends a prompt, and ends the program once its turn has started. */
struct probe_verdict probe_startup(const struct workspace *ws, const struct launch *launch);
/* Those of its slash commands that the output of `slash_command_list` lacks. */
strv probe_missing_commands(const struct workspace *ws, const struct launch *launch);
