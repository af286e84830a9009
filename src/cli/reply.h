/*
 * A command's result and error as records, for a front end that must tell them from whatever else
 * the command prints. They can cross the broker, like any other output.
 */
#pragma once

#include <stdio.h>

#include "base/str.h"

/* As a call's first word, it asks for REPLY_JSON, which costs more than the rest of a listing. */
#define REPLY_WITH_JSON "--reply-with-json"

enum reply_part {
	REPLY_TEXT, /* the result as it would have been printed */
	REPLY_JSON, /* the result on one line */
	REPLY_ERROR,
	REPLY_PARTS,
};

/* The caller checks the stream. */
void reply_put(FILE *reply, enum reply_part part, const char *text);
/* Sets each part that `records` holds, pointing into it. A NUL must follow `records`. */
void reply_read(struct str records, const char *parts[REPLY_PARTS]);
