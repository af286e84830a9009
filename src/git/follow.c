#include "git/follow.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/path.h"
#include "git/index_lock.h"
#include "git/objects.h"
#include "git/overrides.h"

/* Git tries each on every file, so with more a sweep of the checkout is quicker. */
enum {
	MAX_PATHSPECS = 32
};

/* What already sits at a path that is about to be added: the path itself, or a file above it. */
static const char *occupant_of(struct arena *a, const char *worktree, const char *path)
{
	const char *occupant = NULL;

	/* The highest counts, since what lies below a link is somewhere else. */
	for (const char *part = path; !str_equal(part, "."); part = path_dir(a, part)) {
		struct stat st;

		if (lstat(path_join(a, worktree, part), &st) == 0 &&
		    (part == path || !S_ISDIR(st.st_mode)))
			occupant = part;
	}
	return occupant;
}

/* read-tree would overwrite ignored files without a word, and they are often irreplaceable. */
static bool add_untracked(const struct follower *f, const file_change_list *changes,
			  strv *in_the_way, struct err *e)
{
	struct arena *a = f->repo.arena;
	strv occupants = {0};

	vec_each (change, changes) {
		const char *occupant =
			change->old_mode ? NULL : occupant_of(a, f->worktree, change->path);
		const struct git_call call = {ARGV("ls-files", "-z", "--others", "--", occupant),
					      .cwd = f->worktree};
		strv untracked;

		if (!occupant ||
		    (occupants.len && str_equal(occupants.items[occupants.len - 1], occupant)))
			continue;
		strv_push(a, &occupants, occupant);
		if (!git_fields(&f->repo, &call, &untracked, e))
			return false;
		strv_extend(a, in_the_way, untracked.items);
	}
	return true;
}

/* Also refreshes the index, which read-tree needs. Staged changes are for read-tree to judge. */
static bool add_modified(const struct follower *f, const file_change_list *changes,
			 strv *in_the_way, struct err *e)
{
	struct arena *a = f->repo.arena;
	strv paths = changed_paths(a, changes);
	strv args = {0};
	strv entries;

	strv_extend(a, &args,
		    ARGV("status", "--porcelain", "-z", "--no-renames", "-uno",
			 "--ignore-submodules=all", "--"));
	if (paths.len <= MAX_PATHSPECS)
		strv_extend(a, &args, paths.items);

	const struct git_call call = {
		args.items, .cwd = f->worktree,
		.env = ARGV("GIT_INDEX_FILE", f->index, "GIT_OPTIONAL_LOCKS", "1")};
	if (!git_fields(&f->repo, &call, &entries, e))
		return false;
	strv_sort(&paths);
	vec_each (entry, &entries) /* "XY path", where Y compares the file with the index */
		if (strlen(*entry) > 3 && (*entry)[1] != ' ' && strv_has_sorted(&paths, *entry + 3))
			strv_push(a, in_the_way, *entry + 3);
	return true;
}

static struct git_call call_in(const struct follower *f, const char *const *args)
{
	strv env = {0};

	strv_extend(f->repo.arena, &env, ARGV("GIT_INDEX_FILE", f->index));
	return (struct git_call){args, .cwd = f->worktree, .env = env.items};
}

static bool run_in(const struct follower *f, const char *const *args, struct proc_result *r,
		   struct err *e)
{
	const struct git_call call = call_in(f, args);

	return git_run(&f->repo, &call, r, e);
}

/* read-tree looks at every file before it changes the first. */
static bool was_refused(const struct proc_result *r)
{
	return r->code && (strstr(r->err.ptr, "Cannot merge") || strstr(r->err.ptr, "would be") ||
			   strstr(r->err.ptr, "resolve your current index"));
}

static bool switch_files(const struct follower *f, const char **obstacle, struct err *e)
{
	const char *const *read_tree = ARGV("read-tree", "-m", "-u", f->from, f->to);
	struct proc_result r = {0};

	if (!ref_turn_write_note(f->turn, CHECKOUT_NOTE,
				 ARGV(f->branch, f->worktree, f->own_dir, f->from, f->to), e))
		return false;
	if (run_in(f, read_tree, &r, e))
		return git_check_removals(&r, e);
	if (!was_refused(&r))
		return false;
	*obstacle = str_format(f->repo.arena, "uncommitted work in %s is in the way (%s)",
			       f->worktree, e->text);
	/* `git status` does not say when it could not save its refresh, which this brings out. */
	return ref_turn_drop_note(f->turn, CHECKOUT_NOTE, e) &&
	       run_in(f,
		      ARGV("update-index", "-q", "--unmerged", "--refresh", "--force-write-index"),
		      NULL, e);
}

/* A task's branch may have an agent's version of a filter's script. */
static bool choose_repo(struct follower *f, struct err *e)
{
	f->repo = f->turn->repo;
	return !str_after(f->branch, TASK_BRANCHES) ||
	       overrides_for_worktree(&f->turn->repo, &f->repo, e);
}

