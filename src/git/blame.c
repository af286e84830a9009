#include "git/blame.h"

#include "base/path.h"
#include "git/config.h"
#include "git/history.h"

/* Lines that one commit wrote, or that git stopped following there. */
struct group {
	const char *commit;
	int from, to, count; /* the first line's number in that commit, and in the file */
	bool is_boundary;
	struct str path;
};

/* "<id> <from> <to> <count>", facts about the commit if it is new, and "filename <path>". */
static bool next_group(struct arena *a, struct str *output, struct group *group)
{
	struct str line, id, from, to;

	if (!str_next(output, '\n', &line) || !str_next(&line, ' ', &id) ||
	    !str_next(&line, ' ', &from) || !str_next(&line, ' ', &to) ||
	    !str_to_int(from, &group->from) || !str_to_int(to, &group->to) ||
	    !str_to_int(line, &group->count) || !group->from || !group->to)
		return false;
	group->commit = strspn(id.ptr, "0") == id.len ? "" : str_dup(a, id);
	group->is_boundary = false;
	while (str_next(output, '\n', &line) && !str_starts(line, "filename "))
		group->is_boundary |= str_is(line, "boundary");
	group->path =
		str_slice(line, str_starts(line, "filename ") ? strlen("filename ") : 0, line.len);
	return true;
}

static const char *line_at(const strv *lines, size_t number)
{
	return number < lines->len ? lines->items[number] : "";
}

/* Groups come in any order. */
static void set_line(struct arena *a, strv *lines, size_t number, const char *commit)
{
	while (lines->len < number)
		strv_push(a, lines, "");
	if (number < lines->len)
		lines->items[number] = commit;
	else
		strv_push(a, lines, commit);
}

/* False if git stopped anywhere but at lines that `known` has. */
static bool read_groups(struct arena *a, struct str output, const char *path,
			const struct blame *known, strv *lines)
{
	*lines = (strv){0};
	for (struct group group; next_group(a, &output, &group);) {
		bool is_known = known->commit && str_equal(group.commit, known->commit);
		size_t from = (size_t)group.from - 1;
		size_t to = (size_t)group.to - 1;
		size_t count = (size_t)group.count;

		if (is_known ? !path || !str_is(group.path, path)
			     : known->commit && group.is_boundary)
			return false;
		for (size_t i = 0; i < count; i++)
			set_line(a, lines, to + i,
				 is_known ? line_at(&known->lines, from + i) : group.commit);
	}
	return true;
}

static bool ask(const struct repo *repo, const char *cwd, const char *file, const char *commit,
		const char *boundary, struct proc_result *r, struct err *e)
{
	struct arena *a = repo->arena;
	strv args = {0};

	strv_extend(a, &args,
		    ARGV("-c", "core.quotePath=false", "blame", "--incremental", "--root",
			 "--no-textconv"));
	strv_extend(a, &args, ARGV(commit));
	if (boundary)
		strv_push(a, &args, str_format(a, "^%s", boundary));
	strv_extend(a, &args, ARGV("--", file));
	*r = (struct proc_result){0};
	if (git_run(repo, &(struct git_call){args.items, cwd}, r, e))
		return true;
	if (r->err.ptr &&
	    (strstr(r->err.ptr, "no such path") || strstr(r->err.ptr, "no such ref") ||
	     strstr(r->err.ptr, "outside repository")))
		err_set(e, ERR_NOT_FOUND, "git tracks no file %s; see `git ls-files`", file);
	return false;
}

bool git_blame(const struct repo *repo, const char *cwd, const char *file,
	       const struct blame *known, struct blame *blame, struct err *e)
{
	struct arena *a = repo->arena;
	const char *whole = path_clean(a, *file == '/' ? file : path_join(a, cwd, file));
	const char *path = str_after(str_after(whole, repo->root), "/");
	struct proc_result r;
	struct err pruned;

	if (known->commit && str_equal(known->commit, blame->commit)) {
		blame->lines = known->lines;
		return true;
	}
	if (known->commit && ask(repo, cwd, file, blame->commit, known->commit, &r, &pruned) &&
	    read_groups(a, r.out, path, known, &blame->lines))
		return true;
	return ask(repo, cwd, file, blame->commit, NULL, &r, e) &&
	       read_groups(a, r.out, path, &(struct blame){0}, &blame->lines);
}

bool git_blame_basis(const struct repo *repo, const char **basis, struct err *e)
{
	git_setting_list settings;

	if (!git_history_basis(repo, basis, e) || !git_settings(repo, &settings, e))
		return false;
	vec_each (setting, &settings)
		if (str_equal(setting->key, "blame.ignorerevsfile"))
			*basis = NULL;
		else if (*basis && str_after(setting->key, "diff."))
			*basis = str_format(repo->arena, "%s\n%s=%s", *basis, setting->key,
					    setting->value);
	return true;
}
