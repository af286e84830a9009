#include "git/worktree.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/fs.h"
#include "base/path.h"
#include "git/ignored.h"
#include "git/includes.h"
#include "git/intent.h"
#include "git/overrides.h"

#define UNFINISHED "initializing"

bool worktrees_read(const struct repo *repo, worktree_list *worktrees, struct err *e)
{
	struct worktree w = {0};
	bool is_main = true;
	strv fields;

	*worktrees = (worktree_list){0};
	if (!fs_exists(path_join(repo->arena, repo->git_dir, "worktrees")))
		return true;
	if (!git_fields(repo, &(struct git_call){ARGV("worktree", "list", "--porcelain", "-z")},
			&fields, e))
		return false;
	vec_each (field, &fields) {
		w.path = str_or(str_after(*field, "worktree "), w.path);
		w.head = str_or(str_after(*field, "HEAD "), w.head);
		w.branch = str_or(str_after(*field, "branch refs/heads/"), w.branch);
		w.is_unfinished |= str_equal(*field, "locked " UNFINISHED);
		w.is_locked |= str_after(*field, "locked") && !w.is_unfinished;
		if (**field || !w.path)
			continue;
		w.is_broken = !fs_exists(path_join(repo->arena, w.path, ".git"));
		if (!is_main)
			vec_push(repo->arena, worktrees, w);
		is_main = false;
		w = (struct worktree){0};
	}
	return true;
}

bool worktree_find(const struct repo *repo, const char *path, const struct worktree **found,
		   struct err *e)
{
	worktree_list all;

	*found = NULL;
	if (!worktrees_read(repo, &all, e))
		return false;
	vec_each (w, &all)
		if (str_equal(w->path, path))
			*found = w;
	return true;
}

bool worktree_dirty_paths(const struct repo *repo, const struct worktree *w, strv *paths,
			  struct err *e)
{
	const struct git_call call = {ARGV("status", "--porcelain", "-z", "--no-renames", "-uall"),
				      .cwd = w->path, .env = ARGV("GIT_OPTIONAL_LOCKS", "0")};
	struct repo guarded;

	*paths = (strv){0};
	if (!w->is_broken &&
	    (!overrides_for_worktree(repo, &guarded, e) || !git_fields(&guarded, &call, paths, e)))
		return false;
	vec_each (entry, paths)
		*entry += strlen("XY ");
	return true;
}

/* As dacli fills one: at that commit, with nothing changed, and no ref has ever moved in it. */
static bool is_unused_submodule(const struct repo *repo, const char *folder, const char *commit)
{
	const struct git_call status = {
		ARGV("status", "--porcelain", "--ignored", "-uall", "--ignore-submodules=none"),
		.cwd = folder, .env = ARGV("GIT_OPTIONAL_LOCKS", "0")};
	struct arena *a = repo->arena;
	const char *head = fs_peek(a, path_join(a, folder, ".git/HEAD"));
	const char *changes;
	struct err unreadable;

	return head && str_after(str_after(commit, head), " ") &&
	       !fs_exists(path_join(a, folder, ".git/logs")) &&
	       git_line(repo, &status, &changes, &unreadable) && !*changes;
}

static bool require_storable(const struct repo *repo, const struct worktree *w, struct err *e)
{
	const struct git_call others = {ARGV("ls-files", "-z", "--others"), .cwd = w->path};
	const struct git_call staged = {ARGV("ls-files", "-z", "--stage"), .cwd = w->path};
	struct arena *a = repo->arena;
	const char *nested = NULL;
	off_t bytes = 0;
	strv untracked;
	strv entries;

	if (!git_fields(repo, &others, &untracked, e) || !git_fields(repo, &staged, &entries, e))
		return false;
	if (!includes_drop_copies(repo, w->path, &untracked, e))
		return false;
	vec_each (path, &untracked) {
		struct stat st;

		nested = str_ends(*path, "/") ? *path : nested;
		bytes += lstat(path_join(a, w->path, *path), &st) == 0 ? st.st_size : 0;
	}
	vec_each (entry, &entries) { /* "<mode> <id> <stage>\t<path>" */
		const char *path = *entry + strcspn(*entry, "\t");

		if (!*path || path[-1] != '0')
			return err_set(e, ERR_REFUSED,
				       "%s has unresolved conflicts; resolve them or abort first",
				       w->path);
		if (str_after(*entry, "160000 ") &&
		    fs_exists(str_format(a, "%s/%s/.git", w->path, path + 1)) &&
		    !is_unused_submodule(repo, path_join(a, w->path, path + 1),
					 str_after(*entry, "160000 ")))
			nested = path + 1;
	}
	if (nested)
		return err_set(e, ERR_REFUSED,
			       "%s holds the repository %s, which cannot be saved with it; move or "
			       "delete that first",
			       w->path, nested);
	return bytes >> 20 < WORKTREE_MAX_UNTRACKED_MIB ||
	       err_set(e, ERR_REFUSED,
		       "%s has %lld MiB of untracked and ignored files, and at most %d MiB are "
		       "saved; delete what can be built again first (`git clean -Xdi`)",
		       w->path, (long long)(bytes >> 20), WORKTREE_MAX_UNTRACKED_MIB);
}

