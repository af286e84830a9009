#include "git/files.h"

#include "base/fs.h"

bool git_tree_files(const struct repo *repo, const char *commit, tree_file_list *files,
		    struct err *e)
{
	enum {
		MODE,
		TYPE,
		OID,
		SIZE,
		WORD_COUNT
	};
	const struct git_call call = {ARGV("ls-tree", "-r", "-z", "--long", "--full-tree", commit)};
	struct arena *a = repo->arena;
	strv entries;

	*files = (tree_file_list){0};
	if (!git_fields(repo, &call, &entries, e))
		return false;
	vec_each (entry, &entries) {
		struct str path = str_of(*entry);
		struct str head = path;

		str_next(&path, '\t', &head);
		strv words = strv_split(a, str_dup(a, head), ' ');
		if (words.len != WORD_COUNT)
			return err_set(e, ERR_FAILED, "git ls-tree printed '%s'", *entry);
		vec_push(a, files,
			 {path.ptr, words.items[OID], str_after(words.items[MODE], "100") != NULL,
			  str_equal(words.items[MODE], "100755"),
			  strtoul(words.items[SIZE], NULL, 10)});
	}
	return true;
}

bool git_top_names(const struct repo *repo, const char *commit, strv *names, struct err *e)
{
	return git_fields(repo, &(struct git_call){ARGV("ls-tree", "-z", "--name-only", commit)},
			  names, e);
}

bool git_differs_outside(const struct repo *repo, const char *from, const char *to,
			 const char *folder, bool *differs, struct err *e)
{
	const struct git_call call = {
		ARGV("diff-tree", "--quiet", "-r", "--end-of-options", from, to, "--",
		     str_format(repo->arena, ":(exclude)%s", folder)),
		.env = ARGV("GIT_LITERAL_PATHSPECS", "0"), .may_say_no = true};
	struct proc_result r;

	if (!git_run(repo, &call, &r, e))
		return false;
	*differs = r.code;
	return true;
}

bool git_checkout_files(const struct repo *repo, const char *dir, strv *paths, struct err *e)
{
	const struct git_call call = {ARGV("ls-files", "-z", "--cached", "--others",
					   "--exclude-standard", "--deduplicate"),
				      dir};

	return git_fields(repo, &call, paths, e);
}

bool git_empty_tree(const struct repo *repo, const char **tree, struct err *e)
{
	return git_line(repo, &(struct git_call){ARGV("mktree")}, tree, e);
}

static bool run_in(const struct loose_folder *folder, const char *const *args, struct str input,
		   struct proc_result *r, struct err *e)
{
	const struct git_call call = {args, folder->dir,
				      ARGV("GIT_DIR", folder->repo->git_dir, "GIT_WORK_TREE",
					   folder->dir, "GIT_INDEX_FILE", folder->index),
				      input};

	return git_run(folder->repo, &call, r, e);
}

static bool clear_index(const struct loose_folder *folder, struct err *e)
{
	return fs_remove_tree(folder->index, e) &&
	       fs_remove_tree(str_format(folder->repo->arena, "%s.lock", folder->index), e);
}

bool folder_list(const struct loose_folder *folder, const char *const *left_out, strv *paths,
		 struct err *e)
{
	struct arena *a = folder->repo->arena;
	struct proc_result r;
	strv args = {0};

	strv_extend(a, &args,
		    ARGV("ls-files", "-z", "--others", "--exclude-per-directory=.gitignore"));
	for (; *left_out; left_out++)
		strv_push(a, &args, str_format(a, "--exclude=/%s", *left_out));
	if (!clear_index(folder, e) || !run_in(folder, args.items, (struct str){0}, &r, e))
		return false;
	*paths = strv_unpack(a, r.out);
	return true;
}

bool folder_store(const struct loose_folder *folder, const tree_file_list *files,
		  const char *prefix, const char **tree, struct err *e)
{
	struct arena *a = folder->repo->arena;
	struct buf entries = {a};
	struct buf paths = {a};
	struct proc_result r;
	struct str oid;

	vec_each (file, files)
		buf_printf(&paths, "./%s\n", file->path);
	if (!run_in(folder, ARGV("hash-object", "-w", "--no-filters", "--stdin-paths"),
		    buf_str(&paths), &r, e))
		return false;
	for (size_t i = 0; i < files->len && str_next(&r.out, '\n', &oid); i++) {
		buf_printf(&entries, "%s %.*s\t%s/%s",
			   files->items[i].is_executable ? "100755" : "100644", STR_ARG(oid),
			   prefix, files->items[i].path);
		buf_putc(&entries, '\0');
	}
	if (!clear_index(folder, e) ||
	    !run_in(folder, ARGV("update-index", "-z", "--index-info"), buf_str(&entries), &r, e) ||
	    !run_in(folder, ARGV("write-tree"), (struct str){0}, &r, e))
		return false;
	*tree = str_dup(a, str_trim(r.out));
	return clear_index(folder, e);
}
