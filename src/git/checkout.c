#include "git/checkout.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/path.h"
#include "git/attributes.h"
#include "git/filters.h"

enum {
	SHA1_HEX_LENGTH = 40,
	MAX_OBJECT_DIRS = 16,
	GIT_FILE_MAX_BYTES = 1024 * 1024 * 1024,
};

/* The operator's settings that would hide a change, leave files out, or tie up the index. */
static const char *const SETTINGS[] = {
	"core.sparseCheckout=false", "index.sparse=false",    "core.splitIndex=false",
	"core.untrackedCache=false", "core.ignoreStat=false", "core.trustctime=true",
	"core.checkStat=default",    "core.safecrlf=false",
};

struct checkout checkout_at(struct repo *repo, const char *dir)
{
	return (struct checkout){repo, dir, path_join(repo->arena, dir, "tree")};
}

static const char *own_file(const struct checkout *c, const char *name)
{
	return path_join(c->repo->arena, c->dir, name);
}

static bool run_git(const struct checkout *c, const char *const *args, bool may_say_no,
		    struct proc_result *r, struct err *e)
{
	struct arena *a = c->repo->arena;
	strv all = {0};

	if (!filters_rehomed(c->repo, &all, e))
		return false;
	for (size_t i = 0; i < COUNT_OF(SETTINGS); i++)
		strv_extend(a, &all, ARGV("-c", SETTINGS[i]));
	strv_extend(a, &all, args);

	const struct git_call call = {
		.args = all.items,
		.cwd = c->tree,
		.env = ARGV("GIT_DIR", c->repo->git_dir, "GIT_WORK_TREE", c->tree, "GIT_INDEX_FILE",
			    own_file(c, "index")),
		.may_say_no = may_say_no,
	};
	return git_run(c->repo, &call, r, e);
}

static bool write_git_file(const struct checkout *c, const char *name, const char *text,
			   struct err *e)
{
	return fs_write(str_format(c->repo->arena, "%s/.git/%s", c->tree, name), str_of(text), 0666,
			e);
}

static bool copy_git_file(const struct checkout *c, const char *from_dir, const char *name,
			  struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct str content;

	return fs_read_optional(&scratch, path_join(&scratch, from_dir, name), GIT_FILE_MAX_BYTES,
				&content, e) &&
	       (!content.ptr ||
		fs_write(str_format(&scratch, "%s/.git/%s", c->tree, name), content, 0666, e));
}

/* Tags come too, because builds take their version from `git describe`. */
static bool list_refs(const struct checkout *c, const struct checkout_state *state,
		      struct buf *refs, struct err *e)
{
	const struct git_call tags = {
		ARGV("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")};
	const struct branch *trunk = state->trunk;
	struct repo *repo = c->repo;

	if (!repo->tags && !git_line(repo, &tags, &repo->tags, e))
		return false;
	if (state->commit)
		buf_printf(refs, "%s refs/heads/%s\n", state->commit, state->branch);
	if (trunk->commit && !str_equal(trunk->name, state->branch))
		buf_printf(refs, "%s refs/heads/%s\n", trunk->commit, trunk->name);
	if (repo->tags && *repo->tags)
		buf_printf(refs, "%s\n", repo->tags);
	return true;
}

/* Written by hand: `git init` and its follow-ups would cost more than all the rest. */
static bool make_git_dir(const struct checkout *c, const struct checkout_state *state,
			 struct err *e)
{
	struct arena *a = c->repo->arena;
	const char *git_dir = c->repo->git_dir;
	bool sha256 = state->commit && strlen(state->commit) > SHA1_HEX_LENGTH;
	const char *config = str_format(
		a, "[core]\n\trepositoryformatversion = %d\n%s[user]\n\tname = %s\n\temail = %s\n",
		sha256, sha256 ? "[extensions]\n\tobjectformat = sha256\n" : "", state->user.name,
		state->user.email);
	struct buf refs = {a};