bool worktree_require_removable(const struct repo *repo, const struct worktree *w, struct err *e)
{
	if (w->is_locked)
		return err_set(e, ERR_REFUSED,
			       "%s is locked; run `git worktree unlock` on it first", w->path);
	if (!w->is_broken)
		return require_storable(repo, w, e);
	return !fs_exists(w->path) ||
	       err_set(e, ERR_REFUSED, "%s has lost its .git; run `git worktree repair` first",
		       w->path);
}

/* Fills `env` with an index of dacli's own, so that a kill leaves no lock on the worktree's. */
static bool write_index(const struct repo *repo, const struct worktree *w, const char *env[3],
			const char **tree, struct err *e)
{
	struct arena *a = repo->arena;
	struct str entries = {0};
	const char *dir;

	if (!repo_own_dir(repo, w->path, &dir, e))
		return false;
	env[0] = "GIT_INDEX_FILE";
	env[1] = path_join(a, dir, "dacli-index");
	if (!fs_unlink(str_format(a, "%s.lock", env[1]), e) || !fs_unlink(env[1], e) ||
	    (!w->is_unfinished &&
	     !fs_read_optional(a, path_join(a, dir, "index"), PTRDIFF_MAX, &entries, e)))
		return false;
	return !entries.ptr ||
	       (fs_write(env[1], entries, 0666, e) &&
		git_line(repo, &(struct git_call){ARGV("write-tree"), w->path, env}, tree, e));
}

/* The files that a sparse checkout leaves out are not deleted ones. */
static bool keep_left_out(const struct repo *repo, const struct worktree *w, const char *const *env,
			  struct err *e)
{
	struct git_call mark = {ARGV("update-index", "--skip-worktree", "-z", "--stdin"), w->path,
				env};
	struct arena *a = repo->arena;
	strv entries = {0};
	strv absent = {0};

	if (!w->is_unfinished &&
	    !git_fields(repo, &(struct git_call){ARGV("ls-files", "-z", "-t"), w->path}, &entries,
			e))
		return false;
	vec_each (entry, &entries) {
		const char *path = str_after(*entry, "S ");
		struct stat st;

		if (path && lstat(path_join(a, w->path, path), &st) < 0)
			strv_push(a, &absent, path);
	}
	mark.input = strv_pack(a, &absent);
	return !absent.len || git_run(repo, &mark, NULL, e);
}

/* Starts from an empty index, in which no flag can hide a file's change. */
static bool write_trees(const struct repo *repo, const struct worktree *w, const char **index_tree,
			const char **tree, strv *ignored, struct err *e)
{
	const char *const *add = ARGV("-c", "core.ignoreCase=false", "add", "--all", "--sparse");
	const char *env[3] = {0};

	return write_index(repo, w, env, index_tree, e) && fs_unlink(env[1], e) &&
	       git_run(repo, &(struct git_call){ARGV("read-tree", *index_tree), w->path, env}, NULL,
		       e) &&
	       keep_left_out(repo, w, env, e) &&
	       git_run(repo, &(struct git_call){add, w->path, env}, NULL, e) &&
	       git_fields(repo,
			  &(struct git_call){ARGV("ls-files", "-z", "--others"), w->path, env},
			  ignored, e) &&
	       git_line(repo, &(struct git_call){ARGV("write-tree"), w->path, env}, tree, e);
}

/* Shaped like a stash: the files, with HEAD and the index as parents. */
bool worktree_save(const struct repo *repo, const struct worktree *w, struct person author,
		   struct worktree_copy *copy, struct err *e)
{
	struct commit_draft index = {
		.parents = {w->head}, .message = "The index\n", .author = author};
	struct commit_draft files = {
		.parents = {w->head},
		.author = author,
		.message = str_format(repo->arena, "Unsaved files of %s\n", path_base(w->path))};
	const char *files_commit = NULL;
	const char *ignored_id = NULL;
	const char *committed;
	struct repo guarded;
	strv ignored;

