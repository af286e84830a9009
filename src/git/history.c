#include "git/history.h"

bool git_is_ancestor(const struct repo *repo, const char *part, const char *commit, bool *is,
		     struct err *e)
{
	return git_asks(repo, ARGV("merge-base", "--is-ancestor", "--", part, commit), is, e);
}

bool git_is_pushed(const struct repo *repo, const char *commit, bool *is, struct err *e)
{
	strv refs;

	if (!git_lines(repo,
		       ARGV("for-each-ref", "--count=1", "--contains", commit, "refs/remotes"),
		       &refs, e))
		return false;
	*is = refs.len;
	return true;
}

bool git_bodies_with(const struct repo *repo, const char *const *revisions, const char *text,
		     commit_body_list *found, struct err *e)
{
	struct arena *a = repo->arena;
	strv args = {0};
	strv fields;

	*found = (commit_body_list){0};
	strv_extend(a, &args,
		    ARGV("rev-list", "--no-commit-header", "--format=%H%x00%b%x00",
			 "--fixed-strings", str_format(a, "--grep=%s", text)));
	strv_extend(a, &args, revisions);
	strv_push(a, &args, "--");
	if (!git_fields(repo, &(struct git_call){args.items}, &fields, e))
		return false;
	for (size_t i = 0; i + 1 < fields.len; i += 2)
		vec_push(a, found,
			 {fields.items[i] + (fields.items[i][0] == '\n'), fields.items[i + 1]});
	return true;
}

bool git_trailer_values(const struct repo *repo, const char *from, const char *to, const char *key,
			strv *values, struct err *e)
{
	const char *format =
		str_format(repo->arena, "--format=%%(trailers:key=%s,valueonly,unfold)", key);

	return git_lines(repo,
			 ARGV("rev-list", "--reverse", "--no-commit-header", format, to, "--not",
			      from, "--"),
			 values, e);
}

bool git_commits_touching(const struct repo *repo, const strv *paths, strv *commits, struct err *e)
{
	strv args = {0};

	strv_extend(repo->arena, &args,
		    ARGV("rev-list", "--reverse", "--date-order", "--full-history", "--all",
			 "--ignore-missing", "MERGE_HEAD", "--"));
	strv_extend(repo->arena, &args, paths->items);
	return git_lines(repo, args.items, commits, e);
}

bool git_file_log(const struct repo *repo, const char *file, strv *lines, struct err *e)
{
	const struct git_call log = {ARGV("log", "-z", "--max-count=10", "--no-show-signature",
					  "--format=%h %as %s", "--", file)};
	bool is_tracked;

	/* Asked first, since the log of an untracked file would read the whole history. */
	*lines = (strv){0};
	return git_asks(repo, ARGV("ls-files", "--error-unmatch", "--", file), &is_tracked, e) &&
	       (!is_tracked || git_fields(repo, &log, lines, e));
}

bool git_paths_ever(const struct repo *repo, const char *branch, const char *cwd,
		    const char *folder, strv *paths, struct err *e)
{
	struct arena *a = repo->arena;
	strv args = {0};

	strv_extend(a, &args,
		    ARGV("log", "-z", "--format=", "--name-only", "--no-renames", "--full-history",
			 "--no-show-signature"));
	strv_extend(a, &args,
		    branch ? ARGV(str_format(a, "--glob=*/%s", branch))
			   : ARGV("--branches", "--remotes", "--tags"));
	strv_extend(a, &args, ARGV("--", folder));
	return git_fields(repo, &(struct git_call){args.items, cwd}, paths, e);
}
