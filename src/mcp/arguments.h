/* Turning a tool's arguments into a command line, in which no value can pass for a flag. */
#pragma once

#include "base/json.h"
#include "mcp/tools.h"

struct tool_line {
	strv words;
	bool is_structured; /* false where the caller asked for text alone */
	bool is_quick;	    /* see tool_is_quick */
};

/* `arguments` is an object or NULL. Only their JSON types are checked here; the dispatcher does the
 * rest. */
bool arguments_to_line(struct arena *a, const struct tool *tool, json_t *arguments, bool in_run,
		       struct tool_line *line, struct err *e);