	return list_refs(c, state, &refs, e) && write_git_file(c, "config", config, e) &&
	       write_git_file(c, "HEAD", str_format(a, "ref: refs/heads/%s\n", state->branch), e) &&
	       write_git_file(c, "packed-refs", buf_text(&refs), e) &&
	       write_git_file(c, "objects/info/alternates", str_format(a, "%s/objects\n", git_dir),
			      e) &&
	       fs_mkdirs(path_join(a, c->tree, ".git/refs"), e) &&
	       copy_git_file(c, c->dir, "index", e) && copy_git_file(c, git_dir, "shallow", e) &&
	       copy_git_file(c, git_dir, "info/exclude", e);
}

bool checkout_shield(const struct checkout *c, const char *const *pathspecs, struct err *e)
{
	struct arena *a = c->repo->arena;
	struct git_call call = {
		.cwd = c->tree,
		.env = ARGV("GIT_DIR", path_join(a, c->tree, ".git"), "GIT_LITERAL_PATHSPECS", "0"),
	};
	struct proc_result files;
	strv listing = {0};

	strv_extend(a, &listing, ARGV("ls-files", "-z", "--"));
	strv_extend(a, &listing, pathspecs);
	call.args = listing.items;
	if (!git_run(c->repo, &call, &files, e))
		return false;
	call.args = ARGV("update-index", "--skip-worktree", "-z", "--stdin");
	call.input = files.out;
	return git_run(c->repo, &call, NULL, e);
}

/*
 * The checkout's own git has no filters. It would call a filtered file modified, and a stash or a
 * reset would put the stored form in its place, to be filtered a second time on the way back.
 */
static bool shield_filtered_files(const struct checkout *c, struct err *e)
{
	return checkout_shield(c, ARGV(":(exclude,attr:!filter)", ":(exclude,attr:-filter)"), e);
}

bool checkout_reset(const struct checkout *c, const struct checkout_state *state, struct err *e)
{
	/* Written last, so its time divides what git wrote from what came after. */
	const char *ready = own_file(c, "ready");
	const char *old_attributes = fs_peek(c->repo->arena, ready);
	struct attributes attributes;
	bool folders_touched = false;
	struct proc_result r;
	struct stat st;
	bool reused =
		state->commit && stat(ready, &st) == 0 && unlink(ready) == 0 && fs_is_dir(c->tree);

	if (reused) {
		if (!scrub_touched_since(c->tree, st.st_ctim, &folders_touched, e))
			return false;
	} else if (!fs_remove_tree(c->tree, e) || !fs_remove_tree(own_file(c, "index"), e)) {
		return false;
	}
	if (!fs_mkdirs(c->tree, e) || !fs_remove_tree(own_file(c, "index.lock"), e))
		return false;
	if (state->commit &&
	    (!run_git(c, ARGV("read-tree", "--reset", "-u", state->commit), false, &r, e) ||
	     !git_check_removals(&r, e)))
		return false;
	/* Renaming a folder moves files without touching them. */
	if (folders_touched && !run_git(c, ARGV("clean", "-ffdxq"), false, NULL, e))
		return false;
	if (!attributes_scan(c->repo->arena, c->tree, &attributes, e))
		return false;
	/* Git does not rewrite a file when only its attributes change, so this starts afresh. */
	if (reused && !str_equal(attributes.digest, old_attributes))
		return checkout_reset(c, state, e);
	return make_git_dir(c, state, e) &&
	       (!attributes.name_filters || shield_filtered_files(c, e)) &&
	       fs_write(ready, str_of(attributes.digest), 0666, e);
}

/* core.fileMode=false often outlives the file system that needed it, and would drop a chmod. */
static bool keeps_modes(const struct checkout *c)
{
	const char *index = own_file(c, "index");
	struct stat before;
	struct stat after;

	return stat(index, &before) == 0 && chmod(index, before.st_mode ^ S_IXUSR) == 0 &&
	       stat(index, &after) == 0 && chmod(index, before.st_mode) == 0 &&
	       before.st_mode != after.st_mode;
}

