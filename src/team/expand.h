/* A shortcut's command: shell text with {{name}} placeholders and [[ optional ]] groups. */
#pragma once

#include "base/err.h"
#include "base/str.h"

/* `values` holds the name and value, in turn, of every parameter. Any fault is an ERR_USAGE. */
bool expand_command(struct arena *a, const char *template, const strv *values, const char **command,
		    struct err *e);
