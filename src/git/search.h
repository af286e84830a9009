/* Finding what a change adds, such as a token or a conflict marker. */
#pragma once

#include "git/repo.h"

/* The files in which `to` adds a match of an extended regular expression. */
bool git_added_matches(const struct repo *repo, const char *from, const char *to,
		       const char *pattern, strv *paths, struct err *e);
/*
 * The same for the first commit that adds one, of those that `revisions` give to git log;
 * "the message of <commit>" for each message that has one; and a note if a new file's name does.
 */
bool git_history_adds(const struct repo *repo, const char *const *revisions, const char *pattern,
		      strv *paths, struct err *e);
/* Adds "a file's name" to `paths` if one of `names` matches, which must not be shown. */
void git_note_matching_name(struct arena *a, const strv *names, const char *pattern, strv *paths);
/* Whether any changed line matches. One call with several patterns can spare one for each. */
bool git_diff_mentions(const struct repo *repo, const char *from, const char *to,
		       const char *pattern, bool *mentions, struct err *e);
