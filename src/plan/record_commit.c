#include "plan/record_commit.h"

#include <sys/stat.h>

#include "base/fs.h"
#include "base/path.h"
#include "git/advance.h"
#include "git/files.h"
#include "plan/record_branch.h"
#include "store/agent_query.h"

/* A clone that was restored from the remote's branch goes on from there. */
static bool find_parent(const struct repo *repo, struct branch *branch, const char **parent,
			struct err *e)
{
	struct record_branch fetched;
	strv top;

	if (!branch_name_check(branch->name, e) || !branches_read(repo, BRANCHES(branch), e) ||
	    !record_branch_find(repo, branch->name, &fetched, e))
		return false;
	*parent = str_or(branch->commit, fetched.commit);
	if (!*parent)
		return true;
	if (!git_top_names(repo, *parent, &top, e))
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

static bool list_files(const struct workspace *ws, const struct loose_folder *folder,
		       tree_file_list *files, struct err *e)
{
	struct arena *a = ws->arena;
	bool has_config = false;
	strv skipped = {0};
	strv found;

	if (!folder_list(folder, workspace_local_folders, &found, e))
		return false;
	vec_each (path, &found) {
		struct stat st;

		if (!record_is_restorable(a, *path) ||
		    lstat(workspace_path(ws, "%s", *path), &st) < 0 || !S_ISREG(st.st_mode) ||
		    st.st_size > DOC_MAX_BYTES) {
			strv_push(a, &skipped, *path);
			continue;
		}
		vec_push(a, files, {*path, .is_executable = st.st_mode & S_IXUSR});
		has_config |= str_equal(*path, "config.yml");
	}
	if (skipped.len)
		report_warning(ws->report, "not recorded, as they could not be restored: %s",
			       strv_summary(a, &skipped));
	return has_config ||
	       err_set(e, ERR_REFUSED,
		       "no clone could restore a record without config.yml; take that out "
		       "of " WORKSPACE_DIR "/.gitignore");
}

static bool require_no_secret(const struct workspace *ws, struct secrets *secrets,
			      const tree_file_list *files, struct err *e)
{
	strv telling = {0};

	vec_each (file, files) {
		auto_arena struct arena scratch = {0};
		struct str content;
		struct str found;

		if (!fs_read(&scratch, path_join(&scratch, ws->dir, file->path), DOC_MAX_BYTES,
			     &content, e) ||
		    !agent_tokens_in(ws, content.ptr, secrets, e))
			return false;
		if (str_equal(path_base(file->path), ".env") ||
		    secrets_find(secrets, MATCH_WHOLE, content, &found))
			strv_push(ws->arena, &telling, file->path);
	}
	return !telling.len || err_set(e, ERR_REFUSED,
				       "the workspace was not recorded, as there is a secret in "
				       "%s; take it out, or "
				       "name the file in " WORKSPACE_DIR "/.gitignore",
				       strv_summary(ws->arena, &telling));
}

static bool write_tree(const struct workspace *ws, const struct repo *repo, struct secrets *secrets,
		       const char **tree, struct err *e)
{
	const struct loose_folder folder = {repo, ws->dir,
					    workspace_path(ws, "build/record-index")};
	tree_file_list files = {0};

	return fs_mkdirs(workspace_path(ws, "build"), e) && list_files(ws, &folder, &files, e) &&
	       require_no_secret(ws, secrets, &files, e) &&
	       folder_store(&folder, &files, WORKSPACE_DIR, tree, e);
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
