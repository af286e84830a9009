/* The record branch holds the history of a workspace that git ignores. Its tree is just .dacli/. */
#pragma once

#include "git/repo.h"
#include "store/txn.h"

#define DEFAULT_RECORD_BRANCH "dacli-record"

struct record_branch {
	const char *name; /* as git shows it, such as origin/dacli-record; NULL if there is none */
	const char *commit;
	VEC(struct recorded_file {
		const char *path; /* relative to .dacli */
		struct str content;
		bool executable;
	}) files;
};

/* Whether a record may hold this path, which is relative to .dacli. */
bool record_is_restorable(struct arena *a, const char *path);

/* The newest branch of that name, here or as last fetched from any remote. */
bool record_branch_find(const struct repo *repo, const char *name, struct record_branch *record,
			struct err *e);
/* Reads the files that belong in a workspace, and warns of the rest. */
bool record_branch_read(const struct workspace *ws, const struct repo *repo,
			struct record_branch *record, struct err *e);
/* Writes those files in one transaction. Refuses to replace a file that differs. */
bool record_branch_restore(struct workspace *ws, const struct record_branch *record, struct err *e);
