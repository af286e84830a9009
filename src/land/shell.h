/* Splitting a shell command line into the simple commands it would run. Nothing is expanded. */
#pragma once

#include "base/str.h"

struct simple_command {
	strv words;	   /* unquoted; a substitution leaves a "$" */
	const char *input; /* the file after "<", or NULL */
};

typedef VEC(struct simple_command) simple_command_list;

/* In the order written, with those inside $(...) and `...` before the command that holds them. */
simple_command_list shell_split(struct arena *a, const char *line);
