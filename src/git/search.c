#include "git/search.h"

#include <regex.h>

#include "base/env.h"
#include "git/files.h"

bool git_added_matches(const struct repo *repo, const char *from, const char *to,
		       const char *pattern, strv *paths, struct err *e)
{
	const struct git_call call = {ARGV("diff-tree", "-r", "-z", "--name-only", "--no-textconv",
					   "--diff-filter=AMT", "--pickaxe-regex",
					   str_format(repo->arena, "-S%s", pattern), from, to)};
	strv differing;

	*paths = (strv){0};
	if (!git_fields(repo, &call, &differing, e))
		return false;

	/* The count of matches differs in these; a change that only removes some is welcome. */
	vec_each (path, &differing) {
		const struct git_call grep = {ARGV("grep", "-qE", "-e", pattern, to, "--", *path),
					      .may_say_no = true};
		const char *found;

		if (!git_line(repo, &grep, &found, e))
			return false;
		if (found)
			strv_push(repo->arena, paths, *path);
	}
	return true;
}

void git_note_matching_name(struct arena *a, const strv *names, const char *pattern, strv *paths)
{
	regex_t compiled;

	if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
		abort();
	vec_each (name, names)
		if (regexec(&compiled, *name, 0, NULL, 0) == 0)
			strv_push_unique(a, paths, "a file's name");
	regfree(&compiled);
}

/* A merge adds only what none of its parents had. `family` is a commit and its parents. */
static bool commit_adds(const struct repo *repo, strv family, const char *pattern, strv *paths,
			struct err *e)
{
	const char *first = family.items[1];

	if ((!first && !git_empty_tree(repo, &first, e)) ||
	    !git_added_matches(repo, first, family.items[0], pattern, paths, e))
		return false;
	for (size_t i = 2; i < family.len; i++) {
		strv new_to_both = {0};
		strv new_to_it;

		if (!git_added_matches(repo, family.items[i], family.items[0], pattern, &new_to_it,
				       e))
			return false;
		vec_each (path, paths)
			if (strv_has(&new_to_it, *path))
				strv_push(repo->arena, &new_to_both, *path);
		*paths = new_to_both;
	}
	return true;
}

static bool search_commits(const struct repo *repo, const char *const *command,
			   const char *const *revisions, strv *lines, struct err *e)
{
	strv args = {0};

	strv_extend(repo->arena, &args, command);
	strv_extend(repo->arena, &args, revisions);
	strv_push(repo->arena, &args, "--");
	return git_lines(repo, args.items, lines, e);
}

bool git_history_adds(const struct repo *repo, const char *const *revisions, const char *pattern,
		      strv *paths, struct err *e)
{
	struct arena *a = repo->arena;
	struct repo as_sent = *repo;
	strv families;
	strv telling;
	strv names;

	/* A push sends the commits themselves, whatever `git replace` shows in their place. */
	as_sent.env = (strv){0};
	strv_extend(a, &as_sent.env, repo->env.items);
	env_set(a, &as_sent.env, "GIT_NO_REPLACE_OBJECTS", "1");
	if (!search_commits(&as_sent,
			    ARGV("log", "--format=%H %P", "--no-show-signature", "--no-textconv",
				 "--text", "--no-renames", "--root", "--diff-merges=first-parent",
				 "--no-patch", str_format(a, "-G%s", pattern)),
			    revisions, &families, e) ||
	    !search_commits(&as_sent, ARGV("rev-list", "-E", str_format(a, "--grep=%s", pattern)),
			    revisions, &telling, e) ||
	    !search_commits(&as_sent,
			    ARGV("log", "--format=", "--no-show-signature", "--name-only",
				 "--no-renames", "--root", "--diff-merges=combined",
				 "--diff-filter=A"),
			    revisions, &names, e))
		return false;
	*paths = (strv){0};
	vec_each (line, &families)
		if (!paths->len &&
		    !commit_adds(&as_sent, strv_split(a, *line, ' '), pattern, paths, e))
			return false;
	git_note_matching_name(a, &names, pattern, paths);
	vec_each (commit, &telling)
		strv_push(a, paths, str_format(a, "the message of %s", git_short(a, *commit)));
	return true;
}

bool git_diff_mentions(const struct repo *repo, const char *from, const char *to,
		       const char *pattern, bool *mentions, struct err *e)
{
	const struct git_call call = {ARGV("diff-tree", "-r", "--name-only", "--no-textconv",
					   "--text", "--diff-filter=AMT",
					   str_format(repo->arena, "-G%s", pattern), from, to)};
	const char *paths;

	if (!git_line(repo, &call, &paths, e))
		return false;
	*mentions = *paths;
	return true;
}
