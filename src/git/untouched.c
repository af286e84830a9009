#include "git/untouched.h"

#include <sys/stat.h>

#include "base/fs.h"
#include "base/path.h"
#include "git/attributes.h"
#include "git/checkout_parts.h"
#include "git/config.h"

/* The id that each file below `dir` would have if git converted nothing. */
static bool hash_as_is(const struct checkout *c, const char *dir, const strv *paths, strv *ids,
		       struct err *e)
{
	struct git_call hash = {ARGV("hash-object", "--no-filters", "--stdin-paths")};
	struct arena *a = c->repo->arena;
	struct buf lines = {a};
	struct proc_result r;

	vec_each (path, paths)
		buf_printf(&lines, "%s\n", git_quoted(a, path_join(a, dir, *path)));
	hash.input = buf_str(&lines);
	if (!git_run(c->repo, &hash, &r, e))
		return false;
	*ids = strv_split(a, r.out.ptr, '\n');
	return ids->len == paths->len ||
	       err_set(e, ERR_FAILED, "git hash-object printed '%s'", r.out.ptr);
}

static bool hash_as_given(const struct checkout *c, const char *base, const strv *paths, strv *ids,
			  struct err *e)
{
	struct arena *a = c->repo->arena;
	const char *dir = checkout_file(c, "as-given");
	const struct git_call write = {
		ARGV("checkout-index", str_format(a, "--prefix=%s/files/", dir), "-z", "--stdin"),
		.input = strv_pack(a, paths)};
	struct checkout aside = *c;

	aside.index = path_join(a, dir, "index");
	return fs_remove_tree(dir, e) && fs_mkdirs(dir, e) &&
	       checkout_git(&aside, a, (struct git_call){ARGV("read-tree", base)}, NULL, e) &&
	       checkout_git(&aside, a, write, NULL, e) &&
	       hash_as_is(c, path_join(a, dir, "files"), paths, ids, e) && fs_remove_tree(dir, e);
}

bool untouched_find(const struct checkout *c, const char *base, const file_change_list *changes,
		    strv *paths, struct err *e)
{
	struct arena *a = c->repo->arena;
	file_change_list edits = {0};
	strv converted = {0};
	strv found = {0};
	strv given = {0};
	strv ids = {0};

	*paths = (strv){0};
	vec_each (change, changes) {
		/* Whoever changes the rules may mean files to be stored anew. */
		if (str_equal(path_base(change->path), ATTRIBUTES_FILE))
			return true;
		if (S_ISREG(change->new_mode) && change->new_mode == change->old_mode)
			vec_push(a, &edits, *change);
	}

	strv edited = changed_paths(a, &edits);
	if (edits.len && !hash_as_is(c, c->tree, &edited, &ids, e))
		return false;
	for (size_t i = 0; i < edits.len; i++)
		if (!str_equal(ids.items[i], edits.items[i].new_oid)) {
			strv_push(a, &converted, edited.items[i]);
			strv_push(a, &found, ids.items[i]);
		}
	if (converted.len && !hash_as_given(c, base, &converted, &given, e))
		return false;
	for (size_t i = 0; i < converted.len; i++)
		if (str_equal(given.items[i], found.items[i]))
			strv_push(a, paths, converted.items[i]);
	strv_sort(paths);
	return true;
}
