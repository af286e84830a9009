#include "git/history.h"

#include <stdint.h>

#include "base/fs.h"
#include "base/path.h"

#define REPLACEMENTS "refs/replace"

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

static bool read_own_file(const struct repo *repo, const char *name, const char **text,
			  struct err *e)
{
	struct str content = {0};
	bool ok = fs_read_optional(repo->arena, path_join(repo->arena, repo->git_dir, name),
				   PTRDIFF_MAX, &content, e);

	*text = str_or(content.ptr, "");
	return ok;
}

bool git_history_basis(const struct repo *repo, const char **basis, struct err *e)
{
	struct arena *a = repo->arena;
	const char *shallow, *grafts, *packed;
	strv parts = {0};

	if (!read_own_file(repo, "shallow", &shallow, e) ||
	    !read_own_file(repo, "info/grafts", &grafts, e) ||
	    !read_own_file(repo, "packed-refs", &packed, e))
		return false;

	/* Few repositories have any, and starting git is much of a quick command's time. */
	bool may_replace = strstr(packed, REPLACEMENTS) ||
			   fs_exists(path_join(a, repo->git_dir, REPLACEMENTS)) ||
			   fs_exists(path_join(a, repo->git_dir, "reftable"));
	if (may_replace && !git_lines(repo, ARGV("for-each-ref", REPLACEMENTS), &parts, e))
		return false;
	strv_extend(a, &parts, ARGV(shallow, grafts));
	*basis = str_join(a, parts.items, "\n");
	return true;
}

#define FACTS_FORMAT "--format=%H%x00%P%x00%an%x00%ae%x00%ad%x00%aN%x00%B%x00"

enum {
	FACT_COUNT = sizeof(struct commit_facts) / sizeof(const char *)
};

struct visit {
	commit_visitor *visitor;
	void *context;
	struct buf record;
	size_t starts[FACT_COUNT + 1], count;
};

static void take_facts(void *context, struct str bytes)
{
	struct visit *v = context;

	for (const char *end; (end = memchr(bytes.ptr, '\0', bytes.len));) {
		size_t len = (size_t)(end - bytes.ptr) + 1;

		buf_add(&v->record, str_slice(bytes, 0, len));
		bytes = str_slice(bytes, len, bytes.len);
		v->starts[++v->count] = v->record.len;
		if (v->count < FACT_COUNT)
			continue;

		const char *text = v->record.ptr;
		const size_t *at = v->starts;
		v->visitor(v->context,
			   &(struct commit_facts){text + (*text == '\n'), text + at[1],
						  text + at[2], text + at[3], text + at[4],
						  text + at[5], text + at[6]});
		buf_clear(&v->record);
		v->count = 0;
	}
	buf_add(&v->record, bytes);
}

static struct str as_input(struct arena *a, const strv *revisions)
{
	return str_of(str_format(a, "%s\n", str_join(a, revisions->items, "\n")));
}

bool git_visit_commits(const struct repo *repo, const char *const *options, const strv *revisions,
		       commit_visitor *visit, void *context, struct err *e)
{
	struct arena *a = repo->arena;
	struct visit v = {visit, context, {a}};
	strv args = {0};

	if (!revisions->len)
		return true;
	strv_extend(a, &args, ARGV("rev-list", "--no-commit-header", "--date=raw", FACTS_FORMAT));
	strv_extend(a, &args, options);
	strv_push(a, &args, "--stdin");
	return git_stream(repo, &(struct git_call){args.items, .input = as_input(a, revisions)},
			  take_facts, &v, e);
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

bool git_tips(const struct repo *repo, const char *branch, strv *tips, struct err *e)
{
	if (!git_lines(repo,
		       branch ? ARGV("rev-parse", str_format(repo->arena, "--glob=*/%s", branch))
			      : ARGV("rev-parse", "--branches", "--remotes", "--tags"),
		       tips, e))
		return false;
	strv_sort(tips);
	return true;
}

strv git_revisions_beyond(struct arena *a, const strv *tips, const strv *others)
{
	strv revisions = {0};

	vec_each (tip, tips)
		if (!strv_has_sorted(others, *tip))
			strv_push(a, &revisions, *tip);
	for (size_t i = 0; revisions.len && i < others->len; i++)
		strv_push(a, &revisions, str_format(a, "^%s", others->items[i]));
	return revisions;
}

bool git_paths_ever(const struct repo *repo, const strv *revisions, const char *cwd,
		    const char *folder, strv *paths, struct err *e)
{
	const struct git_call call = {ARGV("log", "-z", "--format=", "--name-only", "--no-renames",
					   "--full-history", "--root", "--no-show-signature",
					   "--stdin", "--", folder),
				      cwd, .input = as_input(repo->arena, revisions)};

	*paths = (strv){0};
	return !revisions->len || git_fields(repo, &call, paths, e);
}
