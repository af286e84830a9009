/* The part of an undo that is in git: trunk, branches and worktrees. */
#pragma once

#include "git/worktree.h"
#include "undo/reversal.h"

struct git_step {
	struct git_change change; /* what the undo does */
	struct branch branch;	  /* as it is now */
	const struct worktree *worktree;
	const char *revert_tree; /* set if trunk gets a new commit instead of moving back */
	const char *reverted;	 /* the commit that this takes back */
};

struct git_steps {
	struct repo repo;
	VEC(struct git_step) list;
};

/* Moves nothing. Refuses if git has changed since in a way that the undo would overwrite. */
bool git_steps_plan(const struct reversal *r, struct git_steps *steps, struct err *e);
/* A step that was taken already, by an undo that was cut short, is only recorded. */
bool git_steps_take(const struct reversal *r, struct git_steps *steps, struct err *e);
