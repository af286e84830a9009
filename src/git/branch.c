#include "git/branch.h"

#include "base/fs.h"
#include "base/text.h"
#include "git/intent.h"

#define HEADS "refs/heads/"
#define ORIGIN "refs/remotes/origin/"

const char *branch_ref(struct arena *a, const char *name)
{
	return str_format(a, HEADS "%s", name);
}

bool branch_name_is_valid(const char *name)
{
	static const char *const FORBIDDEN[] = {"..", "//", "/.", "@{", ".lock/"};

	for (size_t i = 0; i < COUNT_OF(FORBIDDEN); i++)
		if (strstr(name, FORBIDDEN[i]))
			return false;
	return *name && !strchr("-./", *name) && !strpbrk(name, " \t~^:?*[\\") &&
	       text_is_line(str_of(name)) && !str_ends(name, "/") && !str_ends(name, ".") &&
	       !str_ends(name, ".lock") && !str_equal(name, "@") && !str_equal(name, "HEAD");
}

bool branch_name_check(const char *name, struct err *e)
{
	return !name || branch_name_is_valid(name) ||
	       err_set(e, ERR_USAGE, "'%s' cannot be the name of a branch", name);
}

bool branch_current(const struct repo *repo, const char **name, struct err *e)
{
	const struct git_call call = {ARGV("symbolic-ref", "-q", "HEAD"), .may_say_no = true};
	const char *ref;

	if (!git_line(repo, &call, &ref, e))
		return false;
	*name = str_after(ref, HEADS);
	return true;
}

bool branches_exist(const struct repo *repo, bool *any, struct err *e)
{
	strv first;

	if (!git_lines(repo, ARGV("for-each-ref", "--count=1", HEADS), &first, e))
		return false;
	*any = first.len;
	return true;
}

bool branches_of_tasks(const struct repo *repo, strv *names, struct err *e)
{
	const char *prefix = HEADS TASK_BRANCHES;

	return git_lines(repo, ARGV("for-each-ref", "--format=%(refname:lstrip=2)", prefix), names,
			 e);
}

bool branch_newest_copy(const struct repo *repo, const char *name, struct branch *copy,
			struct err *e)
{
	struct arena *a = repo->arena;
	strv lines;

	*copy = (struct branch){0};
	if (!git_lines(repo,
		       ARGV("for-each-ref", "--sort=-committerdate",
			    "--format=%(objectname) %(refname:lstrip=2)", branch_ref(a, name),
			    str_format(a, "refs/remotes/*/%s", name)),
		       &lines, e))
		return false;
	vec_each (line, &lines) {
		strv words = strv_split(a, *line, ' ');

		if (!copy->name && words.len == 2 && str_ends(*line, name))
			*copy = (struct branch){words.items[1], words.items[0]};
	}
	return true;
}

/* Also yields the branch that origin/HEAD names, which costs nothing more. */
static bool read_refs(const struct repo *repo, struct branch *const *branches,
		      const char **origin_head, struct err *e)
{
	static const char FORMAT[] =
		"%(refname)%00%(objectname)%00%(tree)%00%(symref)%00%(worktreepath)%00";
	enum {
		NAME,
		COMMIT,
		TREE,
		TARGET,
		WORKTREE,
		FIELD_COUNT
	};
	struct arena *a = repo->arena;
	strv args = {0};
	strv fields;

	strv_extend(a, &args, ARGV("for-each-ref", "--format", FORMAT, "refs/remotes/origin/HEAD"));
	for (struct branch *const *branch = branches; *branch; branch++) {
		**branch = (struct branch){(*branch)->name};
		strv_push(a, &args, branch_ref(a, (*branch)->name));
	}
	if (!git_fields(repo, &(struct git_call){args.items}, &fields, e))
		return false;

	for (size_t i = 0; i + FIELD_COUNT <= fields.len; i += FIELD_COUNT) {
		const char **row = fields.items + i;
		const char *ref = row[NAME] + (row[NAME][0] == '\n');

		if (str_equal(ref, ORIGIN "HEAD"))
			*origin_head = str_after(row[TARGET], ORIGIN);
		for (struct branch *const *branch = branches; *branch; branch++) {
			const char *target = str_after(row[TARGET], HEADS);

			if (!str_equal(str_after(ref, HEADS), (*branch)->name))
				continue;
			**branch = (struct branch){
				str_or(target, (*branch)->name), row[COMMIT], row[TREE],
				fs_is_dir(row[WORKTREE]) ? repo_worktree_at(repo, row[WORKTREE])
							 : NULL};
			/* Git moves the branch that an alias leads to, but lists no worktree. */
			if (target && !branches_read(repo, BRANCHES(*branch), e))
				return false;
		}
	}
	return true;
}

bool branches_read(const struct repo *repo, struct branch *const *branches, struct err *e)
{
	const char *origin_head;

	return read_refs(repo, branches, &origin_head, e);
}

static bool read_named(const struct repo *repo, const char *name, struct branch *branch,
		       struct err *e)
{
	*branch = (struct branch){name};
	return !name || branches_read(repo, BRANCHES(branch), e);
}

static bool read_current(const struct repo *repo, struct branch *trunk, struct err *e)
{
	const char *name;

	if (!branch_current(repo, &name, e))
		return false;
	if (!name || str_after(name, TASK_BRANCHES))
		return err_set(e, ERR_NOT_FOUND,
			       "HEAD is %s and there is no main or master; check out the branch to "
			       "land on",
			       name ? "on a task's branch" : "detached");
	return read_named(repo, name, trunk, e) &&
	       (trunk->commit ||
		err_set(e, ERR_NOT_FOUND,
			"this repository has no commits yet; make a first commit, then run this "
			"again"));
}

bool trunk_find(const struct repo *repo, const char *configured, struct branch *trunk,
		struct err *e)
{
	return trunk_find_with(repo, configured, trunk, NULL, e);
}

bool trunk_find_with(const struct repo *repo, const char *configured, struct branch *trunk,
		     struct branch *other, struct err *e)
{
	struct branch usual[] = {{"main"}, {"master"}, {"trunk"}, {"develop"}};
	const char *name = NULL;

	*trunk = (struct branch){configured};
	if (configured)
		return branches_read(repo, BRANCHES(trunk, other), e) &&
		       (trunk->commit ||
			err_set(e, ERR_NOT_FOUND,
				"the landing base '%s' is not a local branch; create it, or choose "
				"another with `dacli project show --landing-base`",
				configured));
	if (!read_refs(repo, BRANCHES(&usual[0], &usual[1], &usual[2], &usual[3], other), &name, e))
		return false;
	*trunk = usual[0];
	for (size_t i = 1; i < COUNT_OF(usual) && !trunk->commit; i++)
		*trunk = usual[i];
	if (name && !str_equal(name, trunk->name)) {
		struct branch named;

		if (!read_named(repo, name, &named, e))
			return false;
		*trunk = named.commit ? named : *trunk;
	}
	return trunk->commit || read_current(repo, trunk, e);
}

bool ref_set(const struct repo *repo, const char *ref, const char *commit, struct err *e)
{
	return git_change_ref(repo, &(struct intent){ref, commit},
			      &(struct git_call){ARGV("update-ref", ref, commit)}, e);
}

bool branch_delete(const struct repo *repo, const struct branch *branch, struct err *e)
{
	const struct intent intent = {branch_ref(repo->arena, branch->name)};
	const struct git_call call = {ARGV("update-ref", "-d", intent.ref, branch->commit)};

	return git_change_ref(repo, &intent, &call, e);
}
