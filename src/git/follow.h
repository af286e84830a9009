/* Making a checkout follow its branch, so that it can be put right after a crash at any point. */
#pragma once

#include "git/branch.h"
#include "git/intent.h"

struct follower {
	const struct ref_turn *turn;
	const char *branch, *worktree, *own_dir;
	const char *from, *to;
	const char *index; /* the copy that git works on */
	struct repo repo;  /* as git is run in that checkout */
};

/* Changes the files, but not yet the index; or sets *obstacle, and changes nothing. */
bool follow_begin(struct follower *f, const char **obstacle, struct err *e);
/* Once the branch has moved. */
bool follow_finish(const struct follower *f, struct err *e);
/* Brings a checkout that began and did not finish to wherever its branch is. */
bool follow_recover(const struct ref_turn *turn, struct err *e);
