/* Whether a new task's title repeats that of an open or active task of its project. */
#pragma once

#include "store/agent.h"
#include "store/workspace.h"

/* By the words that the two share. */
bool duplicates_refuse_by_words(const struct workspace *ws, const char *project, const char *title,
				struct err *e);
/* By the operator's DACLI_SEMANTIC_CMD, if there is one. That may be slow, so hold no lock. */
bool duplicates_refuse_by_meaning(const struct workspace *ws, const struct actor *actor,
				  const char *project, const char *title, struct err *e);
