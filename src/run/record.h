/* What is kept of each run, under runs/<id>/. */
#pragma once

#include "base/datum.h"
#include "store/task.h"

const char *record_path(const struct workspace *ws, const char *run, const char *file);
bool record_write(const struct workspace *ws, const char *run, const char *file, struct str content,
		  struct err *e);
/* For a file that is being read meanwhile. Like the others, it is not synced. */
bool record_rewrite(const struct workspace *ws, const char *run, const char *file,
		    struct str content, struct err *e);
/* A record is a log: a file that is damaged reads as empty, and never stops a command. */
struct doc record_read(const struct workspace *ws, const char *run, const char *file);
/* From its invocation.txt; or NULL. */
const char *record_value(const struct workspace *ws, const char *run, const char *key);
/*
 * Its outcome.md, in which `outcome` is one of run_outcome_names, or is missing until it has ended.
 * In the file itself a detached run has format 0's words there, and that name under `ending`.
 */
struct doc record_outcome(const struct workspace *ws, const char *run);
/* Writes the outcome.md that a detached run has until it ends. */
bool record_begin_detached(const struct workspace *ws, const char *run, struct err *e);
/* Writes outcome.md, which starts with the key `outcome`, and marks proc.txt as ended. */
bool record_end(const struct workspace *ws, const char *run, struct doc *outcome, struct err *e);
/* A run that failed at its provider may be tried again, as another. */
bool record_retry(const struct workspace *ws, const char *run, const char *next, struct err *e);
/* NULL if there is none. */
const char *record_next_attempt(const struct workspace *ws, const char *run);
const char *record_last_attempt(const struct workspace *ws, const char *run);
bool record_has_ended(const struct workspace *ws, const char *run);
/* Retires the agent of a run that has ended. If it was detached, also logs its exit. */
bool record_finalise(struct workspace *ws, const char *run, const char *agent, struct err *e);

/* Keeps a brief that no agent was launched on, as a run of its own. */
bool record_brief(const struct workspace *ws, const struct task *t, const char *brief,
		  const char **run, struct err *e);

/* The newest first. */
bool record_ids(const struct workspace *ws, strv *runs, struct err *e);
/* The first of `runs` that is the task's, or NULL. */
const char *record_latest(const struct workspace *ws, const strv *runs, const struct task *t);
/* By the start of its id, or the newest run of an agent or a task. */
bool record_find(const struct workspace *ws, const char *ref, const char **run, struct err *e);
/* Adds who ran what, and how it ended, to `summary`. */
void record_summarize(const struct workspace *ws, const char *run, struct datum *summary);
