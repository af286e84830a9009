#include "git/refs.h"

#include "git/intent.h"

bool refs_read(const struct repo *repo, const char *const *prefixes, ref_list *refs, struct err *e)
{
	enum {
		NAME,
		COMMIT,
		TARGET,
		WORKTREE,
		TIME,
		FIELD_COUNT
	};
	strv args = {0};
	strv fields;

	*refs = (ref_list){0};
	strv_extend(repo->arena, &args,
		    ARGV("for-each-ref",
			 "--format=%(refname)%00%(objectname)%00%(symref)%00%(worktreepath)%00"
			 "%(committerdate:unix)%00"));
	strv_extend(repo->arena, &args, prefixes);
	if (!git_fields(repo, &(struct git_call){args.items}, &fields, e))
		return false;
	for (size_t i = 0; i + FIELD_COUNT <= fields.len; i += FIELD_COUNT) {
		const char **row = fields.items + i;

		if (!*row[TARGET])
			vec_push(repo->arena, refs,
				 {row[NAME] + (row[NAME][0] == '\n'), row[COMMIT],
				  *row[WORKTREE] ? repo_worktree_at(repo, row[WORKTREE]) : NULL,
				  strtoll(row[TIME], NULL, 10)});
	}
	return true;
}

bool ref_read(const struct repo *repo, const char *name, const char **commit, struct err *e)
{
	const struct git_call call = {
		ARGV("rev-parse", "--verify", "--quiet", "--end-of-options", name),
		.may_say_no = true};

	return git_line(repo, &call, commit, e);
}

bool refs_point_at(const struct repo *repo, const char *prefix, const char *commit, bool *any,
		   struct err *e)
{
	strv found;

	if (!git_lines(repo, ARGV("for-each-ref", "--count=1", "--points-at", commit, prefix),
		       &found, e))
		return false;
	*any = found.len;
	return true;
}

const char *ref_branch_name(const struct ref *ref)
{
	return str_after(ref->name, "refs/heads/");
}

bool refs_delete(const struct repo *repo, const struct ref *refs, size_t count, struct err *e)
{
	struct buf orders = {repo->arena};
	struct buf names = {repo->arena};

	for (size_t i = 0; i < count; i++) {
		buf_printf(&orders, "delete %s %s\n", refs[i].name, refs[i].commit);
		buf_printf(&names, "%s\n", refs[i].name);
	}

	const struct git_call call = {ARGV("update-ref", "--no-deref", "--stdin"),
				      .input = buf_str(&orders)};
	return git_change_ref(repo, &(struct intent){buf_text(&names)}, &call, e);
}
