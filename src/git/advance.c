#include "git/advance.h"

#include <sys/stat.h>

#include "base/fs.h"
#include "base/path.h"
#include "git/objects.h"

/* Files in a worktree's git directory that mean its user is in the middle of something. */
static const struct {
	const char *file, *operation;
	bool names_branch; /* HEAD is detached meanwhile, and this file says from where */
} OPERATIONS[] = {
	{"MERGE_HEAD", "merge"},
	{"CHERRY_PICK_HEAD", "cherry-pick"},
	{"REVERT_HEAD", "revert"},
	{"rebase-apply/applying", "git am"},
	{"rebase-apply/head-name", "rebase", true},
	{"rebase-merge/head-name", "rebase", true},
};

static const char *operation_in(struct arena *a, const char *git_dir, const char *ref)
{
	const char *head = str_after(fs_peek(a, path_join(a, git_dir, "HEAD")), "ref: ");

	for (size_t i = 0; i < COUNT_OF(OPERATIONS); i++) {
		const char *content = fs_peek(a, path_join(a, git_dir, OPERATIONS[i].file));

		if (content && str_equal(OPERATIONS[i].names_branch ? content : head, ref))
			return OPERATIONS[i].operation;
	}
	return NULL;
}

static bool find_operation(const struct repo *repo, const struct branch *branch,
			   const char **obstacle, struct err *e)
{
	struct arena *a = repo->arena;
	const char *ref = branch_ref(a, branch->name);
	const char *linked = path_join(a, repo->git_dir, "worktrees");
	const char *operation = operation_in(a, repo->git_dir, ref);
	strv names;

	if (!fs_list(a, linked, "", &names, e))
		return false;
	vec_each (name, &names)
		operation = str_or(operation, operation_in(a, path_join(a, linked, *name), ref));
	if (operation)
		*obstacle = str_format(a, "a %s is in progress on %s; finish or abort it",
				       operation, branch->name);
	return true;
}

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
static bool add_untracked(const struct repo *repo, const char *worktree,
			  const file_change_list *changes, strv *in_the_way, struct err *e)
{
	struct arena *a = repo->arena;
	strv occupants = {0};

	vec_each (change, changes) {
		const char *occupant =
			change->old_mode ? NULL : occupant_of(a, worktree, change->path);
		const struct git_call call = {ARGV("ls-files", "-z", "--others", "--", occupant),
					      .cwd = worktree};
		strv untracked;

		if (!occupant ||
		    (occupants.len && str_equal(occupants.items[occupants.len - 1], occupant)))
			continue;
		strv_push(a, &occupants, occupant);
		if (!git_fields(repo, &call, &untracked, e))
			return false;
		strv_extend(a, in_the_way, untracked.items);
	}
	return true;
}

/* Also refreshes the index, which read-tree needs. Staged changes are for read-tree to judge. */
static bool add_modified(const struct repo *repo, const char *worktree,
			 const file_change_list *changes, strv *in_the_way, struct err *e)
{
	const struct git_call call = {ARGV("status", "--porcelain", "-z", "--no-renames", "-uno",
					   "--ignore-submodules=all"),
				      .cwd = worktree, .env = ARGV("GIT_OPTIONAL_LOCKS", "1")};
	strv paths = changed_paths(repo->arena, changes);
	strv entries;

	if (!git_fields(repo, &call, &entries, e))
		return false;
	strv_sort(&paths);
	vec_each (entry, &entries) /* "XY path", where Y compares the file with the index */
		if (strlen(*entry) > 3 && (*entry)[1] != ' ' && strv_has_sorted(&paths, *entry + 3))
			strv_push(repo->arena, in_the_way, *entry + 3);
	return true;
}

static bool update_files(const struct repo *repo, const struct branch *branch, const char *commit,
			 const char **obstacle, struct err *e)
{
	const struct git_call read_tree = {ARGV("read-tree", "-m", "-u", branch->commit, commit),
					   .cwd = branch->worktree};
	struct arena *a = repo->arena;
	file_change_list changes;
	strv in_the_way = {0};
	struct err refusal;

	if (!git_diff(repo, branch->commit, commit, &changes, e) ||
	    !add_modified(repo, branch->worktree, &changes, &in_the_way, e) ||
	    !add_untracked(repo, branch->worktree, &changes, &in_the_way, e))
		return false;
	if (in_the_way.len)
		*obstacle = str_format(
			a, "uncommitted work in %s is in the way (%s); commit or move it",
			branch->worktree, strv_summary(a, &in_the_way));
	else if (!git_run(repo, &read_tree, NULL, &refusal))
		*obstacle =
			str_format(a, "uncommitted work or another git in %s is in the way (%s)",
				   branch->worktree, refusal.text);
	return true;
}

/* Tells a lost race, which is an answer, from a broken repository. `e` holds git's complaint. */
static bool explain_refusal(const struct repo *repo, const struct branch *branch,
			    struct advance *outcome)
{
	struct branch now = {branch->name};
	struct err unreadable;

	outcome->result = ADVANCE_STALE;
	return branches_read(repo, BRANCHES(&now), &unreadable) &&
	       !str_equal(now.commit, branch->commit);
}

bool branch_advance(const struct repo *repo, const struct branch *branch, const char *commit,
		    const char *reason, struct advance *outcome, struct err *e)
{
	struct arena *a = repo->arena;
	const char *ref = branch_ref(a, branch->name);
	const char *update = branch->commit
				     ? str_format(a, "update %s %s %s", ref, commit, branch->commit)
				     : str_format(a, "create %s %s", ref, commit);
	const struct git_call call = {
		ARGV("update-ref", "-m", reason, "--stdin"), .cwd = branch->worktree,
		.input = str_of(str_format(a, "start\n%s\nprepare\n", update))};
	struct proc_spec spec = git_spec(repo, &call);
	auto_proc struct proc git = {0};
	struct proc_result r;

	*outcome = (struct advance){ADVANCE_OBSTRUCTED};
	if (!find_operation(repo, branch, &outcome->obstacle, e))
		return false;
	if (outcome->obstacle)
		return true;

	/* Once prepared, git holds the ref's lock: nobody can commit while the files change. */
	spec.keep_stdin = true;
	if (!proc_start(&spec, &git, e) || !proc_collect(a, &git, &spec, "prepare: ok\n", &r, e))
		return false;
	if (!git_check(&call, &r, e))
		return explain_refusal(repo, branch, outcome);

	bool ok = !branch->worktree || update_files(repo, branch, commit, &outcome->obstacle, e);
	bool proceed = ok && !outcome->obstacle;
	git.input = str_of(proceed ? "commit\n" : "abort\n");
	git.keep_stdin = false;
	if (!proc_collect(a, &git, &spec, NULL, &r, e) || !ok || !git_check(&call, &r, e))
		return false;
	outcome->result = proceed ? ADVANCE_DONE : ADVANCE_OBSTRUCTED;
	return true;
}
