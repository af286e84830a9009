/* What is kept of each run, under runs/<id>/. */
#pragma once

#include "base/datum.h"
#include "store/task.h"

const char *record_path(const struct workspace *ws, const char *run, const char *file);
bool record_write(const struct workspace *ws, const char *run, const char *file, struct str content,
		  struct err *e);
/* Writes outcome.md, which starts with the key `outcome`, and marks proc.txt as ended. */
bool record_end(const struct workspace *ws, const char *run, const struct doc *outcome,
		struct err *e);

/* Keeps a brief that no agent was launched on, as a run of its own. */
bool record_brief(const struct workspace *ws, const struct task *t, const char *brief,
		  const char **run, struct err *e);

/* The newest first. */
bool record_ids(const struct workspace *ws, strv *runs, struct err *e);
/* By the start of its id, or the newest run of an agent. */
bool record_find(const struct workspace *ws, const char *ref, const char **run, struct err *e);
/* Adds who ran what, and how it ended, to `summary`. */
void record_summarize(const struct workspace *ws, const char *run, struct datum *summary);
