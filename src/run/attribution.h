/* Who a commit is by, and the trailers that say so. */
#pragma once

#include "git/objects.h"
#include "store/lease.h"

struct person agent_as_person(const struct workspace *ws, const char *agent, const char *role);
/* Such as Dacli-Agent, for "Agent". */
const char *trailer_key(const struct workspace *ws, const char *name);
/* A commit's author and message, for the work of the run that holds `lease`. */
struct commit_draft attributed_commit(const struct workspace *ws, const struct lease *lease);
/* Reads back who made the newest attributed commit in `from`..`to`. Leaves `lease` if none did. */
bool attribution_read(const struct workspace *ws, const struct repo *repo, const char *from,
		      const char *to, struct lease *lease, struct err *e);
/* The runs that made those commits, the newest first. */
bool attribution_runs(const struct workspace *ws, const struct repo *repo, const char *from,
		      const char *to, strv *runs, struct err *e);
/* The tasks of all the commits in `from`..`to`, merged ones too, each once and the oldest first. */
bool attribution_tasks(const struct workspace *ws, const struct repo *repo, const char *from,
		       const char *to, strv *tasks, struct err *e);
/* Keeps an agent's message for the commit of its run's work, and for the one that lands. */
bool attribution_leave_message(const struct workspace *ws, const char *run, const char *message,
			       struct err *e);
