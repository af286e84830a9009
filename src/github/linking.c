#include "github/linking.h"

#include "git/push.h"

/* From scheme://user@host:port/owner/name.git or user@host:owner/name.git. */
static const char *repo_in_url(struct arena *a, const char *url)
{
	const char *scheme_end = strstr(url, "://");
	const char *start = scheme_end ? scheme_end + strlen("://") : url;
	size_t len = strcspn(start, scheme_end ? "/" : ":/");
	const char *user_end = memrchr(start, '@', len);
	const char *host = user_end ? user_end + 1 : start;
	const char *own_host = getenv("GH_HOST");

	host = str_dup(a, (struct str){host, strcspn(host, ":/")});
	if (!strcasestr(host, "github") && !(own_host && str_is_nocase(str_of(host), own_host)))
		return NULL;

	strv parts = strv_split(a, start + len + (start[len] == ':'), '/');
	if (parts.len != 2 || (!scheme_end && start[len] != ':'))
		return NULL;

	const char *name = parts.items[1];
	return str_format(a, "%s/%.*s", parts.items[0],
			  (int)(strlen(name) - (str_ends(name, ".git") ? strlen(".git") : 0)),
			  name);
}

bool repo_of_origin(const struct workspace *ws, const char **repo, struct err *e)
{
	const struct git_call ask = {ARGV("config", "--get", "remote." PUSH_REMOTE ".url"),
				     .may_say_no = true};
	struct repo checkout;
	const char *url;

	if (!repo_open(ws->arena, ws->root, &checkout, e) || !git_line(&checkout, &ask, &url, e))
		return false;
	*repo = url ? repo_in_url(ws->arena, url) : NULL;
	return *repo || err_set(e, ERR_NOT_FOUND,
				"no remote named " PUSH_REMOTE " is on GitHub; add one, or give "
				"`dacli github link` a --repo");
}

const char *repo_obstacle(const struct outlet *o)
{
	const json_t *permissions = json_object_get(o->repository, "permissions");

	if (json_is_true(json_object_get(o->repository, "archived")))
		return "it is archived";
	if (json_is_false(json_object_get(o->repository, "has_issues")))
		return "its issues are turned off";
	if (json_is_false(json_object_get(permissions, "push")))
		return "this login may not write to it, so GitHub will drop labels";
	return NULL;
}

bool link_project(struct gh *gh, struct link wanted, struct outlet *o, struct err *e)
{
	struct workspace *ws = gh->ws;
	auto_txn struct txn txn = {0};
	struct link before = {0};
	struct project p;
	struct err unlinked;

	if (wanted.internal_allowed && !wanted.public_allowed)
		return err_set(e, ERR_USAGE, "--allow-internal needs --allow-public as well");
	if (!link_load(ws, wanted.project, &before, &unlinked))
		before.repo = NULL;
	wanted.repo = str_or(wanted.repo, before.repo);
	if ((!wanted.repo && !repo_of_origin(ws, &wanted.repo, e)) ||
	    !outlet_observe(gh, &wanted, false, o, e))
		return false;
	o->link.repo = js_copy(ws->arena, o->repository, "full_name");
	/* Consent is to what its giver could see, and must not wait for a later change. */
	if (outlet_is_private(o) && wanted.public_allowed) {
		report_warning(ws->report, "%s is private, so no consent is needed or recorded",
			       o->link.repo);
		o->link.public_allowed = o->link.internal_allowed = false;
	}
	if (!outlet_is_private(o) && !wanted.public_allowed)
		report_warning(
			ws->report,
			"the visibility of %s is %s, so nothing is sent there until you link "
			"it with --allow-public",
			o->link.repo, o->visibility);
	if (repo_obstacle(o))
		report_warning(ws->report, "%s: %s", o->link.repo, repo_obstacle(o));
	if (!txn_begin(ws, &txn, e) || !project_load(ws, wanted.project, &p, e))
		return false;
	link_store(&o->link, &p);
	project_save(&txn, &p);
	return txn_commit(&txn, e);
}
