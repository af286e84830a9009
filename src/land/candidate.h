/* What trunk would become if a task's branch landed now. */
#pragma once

#include "run/runner.h"

struct candidate {
	struct branch trunk, branch;
	const char *tree;
	file_change_list changes; /* from trunk to that tree */
	bool behind;		  /* trunk has commits that the branch lacks */
	bool rewritten;		  /* the branch began on commits that trunk has since dropped */
	strv conflicts;		  /* `tree` has conflict markers in these */
};

/* Reads both branches afresh. One that does not exist yet changes nothing. */
bool candidate_build(const struct runner *runner, const char *trunk, const char *branch,
		     struct candidate *c, struct err *e);
/* The same, but if `onto` has a commit, that stands for trunk, which it must descend from. */
bool candidate_build_on(const struct runner *runner, const struct branch *onto, const char *branch,
			struct candidate *c, struct err *e);
/* Whether trunk already has all that the branch holds. */
bool candidate_is_empty(const struct candidate *c);
/* The complaint about conflicts in `paths`, and what an agent should do about it. */
const char *candidate_conflicts_text(struct arena *a, const struct candidate *c, const strv *paths);
extern const char candidate_conflicts_advice[];
/* The commit for an agent to go on from: the work so far, with trunk merged in. */
bool candidate_resume_point(const struct runner *runner, const struct candidate *c,
			    const char **commit, struct err *e);
/* One commit of `tree` on top of trunk, in the name of `author`. */
bool candidate_commit(const struct runner *runner, const struct candidate *c, const char *tree,
		      const struct lease *author, const char **commit, struct err *e);
/* Its tree as a merge of the branch into trunk, in the caller's name. */
bool candidate_merge(const struct runner *runner, const struct candidate *c, const char *task,
		     const char **commit, struct err *e);
