#include "plan/record_commit.h"

#include <sys/stat.h>

#include "base/fs.h"
#include "base/path.h"
#include "git/advance.h"
#include "plan/record_branch.h"
#include "store/agent_query.h"

/* A clone that was restored from the remote's branch goes on from there. */
static bool find_parent(const struct repo *repo, struct branch *branch, const char **parent,
			struct err *e)
{
	struct record_branch fetched;
	strv top;

	if (!branch_name_is_valid(branch->name))
		return err_set(e, ERR_USAGE, "'%s' cannot be the name of a branch", branch->name);
	if (!branches_read(repo, BRANCHES(branch), e) ||
	    !record_branch_find(repo, branch->name, &fetched, e))
		return false;
	*parent = str_or(branch->commit, fetched.commit);
	if (!*parent)
		return true;
	if (!git_fields(repo, &(struct git_call){ARGV("ls-tree", "-z", "--name-only", *parent)},
			&top, e))
		return false;
	if (top.len != 1 || !str_equal(top.items[0], WORKSPACE_DIR))
		return err_set(e, ERR_REFUSED,
			       "%s holds more than a workspace; give another --record-branch",
			       branch->name);
	return !branch->worktree ||
	       err_set(e, ERR_REFUSED, "%s is checked out in %s; switch away from it first",
		       branch->name, branch->worktree);
}

bool record_commit_vet(const struct repo *repo, const char *name, struct err *e)
{
	const char *parent;

	return find_parent(repo, &(struct branch){name}, &parent, e);
}

/* `call` has the workspace for its work tree, where only its own .gitignore files count. */
static bool list_files(const struct workspace *ws, const struct repo *repo, struct git_call call,
		       strv *paths, strv *modes, struct err *e)
{
	struct arena *a = ws->arena;
	strv skipped = {0};
	strv args = {0};
	strv found;

	strv_extend(a, &args,
		    ARGV("ls-files", "-z", "--others", "--exclude-per-directory=.gitignore"));
	for (const char *const *folder = record_local_folders; *folder; folder++)
		strv_push(a, &args, str_format(a, "--exclude=/%s", *folder));
	call.args = args.items;
	if (!git_fields(repo, &call, &found, e))
		return false;
	vec_each (path, &found) {
		struct stat st;

		if (!record_is_restorable(a, *path) ||
		    lstat(workspace_path(ws, "%s", *path), &st) < 0 || !S_ISREG(st.st_mode) ||
		    st.st_size > DOC_MAX_BYTES) {
			strv_push(a, &skipped, *path);
			continue;
		}
		strv_push(a, paths, *path);
		strv_push(a, modes, st.st_mode & S_IXUSR ? "100755" : "100644");
	}
	if (skipped.len)
		report_warning(ws->report, "not recorded, as they could not be restored: %s",
			       strv_summary(a, &skipped));
	return strv_has(paths, "config.yml") ||
	       err_set(e, ERR_REFUSED,
		       "no clone could restore a record without config.yml; take that out "
		       "of " WORKSPACE_DIR "/.gitignore");
}

static bool require_no_secret(const struct workspace *ws, struct secrets *secrets,
			      const strv *paths, struct err *e)
{
	strv telling = {0};

	vec_each (path, paths) {
		auto_arena struct arena scratch = {0};
		struct str content;
		struct str found;

		if (!fs_read(&scratch, path_join(&scratch, ws->dir, *path), DOC_MAX_BYTES, &content,
			     e) ||
		    !agent_tokens_in(ws, content.ptr, secrets, e))
			return false;
		if (str_equal(path_base(*path), ".env") ||
		    secrets_find(secrets, MATCH_WHOLE, content, &found))
			strv_push(ws->arena, &telling, *path);
	}
	return !telling.len || err_set(e, ERR_REFUSED,
				       "the workspace was not recorded, as there is a secret in "
				       "%s; take it out, or "
				       "name the file in " WORKSPACE_DIR "/.gitignore",
				       strv_summary(ws->arena, &telling));
}

/* Byte for byte: no filter or line-ending rule of the project applies. */
static bool write_tree(const struct workspace *ws, const struct repo *repo, struct secrets *secrets,
		       const char **tree, struct err *e)
{
	struct arena *a = ws->arena;
	const char *index = workspace_path(ws, "build/record-index");
	struct git_call call = {.cwd = ws->dir,
				.env = ARGV("GIT_DIR", repo->git_dir, "GIT_WORK_TREE", ws->dir,
					    "GIT_INDEX_FILE", index)};
	struct buf input = {a};
	strv paths = {0};
	strv modes = {0};
	const char *ids;

	if (!fs_mkdirs(workspace_path(ws, "build"), e) || !fs_remove_tree(index, e) ||
	    !fs_remove_tree(str_format(a, "%s.lock", index), e) ||
	    !list_files(ws, repo, call, &paths, &modes, e) ||
	    !require_no_secret(ws, secrets, &paths, e))
		return false;
	vec_each (path, &paths)
		buf_printf(&input, "./%s\n", *path);
	call.args = ARGV("hash-object", "-w", "--no-filters", "--stdin-paths");
	call.input = buf_str(&input);
	if (!git_line(repo, &call, &ids, e))
		return false;

	strv blobs = strv_split(a, ids, '\n');
	struct buf entries = {a};
	for (size_t i = 0; i < blobs.len && i < paths.len; i++) {
		buf_printf(&entries, "%s %s\t" WORKSPACE_DIR "/%s", modes.items[i], blobs.items[i],
			   paths.items[i]);
		buf_putc(&entries, '\0');
	}
	call.args = ARGV("update-index", "-z", "--index-info");
	call.input = buf_str(&entries);
	return git_run(repo, &call, NULL, e) &&
	       git_line(repo, &(struct git_call){ARGV("write-tree"), call.cwd, call.env}, tree,
			e) &&
	       fs_remove_tree(index, e);
}

bool record_commit(struct workspace *ws, const struct repo *repo, const char *name,
		   struct secrets *secrets, struct person author, const char **commit,
		   struct err *e)
{
	struct commit_draft draft = {
		.message = "Record the workspace\n", .author = author, .by_operator = true};
	struct branch branch = {name};
	auto_txn struct txn txn = {0};
	struct advance outcome;
	const char *before = NULL;

	/* Under the workspace's lock, so that no transaction is recorded half done. */
	if (!txn_begin(ws, &txn, e) || !find_parent(repo, &branch, &draft.parents[0], e) ||
	    !write_tree(ws, repo, secrets, &draft.tree, e) ||
	    (draft.parents[0] && !git_tree_of(repo, draft.parents[0], &before, e)))
		return false;
	*commit = draft.parents[0];
	if (!str_equal(before, draft.tree) && !git_commit(repo, &draft, commit, e))
		return false;
	if (str_equal(*commit, branch.commit)) {
		*commit = NULL;
		return true;
	}
	if (!branch_advance(repo, &branch, *commit, "dacli: record", &outcome, e))
		return false;
	if (outcome.result != ADVANCE_DONE)
		return err_set(e, ERR_FAILED, "%s has just moved; run this again", name);
	vec_push(ws->arena, &txn.entry.git, {GIT_BRANCH, name, branch.commit, *commit});
	return txn_commit(&txn, e);
}
