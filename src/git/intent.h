/*
 * Git's locks are files, which outlive a git that is killed. So dacli changes refs in turns, under
 * a kernel lock that its gits inherit, and first writes down what it is about to lock. Whoever
 * finds that note and can take the turn knows that its writer is dead, and what it left behind.
 */
#pragma once

#include "git/repo.h"

struct intent {
	const char *ref;     /* or several to delete, one to a line */
	const char *commit;  /* NULL to delete the ref */
	const char *own_dir; /* the git directory of the checkout that has it, if one does */
};

struct ref_turn {
	struct repo repo; /* for the calls that belong to the turn */
	int lock;
	struct intent intent;
	bool git_tidied; /* git was seen to end, and to remove its locks */
};

/* Waits for the turn, and removes the locks of a predecessor who died. */
bool ref_turn_take(const struct repo *repo, struct ref_turn *turn, struct err *e);
/* The same without waiting: turn->lock is negative if someone else has it. */
bool ref_turn_try(const struct repo *repo, struct ref_turn *turn, struct err *e);
bool ref_turn_declare(struct ref_turn *turn, const struct intent *intent, struct err *e);
/* Until WORKTREE_NOTE is dropped, the next turn removes what git has made of this worktree. */
bool ref_turn_declare_worktree(const struct ref_turn *turn, const char *path, struct err *e);
/* Records how the git that took the locks has ended. */
void ref_turn_saw_exit(struct ref_turn *turn, const struct proc_result *r);
void ref_turn_end(struct ref_turn *turn);
#define auto_ref_turn CLEANUP(ref_turn_end)

/* Runs one git that changes a ref which nothing has checked out. */
bool git_change_ref(const struct repo *repo, const struct intent *intent,
		    const struct git_call *call, struct err *e);

/* Notes lie in the shared git directory, where no clone or agent can put one. */
#define REF_NOTE "dacli-ref"
#define CHECKOUT_NOTE "dacli-checkout"
#define WORKTREE_NOTE "dacli-worktree"

bool ref_turn_write_note(const struct ref_turn *turn, const char *name, const char *const *fields,
			 struct err *e);
/* False if it is missing or incomplete, in which case nothing that it announces has begun. */
bool ref_turn_read_note(const struct ref_turn *turn, const char *name, const char **fields,
			size_t count);
bool ref_turn_drop_note(const struct ref_turn *turn, const char *name, struct err *e);
