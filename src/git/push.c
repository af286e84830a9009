#include "git/push.h"

#include "git/branch.h"
#include "git/config.h"
#include "git/intent.h"

bool push_require_remote(const struct repo *repo, struct err *e)
{
	const char *url;

	return git_setting(repo, "remote." PUSH_REMOTE ".url", &url, e) &&
	       (url || err_set(e, ERR_NOT_FOUND,
			       "there is no remote named " PUSH_REMOTE
			       "; add one with `git remote add " PUSH_REMOTE " <url>`"));
}

/* With both sides spelt out, no configured refspec can force it or send it elsewhere. */
static void add_refspec(struct arena *a, strv *args, const char *source, const char *name)
{
	strv_push(a, args, str_format(a, "%s:%s", source, branch_ref(a, name)));
}

static strv push_args(struct arena *a, const char *condition)
{
	strv args = {0};

	strv_extend(a, &args,
		    ARGV("push", "--no-verify", "--no-follow-tags", "--recurse-submodules=no",
			 condition, "--", PUSH_REMOTE));
	return args;
}

static bool explain_failure(const char *complaint, const char *names, struct err *e)
{
	if (complaint &&
	    (strstr(complaint, "(fetch first)") || strstr(complaint, "(non-fast-forward)")))
		err_set(e, ERR_REFUSED,
			PUSH_REMOTE " has commits that %s lacks here, so nothing was pushed; fetch "
				    "and merge them, then run this again",
			names);
	return false;
}

bool push_branches(const struct repo *repo, const strv *names, struct err *e)
{
	struct arena *a = repo->arena;
	strv args = push_args(a, names->len > 1 ? "--atomic" : "--no-atomic");
	struct proc_result r = {0};

	vec_each (name, names)
		add_refspec(a, &args, branch_ref(a, *name), *name);
	return git_run(repo, &(struct git_call){args.items}, &r, e) ||
	       explain_failure(r.err.ptr, str_join(a, names->items, " or "), e);
}

const char *tracking_ref(struct arena *a, const char *name)
{
	return str_format(a, "refs/remotes/" PUSH_REMOTE "/%s", name);
}

/* Git goes on to change the remote-tracking branch. A NULL commit deletes. */
static bool push_one(const struct repo *repo, const char *name, const char *commit,
		     const char *condition, struct err *e)
{
	struct arena *a = repo->arena;
	strv args = push_args(a, condition);

	add_refspec(a, &args, str_or(commit, ""), name);
	return git_change_ref(repo, &(struct intent){tracking_ref(a, name), commit},
			      &(struct git_call){args.items}, e) ||
	       explain_failure(e->text, name, e);
}

bool push_commit(const struct repo *repo, const char *name, const char *commit, struct err *e)
{
	return push_one(repo, name, commit, "--no-atomic", e);
}

bool push_removal(const struct repo *repo, const char *name, const char *commit, struct err *e)
{
	struct arena *a = repo->arena;

	return push_one(repo, name, NULL,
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
