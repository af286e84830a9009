/*
 * A workspace that came with a clone is a stranger's, and gets nothing beyond the sandbox until the
 * operator says so. That is said in git's configuration, which no clone or pull can bring.
 */
#pragma once

#include "git/repo.h"
#include "store/workspace.h"

/* Under .dacli, in a workspace that was restored from a record branch. */
#define RESTORED_MARK "runs/restored"

/* `what` says what the workspace would do, as in "executor lab runs a command with your access". */
bool consent_require(const struct workspace *ws, const char *what, struct err *e);
/* For one file, counted from .dacli, or for NULL all. What git does not track was written here. */
bool consent_is_lacking_for(const struct workspace *ws, const char *file, bool *lacking,
			    struct err *e);
/*
 * A link that git brought could lead any read or write of the workspace to the operator's files. So
 * could a journal, a run's record or a checkout, which dacli takes for its own work.
 */
bool consent_require_for_tracked(const struct workspace *ws, struct err *e);
/* The same, before a command that is under way moves trunk from `ours` to a remote's commit. */
bool consent_require_for_pull(const struct workspace *ws, const struct repo *repo, const char *ours,
			      const char *theirs, struct err *e);
