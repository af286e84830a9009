/* What could complete a word of a command line, by the declarations and the workspace. */
#pragma once

#include "commands/command.h"

/*
 * Appends a `word` and its `meaning` to the array `rows` for each. The last of `words` is the one
 * being typed. No word needs quoting in a shell. Sets c->ws if it has to open the workspace.
 */
void offers_for(struct ctx *c, const strv *words, struct datum *rows);
