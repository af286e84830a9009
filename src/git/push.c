#include "git/push.h"

#include "base/fs.h"
#include "base/path.h"
#include "git/branch.h"
#include "git/config.h"
#include "git/objects.h"
#include "git/refs.h"

#define FETCH_KEY "remote." PUSH_REMOTE ".fetch"

bool push_require_remote(const struct repo *repo, struct err *e)
{
	const char *url;

	return git_setting(repo, "remote." PUSH_REMOTE ".url", &url, e) &&
	       (url || err_set(e, ERR_NOT_FOUND,
			       "there is no remote named " PUSH_REMOTE
			       "; add one with `git remote add " PUSH_REMOTE " <url>`"));
}

const char *tracking_ref(struct arena *a, const char *name)
{
	return str_format(a, "refs/remotes/" PUSH_REMOTE "/%s", name);
}

/* A branch with no commit is to be deleted. */
typedef VEC(struct branch) branch_list;

/* With both sides spelt out, no configured refspec can force it or send it elsewhere. */
static strv push_args(struct arena *a, const branch_list *branches, const char *condition)
{
	strv args = {0};

	strv_extend(a, &args, ARGV("-c", "remote." PUSH_REMOTE ".mirror=false"));
	/* Keeps git off the remote-tracking branch. It heeds the second only after the first. */
	vec_each (branch, branches)
		strv_extend(a, &args,
			    ARGV("-c", str_format(a, FETCH_KEY "=%s", branch_ref(a, branch->name)),
				 "-c",
				 str_format(a, FETCH_KEY "=^%s", branch_ref(a, branch->name))));
	strv_extend(a, &args,
		    ARGV("push", "--no-verify", "--no-follow-tags", "--recurse-submodules=no",
			 condition, "--", PUSH_REMOTE));
	vec_each (branch, branches)
		strv_push(a, &args,
			  str_format(a, "%s:%s", str_or(branch->commit, ""),
				     branch_ref(a, branch->name)));
	return args;
}

/* In a turn of its own (git/intent.h), which must not last for as long as the network takes. */
static bool note_pushed(const struct repo *repo, const struct branch *branch, struct err *e)
{
	struct ref tracking = {tracking_ref(repo->arena, branch->name)};

	if (branch->commit)
		return ref_set(repo, tracking.name, branch->commit, e);
	return ref_read(repo, tracking.name, &tracking.commit, e) &&
	       (!tracking.commit || refs_delete(repo, &tracking, 1, e));
}

static bool uses_lfs(const struct repo *repo, bool *uses, struct err *e)
{
	bool has_store = fs_is_dir(path_join(repo->arena, repo->git_dir, "lfs/objects"));
	bool has_filter = false;
	git_setting_list settings;

	if (!git_settings(repo, &settings, e))
		return false;
	vec_each (setting, &settings) {
		has_store |= str_equal(setting->key, "lfs.storage");
		has_filter |= str_after(setting->key, "filter.lfs.") != NULL;
	}
	*uses = has_store && has_filter;
	return true;
}

/* LFS leaves this to its pre-push hook, without which the remote would get only the pointers. */
static bool upload_large_files(const struct repo *repo, const branch_list *branches, struct err *e)
{
	struct arena *a = repo->arena;
	struct buf updates = {a};
	bool needed = false;

	vec_each (branch, branches)
		if (branch->commit)
			buf_printf(&updates, "%s %s %s %0*d\n", branch->commit, branch->commit,
				   branch_ref(a, branch->name), (int)strlen(branch->commit), 0);

	const struct git_call upload = {ARGV("lfs", "pre-push", PUSH_REMOTE),
					.input = buf_str(&updates)};
	return (!updates.len || uses_lfs(repo, &needed, e)) &&
	       (!needed || git_run(repo, &upload, NULL, e));
}

static bool push(const struct repo *repo, const branch_list *branches, const char *condition,
		 struct err *e)
{
	struct arena *a = repo->arena;
	struct proc_result r = {0};
	strv names = {0};

	vec_each (branch, branches)
		strv_push(a, &names, branch->name);
	if (!upload_large_files(repo, branches, e))
		return false;
	if (!git_run(repo, &(struct git_call){push_args(a, branches, condition).items}, &r, e)) {
		if (r.err.ptr &&
		    (strstr(r.err.ptr, "(fetch first)") || strstr(r.err.ptr, "(non-fast-forward)")))
			err_set(e, ERR_REFUSED,
				PUSH_REMOTE
				" has commits that %s lacks here, so nothing was pushed; fetch "
				"and merge them, then run this again",
				str_join(a, names.items, " or "));
		return false;
	}
	vec_each (branch, branches)
		if (!note_pushed(repo, branch, e))
			return false;
	return true;
}

bool push_branches(const struct repo *repo, const strv *names, struct err *e)
{
	branch_list branches = {0};

	vec_each (name, names) {
		struct branch branch = {*name};

		if (!git_commit_of(repo, branch_ref(repo->arena, *name), &branch.commit, e))
			return false;
		vec_push(repo->arena, &branches, branch);
	}
	return push(repo, &branches, names->len > 1 ? "--atomic" : "--no-atomic", e);
}

bool push_commit(const struct repo *repo, const char *name, const char *commit, struct err *e)
{
	return push(repo, &(branch_list){&(struct branch){name, commit}, 1}, "--no-atomic", e);
}

bool push_removal(const struct repo *repo, const char *name, const char *commit, struct err *e)
{
	struct arena *a = repo->arena;

	return push(repo, &(branch_list){&(struct branch){name}, 1},
		    str_format(a, "--force-with-lease=%s:%s", branch_ref(a, name), commit), e);
}

bool push_track(const struct repo *repo, const char *name, struct err *e)
{
	struct arena *a = repo->arena;
	const char *merge = str_format(a, "branch.%s.merge", name);
	const struct git_call set_remote = {
		ARGV("config", str_format(a, "branch.%s.remote", name), PUSH_REMOTE)};
	const struct git_call set_merge = {ARGV("config", merge, branch_ref(a, name))};
	const char *tracked;

	return git_setting(repo, merge, &tracked, e) &&
	       (tracked ||
		(git_run(repo, &set_remote, NULL, e) && git_run(repo, &set_merge, NULL, e)));
}
