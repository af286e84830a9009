/*
 * The tools. Each names a command and the options of it that it offers; types, help, choices and
 * hints all come from the command's declaration.
 */
#pragma once

#include "commands/command.h"

struct tool {
	const char *name;
	const char *path; /* of its command; NULL for the tool that takes any command line */
	/* Words of the form name[:option][=default]. By default the option has the same name. */
	const char *offers;
	const char *summary; /* where the command's own promises more than is offered */
	bool prints_json;
	bool waits;    /* it may take long, though it is not open-ended */
	bool harmless; /* what `undo` cannot reverse is only a record, or is not offered */
};

/* Ends with one that has no name. */
extern const struct tool tools[];

struct parameter {
	const char *name;
	const struct opt *opt;
	const char *fallback; /* the tool's own default, or NULL */
};

typedef VEC(struct parameter) parameter_list;

const struct tool *tool_named(const char *name);
/* For a tool with no path, a stand-in that declares `argv` and `json`. */
const struct command *tool_command(const struct tool *tool);
parameter_list tool_parameters(struct arena *a, const struct tool *tool);
/* A task may be left out by an agent in a run, and a project by anyone. */
bool parameter_is_required(const struct parameter *parameter, bool in_run);
/* Whether it can do what `undo` cannot take back, such as run a program. */
bool tool_is_open_ended(const struct tool *tool);
/* Whether it ends soon by itself, and leaves no process behind. */
bool tool_is_quick(const struct tool *tool);