	*copy = (struct worktree_copy){w->head, w->branch ? NULL : w->head};
	if (w->is_broken)
		return true;
	if (!git_tree_of(repo, w->head, &committed, e))
		return false;
	index.tree = committed;
	if (!overrides_for_worktree(repo, &guarded, e) ||
	    !write_trees(&guarded, w, &index.tree, &files.tree, &ignored, e) ||
	    !includes_drop_copies(repo, w->path, &ignored, e) ||
	    (ignored.len && !ignored_save(repo, w->path, &ignored, &ignored_id, e)))
		return false;
	if (!(str_equal(index.tree, committed) && str_equal(files.tree, committed)) &&
	    !(git_commit(repo, &index, &files.parents[1], e) &&
	      git_commit(repo, &files, &files_commit, e)))
		return false;
	if (files_commit || ignored_id)
		copy->state = str_format(repo->arena, "%s+%s+%s", w->head, str_or(files_commit, ""),
					 str_or(ignored_id, ""));
	copy->commit = str_or(files_commit, copy->commit);
	copy->ignored_folder = ignored_id ? ignored_folder(repo, ignored_id) : NULL;
	return true;
}

bool worktree_state_has_files(const char *state)
{
	return strchr(state, '+');
}

bool worktree_delete(const struct repo *repo, const struct worktree *w, struct err *e)
{
	/* It goes at one stroke, since git cannot remove a worktree that it has half removed. */
	struct arena *a = repo->arena;
	const char *aside =
		str_format(a, "%s/.removed-%s", path_dir(a, w->path), path_base(w->path));
	const struct git_call forget = {
		ARGV("worktree", "remove", "--force", "--force", "--", w->path)};

	return fs_remove_tree(aside, e) &&
	       (rename(w->path, aside) == 0 || errno == ENOENT ||
		err_errno(e, "cannot remove %s", w->path)) &&
	       fs_remove_tree(aside, e) && git_run(repo, &forget, NULL, e);
}

/* Takes the next part of a state; NULL if that is empty. */
static const char *next_part(struct arena *a, struct str *state)
{
	struct str part;

	return str_next(state, '+', &part) && part.len ? str_dup(a, part) : NULL;
}

/* An empty one with a detached HEAD, for which git takes no lock that others need. */
static bool begin_worktree(const struct repo *repo, const char *path, const char *head,
			   struct err *e)
{
	const struct git_call add = {ARGV("worktree", "add", "-q", "--no-checkout", "--detach",
					  "--lock", "--reason", UNFINISHED, "--", path, head)};
	auto_ref_turn struct ref_turn turn = {0};
	struct proc_result r;

	return ref_turn_take(repo, &turn, e) && ref_turn_declare_worktree(&turn, path, e) &&
	       git_run(&turn.repo, &add, &r, e) && git_check_removals(&r, e) &&
	       ref_turn_drop_note(&turn, WORKTREE_NOTE, e);
}

static bool git_in(const struct repo *repo, const char *path, const char *const *args,
		   struct err *e)
{
	return git_run(repo, &(struct git_call){args, path}, NULL, e);
}

/* It keeps git's own mark of an unfinished worktree until every file is there. */
bool worktree_restore(const struct repo *repo, const char *path, const char *branch,
		      const char *state, struct err *e)
{
	struct arena *a = repo->arena;
	struct str parts = str_of(state);
	const char *head = str_or(next_part(a, &parts), "");
	const char *files = next_part(a, &parts);
	const char *ignored = next_part(a, &parts);
	struct branch now = {branch};
	struct repo guarded;

	if ((branch && !branches_read(repo, BRANCHES(&now), e)) ||
	    !overrides_for_worktree(repo, &guarded, e) || !begin_worktree(repo, path, head, e))
		return false;
	if (str_equal(now.commit, head) && !now.worktree &&
	    !git_in(repo, path, ARGV("symbolic-ref", "HEAD", branch_ref(a, branch)), e))
		return false;
	return git_in(&guarded, path,
		      ARGV("read-tree", "--reset", "-u", "--no-recurse-submodules",
			   str_or(files, head)),
		      e) &&
	       (!files || git_in(&guarded, path,
				 ARGV("read-tree", "--reset", str_format(a, "%s^2", files)), e)) &&
	       (!ignored || ignored_restore(repo, path, ignored, e)) &&
	       git_in(repo, repo->root, ARGV("worktree", "unlock", "--", path), e);
}
