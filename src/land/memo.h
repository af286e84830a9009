/* What was learnt from git's history, kept in the index so that only newer commits are read. */
#pragma once

#include "store/workspace.h"

/* Empty unless kept on the same `basis`: a text of all that it depends on besides commits. */
strv memo_read(const struct workspace *ws, const char *name, const char *basis);
void memo_keep(const struct workspace *ws, const char *name, const char *basis, const strv *fields);
