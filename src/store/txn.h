/*
 * The one way to change the workspace. Begin, read what you are about to change, stage the new
 * contents, commit. All of it happens or none: see store/journal.h for how.
 */
#pragma once

#include "base/map.h"
#include "store/oplog.h"

struct txn {
	struct workspace *ws; /* NULL unless begun */
	int lock;
	strv paths;
	struct map staged;	  /* from each path to its change */
	struct oplog_entry entry; /* its caller may add what it did in git */
	const char *conflict;	  /* once set, the commit fails with this message */
};

/* Set as ws->rider, it adds its own changes to the next commit, whoever makes that. */
struct txn_rider {
	bool (*stage)(struct txn_rider *self, struct txn *txn, struct err *e);
};

/* Waits for the workspace's lock, which a dry run does without. */
bool txn_begin(struct workspace *ws, struct txn *txn, struct err *e);
/* Paths are as in store/change.h. A later change to a path replaces an earlier one. */
void txn_put(struct txn *txn, const char *path, struct str content);
void txn_put_executable(struct txn *txn, const char *path, struct str content);
void txn_put_image(struct txn *txn, const char *path, struct image image);
void txn_remove(struct txn *txn, const char *path);
/* Whether the path would exist after a commit. */
bool txn_exists(const struct txn *txn, const char *path);
/* Writes what is staged, and releases the lock. */
bool txn_commit(struct txn *txn, struct err *e);
/* Drops what is staged, and releases the lock. Harmless after a commit. */
void txn_abort(struct txn *txn);
#define auto_txn CLEANUP(txn_abort)

/* Each is a transaction that tells `undo` of something done outside the workspace's files. */
bool txn_note_git(struct workspace *ws, const struct git_change *change, struct err *e);
/* For a command that is declared irreversible, just before it does what makes it so. */
bool txn_note_effect(struct workspace *ws, struct err *e);

/* Makes sure that no transaction is half done, so that a reader sees a whole state. */
bool txn_recover(struct workspace *ws, struct err *e);
