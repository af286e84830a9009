/* Keeping text from acting on GitHub. */
#pragma once

#include "base/str.h"

/*
 * Breaks markers and @mentions with a space of no width, and puts "issue" after a closing keyword.
 * In Markdown a mention inside code is left alone: GitHub ignores it, and people copy from there.
 */
const char *defuse(struct arena *a, const char *text, bool is_markdown);
/* Takes those spaces out again, to compare what comes back with what was sent. */
const char *defuse_undo(struct arena *a, const char *text);