/* Git passes over a submodule's folder without a word. */
static bool find_filled_submodules(const struct checkout *c, strv *filled, struct err *e)
{
	struct arena *a = c->repo->arena;
	struct proc_result r;

	if (!fs_exists(path_join(a, c->tree, ".gitmodules")))
		return true;
	if (!run_git(c, ARGV("ls-files", "-z", "--format=%(objectmode) %(path)"), false, &r, e))
		return false;
	for (struct str entry; str_next(&r.out, '\0', &entry);) {
		const char *path = str_after(entry.ptr, "160000 ");
		strv names = {0};

		if (path && !fs_list(a, path_join(a, c->tree, path), "", &names, e))
			return false;
		if (names.len)
			strv_push(a, filled, path);
	}
	return true;
}

bool checkout_scrub(const struct checkout *c, struct touched *touched, struct err *e)
{
	struct stat ready = {0}; /* without it, everything counts as touched */

	stat(own_file(c, "ready"), &ready);
	*touched = (struct touched){c->repo->arena, ready.st_ctim};
	return scrub_for_git(c->tree, touched, e);
}

bool checkout_unsaved(const struct checkout *c, strv *paths, struct err *e)
{
	struct proc_result r;

	*paths = (strv){0};
	if (!run_git(c, ARGV("ls-files", "-z", "--modified", "--others", "--exclude-standard"),
		     false, &r, e))
		return false;
	for (struct str path; str_next(&r.out, '\0', &path);)
		strv_push(c->repo->arena, paths, path.ptr);
	return true;
}

/* --ignore-errors is for files that git cannot hold, but it passes over a full disk too. */
static bool stored_what_it_read(const struct proc_result *added, struct err *e)
{
	return !strstr(added->err.ptr, "failed to insert into database") ||
	       err_set(e, ERR_FAILED, "git add failed: %.*s", STR_ARG(str_trim(added->err)));
}

bool checkout_snapshot(const struct checkout *c, const char **tree, const char **left_out,
		       struct err *e)
{
	struct arena *a = c->repo->arena;
	const char *const *add =
		ARGV("-c", "core.fileMode=true", "add", "--all", "--ignore-errors");
	strv submodules = {0};
	struct proc_result added;
	struct proc_result written;

	if (!fs_remove_tree(own_file(c, "index.lock"), e) ||
	    !run_git(c, keeps_modes(c) ? add : add + 2, true, &added, e) ||
	    !stored_what_it_read(&added, e) || !find_filled_submodules(c, &submodules, e) ||
	    !run_git(c, ARGV("write-tree"), false, &written, e))
		return false;
	*left_out = added.code ? str_dup(a, str_trim(added.err)) : NULL;
	if (submodules.len)
		*left_out = str_format(a, "those inside the submodule %s%s%s",
				       strv_summary(a, &submodules), *left_out ? "; " : "",
				       str_or(*left_out, ""));
	*tree = str_dup(a, str_trim(written.out));
	return true;
}

strv checkout_object_dirs(const struct checkout *c)
{
	struct arena *a = c->repo->arena;
	strv dirs = {0};

	strv_push(a, &dirs, path_join(a, c->repo->git_dir, "objects"));
	for (size_t i = 0; i < dirs.len && i < MAX_OBJECT_DIRS; i++) {
		const char *dir = dirs.items[i];
		strv borrowed =
			strv_split(a, fs_peek(a, path_join(a, dir, "info/alternates")), '\n');

		vec_each (other, &borrowed)
			if (**other != '#' && str_ends(*other, "/objects"))
				strv_push(a, &dirs,
					  **other == '/' ? *other : path_join(a, dir, *other));
	}
	return dirs;
}
