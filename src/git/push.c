#include "git/push.h"

#include "git/branch.h"

static bool read_setting(const struct repo *repo, const char *key, const char **value,
			 struct err *e)
{
	return git_line(repo, &(struct git_call){ARGV("config", "--get", key), .may_say_no = true},
			value, e);
}

bool push_require_remote(const struct repo *repo, struct err *e)
{
	const char *url;

	return read_setting(repo, "remote." PUSH_REMOTE ".url", &url, e) &&
	       (url || err_set(e, ERR_NOT_FOUND,
			       "there is no remote named " PUSH_REMOTE
			       "; add one with `git remote add " PUSH_REMOTE " <url>`"));
}

/* `sources` has what to send for each of `names`. */
static bool push(const struct repo *repo, const strv *names, const char *const *sources,
		 const char *condition, struct err *e)
{
	struct arena *a = repo->arena;
	struct proc_result r = {0};
	strv args = {0};

	strv_extend(a, &args,
		    ARGV("push", "--no-verify", "--no-follow-tags", "--recurse-submodules=no",
			 condition, "--", PUSH_REMOTE));
	/* With both sides spelt out, no configured refspec can force it or send it elsewhere. */
	vec_each (name, names)
		strv_push(
			a, &args,
			str_format(a, "%s:%s", sources[name - names->items], branch_ref(a, *name)));
	if (git_run(repo, &(struct git_call){args.items}, &r, e))
		return true;
	if (r.err.ptr &&
	    (strstr(r.err.ptr, "(fetch first)") || strstr(r.err.ptr, "(non-fast-forward)")))
		err_set(e, ERR_REFUSED,
			PUSH_REMOTE " has commits that %s lacks here, so nothing was pushed; fetch "
				    "and merge them, then run this again",
			str_join(a, names->items, " or "));
	return false;
}

bool push_branches(const struct repo *repo, const strv *names, struct err *e)
{
	strv refs = {0};

	vec_each (name, names)
		strv_push(repo->arena, &refs, branch_ref(repo->arena, *name));
	return push(repo, names, refs.items, names->len > 1 ? "--atomic" : "--no-atomic", e);
}

bool push_commit(const struct repo *repo, const char *name, const char *commit, struct err *e)
{
	return push(repo, &(strv){&name, 1}, &commit, "--no-atomic", e);
}

bool push_removal(const struct repo *repo, const char *name, const char *commit, struct err *e)
{
	struct arena *a = repo->arena;

	return push(repo, &(strv){&name, 1}, ARGV(""),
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

	return read_setting(repo, merge, &tracked, e) &&
	       (tracked ||
		(git_run(repo, &set_remote, NULL, e) && git_run(repo, &set_merge, NULL, e)));
}
