/* The one way to ask git. No call runs a hook, a monitor or a prompt. */
#pragma once

#include "base/map.h"
#include "base/proc.h"

enum {
	SHA1_HEX_LENGTH = 40,
	SHA256_HEX_LENGTH = 64,
};

struct last_answer {
	struct arena *arena;
	const char *question;
	struct str answer;
};

struct repo {
	struct arena *arena;
	const char *root;    /* the top of the checkout that it was opened in */
	const char *git_dir; /* the one that all worktrees share */
	const char *program;
	strv env;
	strv options;	       /* come before each command */
	const strv *overrides; /* kept by git/overrides.c */
	const char *tags;      /* kept by git_tags */
	const int *inherited;  /* a descriptor that each git keeps open */
	struct map clones;     /* of its submodules; kept by git/submodules.c */
	bool is_cache; /* a node's copy of the objects, with no filter or submodule to match */
	struct last_answer *diff; /* kept by git_diff; optional */
};

/* ERR_NOT_FOUND when `dir` is not inside a git checkout. */
bool repo_open(struct arena *a, const char *dir, struct repo *repo, struct err *e);

/* For a git that needs no repository, such as one that makes a clone. */
bool repo_none(struct arena *a, struct repo *repo, struct err *e);
/* The same repository, but with its new objects going to the empty folder `scratch`. */
bool repo_divert(const struct repo *repo, const char *scratch, struct repo *aside, struct err *e);

/* The git directory of one checkout, which holds its HEAD and index. */
bool repo_own_dir(const struct repo *repo, const char *worktree, const char **dir, struct err *e);
/* The folder of a worktree that git has listed as `path`. */
const char *repo_worktree_at(const struct repo *repo, const char *path);

/* What follows, down to git_short, is for src/git: others ask their questions by name. */

struct git_call {
	const char *const *args;
	const char *cwd;	/* the repository's root unless given */
	const char *const *env; /* names and values in turn, on top of the usual */
	struct str input;
	bool may_say_no; /* exit code 1 is an answer, not a failure */
	int timeout_ms;	 /* 0 for the usual half hour */
};

/* For a caller that holds a conversation with the process; others use git_run. */
struct proc_spec git_spec(const struct repo *repo, const struct git_call *call);
/* Turns an exit code that is not an answer into an error that quotes git. */
bool git_check(const struct git_call *call, const struct proc_result *r, struct err *e);

/* Git only warns of a file that it could not remove. */
bool git_left_a_file(const struct proc_result *r);
bool git_check_removals(const struct proc_result *r, struct err *e);

/* `r` may be NULL. */
bool git_run(const struct repo *repo, const struct git_call *call, struct proc_result *r,
	     struct err *e);
/* For an output of any size, which `sink` gets piece by piece. */
bool git_stream(const struct repo *repo, const struct git_call *call,
		void (*sink)(void *context, struct str bytes), void *context, struct err *e);
/* The trimmed output, or NULL when git says no. */
bool git_line(const struct repo *repo, const struct git_call *call, const char **line,
	      struct err *e);
/* The fields of an output that was asked for with -z. */
bool git_fields(const struct repo *repo, const struct git_call *call, strv *fields, struct err *e);

/* The lines of its output that are not empty. */
bool git_lines(const struct repo *repo, const char *const *args, strv *lines, struct err *e);
/* For a git that answers with its exit code. */
bool git_asks(const struct repo *repo, const char *const *args, bool *yes, struct err *e);

/* Enough of an object id to show a person. */
const char *git_short(struct arena *a, const char *oid);