bool follow_begin(struct follower *f, const char **obstacle, struct err *e)
{
	struct arena *a = f->turn->repo.arena;
	file_change_list changes;
	strv in_the_way = {0};

	if (!choose_repo(f, e) || !index_lock_take(a, f->own_dir, &f->index, e))
		return false;
	if (!f->index) {
		*obstacle =
			str_format(a, "another git in %s is in the way (it holds %s/index.lock)",
				   f->worktree, f->own_dir);
		return true;
	}
	if (!git_diff(&f->repo, f->from, f->to, &changes, e) ||
	    !add_modified(f, &changes, &in_the_way, e) ||
	    !add_untracked(f, &changes, &in_the_way, e))
		return false;
	if (!in_the_way.len)
		return switch_files(f, obstacle, e);
	*obstacle = str_format(a, "uncommitted work in %s is in the way (%s); commit or move it",
			       f->worktree, strv_summary(a, &in_the_way));
	return true;
}

bool follow_finish(const struct follower *f, struct err *e)
{
	return index_lock_commit(f->repo.arena, f->own_dir, e) &&
	       ref_turn_drop_note(f->turn, CHECKOUT_NOTE, e);
}

/* Only a file that holds the new content, or a beginning of it: any other is the operator's. */
static bool remove_if_ours(const struct follower *f, const struct file_change *change,
			   struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct repo repo = f->repo;
	const char *path = path_join(&scratch, f->worktree, change->path);
	const char *link = fs_readlink(&scratch, path);
	const struct git_call call =
		call_in(f, ARGV("cat-file", "--filters",
				str_format(&scratch, "%s:%s", f->to, change->path)));
	struct str found = str_of(link);
	struct proc_result written;
	struct err differs;

	repo.arena = &scratch;
	if (!(S_ISREG(change->new_mode) || S_ISLNK(change->new_mode)) ||
	    occupant_of(&scratch, f->worktree, change->path) != change->path ||
	    (!link && !fs_is_file(path)))
		return true;
	if (!git_run(&repo, &call, &written, e))
		return false;
	if ((!link && !fs_read(&scratch, path, written.out.len, &found, &differs)) ||
	    found.len > written.out.len || memcmp(found.ptr, written.out.ptr, found.len) != 0)
		return true;
	return fs_remove_tree(path, e);
}

/* The real index has not changed, so it still says what the files were. */
static bool put_files_back(const struct follower *f, struct err *e)
{
	const struct repo *repo = &f->repo;
	struct arena *a = repo->arena;
	struct git_call call = call_in(f, ARGV("ls-files", "-z", "--deleted"));
	struct buf wanted = {a};
	file_change_list changes;
	strv missing;

	if (!git_diff(repo, f->from, f->to, &changes, e))
		return false;
	vec_each (change, &changes) {
		if (!remove_if_ours(f, change, e))
			return false;
		for (const char *dir = path_dir(a, change->path);
		     !change->old_mode && !str_equal(dir, "."); dir = path_dir(a, dir))
			rmdir(path_join(a, f->worktree, dir));
	}
	if (!git_fields(repo, &call, &missing, e))
		return false;
	strv_sort(&missing);
	vec_each (change, &changes)
		if (strv_has_sorted(&missing, change->path))
			buf_add(&wanted, (struct str){change->path, strlen(change->path) + 1});
	call = call_in(f, ARGV("checkout-index", "-z", "--stdin"));
	call.input = buf_str(&wanted);
	return git_run(repo, &call, NULL, e);
}

static bool settle(struct follower *f, bool moved, struct err *e)
{
	struct arena *a = f->repo.arena;
	struct err secondary;

	bool ok =
		index_lock_take(a, f->own_dir, &f->index, e) &&
		(f->index || err_set(e, ERR_FAILED,
				     "another git holds %s/index.lock; try again once it has ended",
				     f->own_dir));
	if (ok && moved)
		ok = run_in(f, ARGV("read-tree", "-m", "-i", f->from, f->to), NULL, e) &&
		     index_lock_commit(a, f->own_dir, e);
	else if (ok)
		ok = put_files_back(f, e);
	return index_lock_clear(a, f->own_dir, ok ? e : &secondary) && ok;
}

bool follow_recover(const struct ref_turn *turn, struct err *e)
{
	const char *note[5];

	if (!ref_turn_read_note(turn, CHECKOUT_NOTE, note, COUNT_OF(note)))
		return ref_turn_drop_note(turn, CHECKOUT_NOTE, e);

	struct follower f = {turn, note[0], note[1], note[2], note[3], note[4]};
	struct branch now = {f.branch};
	if (!branches_read(&turn->repo, BRANCHES(&now), e))
		return false;

	/* An operator who has since committed or switched has taken the checkout as it was. */
	bool moved = str_equal(now.commit, f.to);
	if (str_equal(now.worktree, f.worktree) && (moved || str_equal(now.commit, f.from)) &&
	    (!choose_repo(&f, e) || !settle(&f, moved, e)))
		return err_wrap(e, "the files in %s are part-way through a landing", f.worktree);
	return ref_turn_drop_note(turn, CHECKOUT_NOTE, e);
}
