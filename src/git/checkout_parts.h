/* What the files that make up a checkout's logic share. No other includes this. */
#pragma once

#include "git/checkout.h"

/* Of the lists that are kept beside the tree, so that they outlast a dead supervisor. */
#define NOTE_INCLUDED "included"       /* what .worktreeinclude brought in */
#define NOTE_SUBMODULES "submodules"   /* see git/submodules.c */
#define NOTE_IGNORED "setup-ignored"   /* what git ignored once the setup command had run */
#define NOTE_SETUP_WROTE "setup-wrote" /* the changes that this command made */

/* An empty list leaves no file. */
bool checkout_note(const struct checkout *c, const char *name, const strv *items, struct err *e);
bool checkout_recall(const struct checkout *c, const char *name, strv *items, struct err *e);
const char *checkout_file(const struct checkout *c, const char *name);

/*
 * Runs git on the tree, with the repository's git directory and the checkout's index. It sets the
 * call's folder and adds to its environment. `r`, which may be NULL, lives in `a`.
 */
bool checkout_git(const struct checkout *c, struct arena *a, struct git_call call,
		  struct proc_result *r, struct err *e);
bool checkout_git_fields(const struct checkout *c, struct arena *a, const char *const *args,
			 strv *fields, struct err *e);

/* Writes the .git that a process in the checkout sees. There must be none. */
bool checkout_make_git_dir(const struct checkout *c, const struct checkout_state *state,
			   struct err *e);
