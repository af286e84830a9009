/* Finding a workspace, and the paths inside it. */
#pragma once

#include "base/path.h"
#include "base/report.h"
#include "store/doc.h"

/* These belong to one clone, and dacli trusts what it finds in them. */
extern const char *const workspace_local_folders[];
/* Whether it is one of those. Case is ignored, as some file systems do. */
bool workspace_keeps_local(struct str folder);

/* Shared by every copy of a workspace: see store/index.h. */
struct index_set {
	struct arena *arena;
	struct index *first;
	unsigned transactions; /* begun so far */
	bool in_transaction;
	bool looks_once; /* for edits to a file; right only for a read that ends at once */
};

struct workspace {
	struct arena *arena; /* holds everything that is loaded from it */
	struct reporter *report;
	const char *root; /* the folder that holds .dacli */
	const char *dir;
	bool exists;		/* one that does not reads as empty */
	const char *inner_repo; /* the repository below it that the search began in, or NULL */
	struct doc config;	/* see store/config.h */
	struct index_set *indexes;
	const char *seat; /* the panel seat that is reading, which finds no other seat's events */
	const char
		*expected_origin; /* outside text that the engine itself asked for: see lineage.h */
	struct operation *operation; /* that its transactions belong to: see store/oplog.h */
	struct txn_rider *rider;     /* see store/txn.h */
	bool dry_run;		     /* transactions only report what they would write */
	bool for_later; /* of a dry run: it will be real once the live runs have ended */
};

/*
 * Opens the nearest workspace at or above `cwd`, as seen from the main checkout when `cwd` is in
 * a worktree. Rolls back a transaction that a crash cut short. With none, ws->exists is false.
 */
bool workspace_find(struct arena *a, struct reporter *report, const char *cwd, struct workspace *ws,
		    struct err *e);
/* Points `ws` at `root`, whether or not a workspace is there yet. */
bool workspace_open_at(struct workspace *ws, const char *root, struct err *e);
/* Points `ws` at its inner_repo, if it has one. */
bool workspace_enter_inner_repo(struct workspace *ws, struct err *e);

/* The same workspace, loading into an arena that is freed sooner. */
static inline struct workspace workspace_in(const struct workspace *ws, struct arena *arena)
{
	struct workspace view = *ws;

	view.arena = arena;
	view.config.arena = arena;
	return view;
}

/* An absolute path, from one relative to .dacli. */
const char *workspace_path(const struct workspace *ws, const char *format, ...) PRINTF(2, 3);
/* The names of the Markdown files in a folder under .dacli, without their ending. */
bool workspace_names(const struct workspace *ws, const char *folder, strv *names, struct err *e);

struct named_doc {
	const char *name;
	struct doc doc;
};

typedef VEC(struct named_doc) named_doc_list;

/* Loads all of those files. One that is broken is reported and left out. */
bool workspace_docs(const struct workspace *ws, const char *folder, named_doc_list *docs,
		    struct err *e);
/* The ERR_NOT_FOUND for a name that is not among `known`, with a suggestion where one is close. */
bool err_unknown(struct err *e, const char *noun, const char *name, const strv *known,
		 const char *next_step);
