/* The texts that dacli says to agents: built in, or overridden by prompts/<name>.md. */
#pragma once

#include "store/workspace.h"

struct prompt {
	const char *text;
	bool overridden;
};

/* The names are those of data/prompts. */
bool prompt_load(const struct workspace *ws, const char *name, struct prompt *prompt,
		 struct err *e);
/* Appends the prompt, with each {{.Name}} replaced from `fields`: names and values in turn. */
bool prompt_add(const struct workspace *ws, const char *name, const strv *fields, struct buf *out,
		struct err *e);
