/* Questions about many commits. Those that walk all of history say so. */
#pragma once

#include "git/repo.h"

/* Whether `part` is in the history of `commit`. Both must be here. */
bool git_is_ancestor(const struct repo *repo, const char *part, const char *commit, bool *is,
		     struct err *e);
/* Whether a remote-tracking branch holds it. */
bool git_is_pushed(const struct repo *repo, const char *commit, bool *is, struct err *e);

/* A text that changes whenever commits may have gained other parents, as in a deepened clone. */
bool git_history_basis(const struct repo *repo, const char **basis, struct err *e);

/* Its texts last only for the visit. */
struct commit_facts {
	const char *commit, *parents;
	const char *name, *email, *date; /* the author's, as they were written */
	const char *known_as;		 /* that name after .mailmap */
	const char *message;
};

typedef void commit_visitor(void *context, const struct commit_facts *facts);

/* Visits what git rev-list gives for `options` and any number of `revisions`. */
bool git_visit_commits(const struct repo *repo, const char *const *options, const strv *revisions,
		       commit_visitor *visit, void *context, struct err *e);

struct commit_body {
	const char *commit, *body;
};

typedef VEC(struct commit_body) commit_body_list;

/* Those of `revisions`, as git rev-list takes them, whose message has `text`. The newest first. */
bool git_bodies_with(const struct repo *repo, const char *const *revisions, const char *text,
		     commit_body_list *found, struct err *e);
/* Of the commits that `to` has and `from` has not, the oldest first. */
bool git_trailer_values(const struct repo *repo, const char *from, const char *to, const char *key,
			strv *values, struct err *e);
/* On any ref or in a merge under way, the oldest first. Walks all of history. */
bool git_commits_touching(const struct repo *repo, const strv *paths, strv *commits, struct err *e);
/* "<short id> <date> <subject>" of the last ten commits to a file; none if it is untracked. */
bool git_file_log(const struct repo *repo, const char *file, strv *lines, struct err *e);
/* Of every branch and tag; or only of `branch`, here and on the remotes. Sorted. */
bool git_tips(const struct repo *repo, const char *branch, strv *tips, struct err *e);
/* The revisions for what `tips` have and `others` have not. Both are sorted. */
strv git_revisions_beyond(struct arena *a, const strv *tips, const strv *others);
/* Every path below `folder`, which is relative to `cwd`, that any of `revisions` changes. */
bool git_paths_ever(const struct repo *repo, const strv *revisions, const char *cwd,
		    const char *folder, strv *paths, struct err *e);
