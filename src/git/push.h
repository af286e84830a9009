/* Sending branches to the remote. */
#pragma once

#include "git/repo.h"

#define PUSH_REMOTE "origin"

const char *tracking_ref(struct arena *a, const char *name);
bool push_require_remote(const struct repo *repo, struct err *e);
/* All of them or none, each to its own name, and never by force. */
bool push_branches(const struct repo *repo, const strv *names, struct err *e);
/* The same for exactly one commit, wherever the branch is by now. */
bool push_commit(const struct repo *repo, const char *name, const char *commit, struct err *e);
/* Deletes the branch there, if it is still at `commit`. */
bool push_removal(const struct repo *repo, const char *name, const char *commit, struct err *e);
/* Makes the branch track its namesake there, unless it already tracks something. */
bool push_track(const struct repo *repo, const char *name, struct err *e);
