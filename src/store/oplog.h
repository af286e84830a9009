/*
 * What each transaction changed, kept for `undo` in journal/log. A full log replaces log.old, so a
 * write costs the same however much is kept. Nothing here is synced: after a power cut the last
 * entries may be missing, while the workspace itself is whole.
 */
#pragma once

#include "store/change.h"

/* The log is full at either. An operation is never split by its own writes, however large. */
enum {
	OPLOG_MAX_ENTRIES = 1000,
	OPLOG_MAX_BYTES = 16 * 1024 * 1024,
};

/* One command, or the engine's work on one task. */
struct operation {
	int number; /* 0 until its first entry is written */
	const char *actor;
	const char *command;
	const char *whole; /* the command that it was split from, or NULL */
	const char *final; /* why it cannot be undone, or NULL */
	int undoes;	   /* the operation that it reversed, or 0 */
	bool takes_back;   /* an undo, other than one that brought something back */
};

enum git_change_kind {
	GIT_BRANCH,
	GIT_LANDING,  /* `name` is trunk; without a `before`, that is the parent of `after` */
	GIT_WORKTREE, /* `name` is its folder under worktrees/; see git/worktree.h for its states */
	GIT_REF,      /* `name` is a whole ref under refs/dacli/ */
	GIT_CHANGE_KINDS,
};

struct git_change {
	enum git_change_kind kind;
	const char *name;
	const char *before, *after; /* NULL where it does not exist */
	const char *branch;	    /* that landed, or was checked out; or NULL */
};

typedef VEC(struct git_change) git_change_list;

struct oplog_entry {
	struct operation op;
	bool is_kept_empty; /* it stands for something that the journal cannot hold */
	bool is_first;	    /* of its operation */
	const char *time;
	git_change_list git;
	change_list files;
};

typedef VEC(struct oplog_entry) oplog_entry_list;

/* What `ws` changes from here on is an operation of its own, for that part of the command. */
void operation_split(struct workspace *ws, const char *part);
/* Logs an entry of ws->operation, and applies its files. The caller holds the workspace's lock. */
bool oplog_apply(const struct workspace *ws, struct oplog_entry *entry, struct err *e);
/* Oldest first. What is damaged, or never took effect, is left out. */
bool oplog_read(const struct workspace *ws, oplog_entry_list *entries, struct err *e);
