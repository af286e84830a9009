#include "github/linking.h"

#include "git/push.h"
#include "store/note_query.h"
#include "store/task_query.h"

/* From scheme://user@host:port/owner/name.git or user@host:owner/name.git. */
static const char *repo_in_url(struct arena *a, const char *url, const char **host)
{
	const char *scheme_end = strstr(url, "://");
	const char *start = scheme_end ? scheme_end + strlen("://") : url;
	size_t len = strcspn(start, scheme_end ? "/" : ":/");
	const char *user_end = memrchr(start, '@', len);
	const char *authority = user_end ? user_end + 1 : start;
	const char *own_host = getenv("GH_HOST");

	*host = str_dup(a, (struct str){authority, strcspn(authority, ":/")});
	if (!strcasestr(*host, "github") && !(own_host && str_is_nocase(str_of(*host), own_host)))
		return NULL;

	strv parts = strv_split(a, start + len + (start[len] == ':'), '/');
	if (parts.len != 2 || (!scheme_end && start[len] != ':'))
		return NULL;

	const char *name = parts.items[1];
	return str_format(a, "%s/%.*s", parts.items[0],
			  (int)(strlen(name) - (str_ends(name, ".git") ? strlen(".git") : 0)),
			  name);
}

static bool read_origin(const struct workspace *ws, const char **repo, const char **host,
			struct err *e)
{
	const struct git_call ask = {ARGV("config", "--get", "remote." PUSH_REMOTE ".url"),
				     .may_say_no = true};
	struct repo checkout;
	const char *url;

	if (!repo_open(ws->arena, ws->root, &checkout, e) || !git_line(&checkout, &ask, &url, e))
		return false;
	*repo = url ? repo_in_url(ws->arena, url, host) : NULL;
	return *repo || err_set(e, ERR_NOT_FOUND,
				"no remote named " PUSH_REMOTE " is on GitHub; add one, or give "
				"`dacli github link` a --repo");
}

bool repo_of_origin(const struct workspace *ws, const char **repo, struct err *e)
{
	const char *host;

	return read_origin(ws, repo, &host, e);
}

/* gh asks its default host, where the same name can be anyone's. An ssh alias cannot be judged. */
static bool require_on_host(const struct outlet *o, const char *host, struct err *e)
{
	const char *url = str_or(js_get(o->repository, "html_url"), "");
	const char *its_host = "";

	repo_in_url(o->gh->ws->arena, url, &its_host);
	return !strchr(host, '.') || (*its_host && strcasestr(host, its_host)) ||
	       err_set(e, ERR_REFUSED,
		       "origin is on %s, but gh found %s; set GH_HOST=%s, or give --repo if that "
		       "is the one",
		       host, url, host);
}

const char *repo_obstacle(const struct outlet *o)
{
	if (json_is_true(json_object_get(o->repository, "archived")))
		return "it is archived";
	if (json_is_false(json_object_get(o->repository, "has_issues")))
		return "its issues are turned off";
	if (!outlet_may_push(o))
		return "this login may not write to it, so GitHub will drop labels";
	return NULL;
}

/* GitHub leads from a repository's former name to its present one. */
static bool was_renamed(struct gh *gh, const char *from, const char *to, bool *renamed,
			struct err *e)
{
	const json_t *former = NULL;

	if (from && !repo_name_equal(from, to) &&
	    !gh_get(gh, str_format(gh->ws->arena, "repos/%s", from), &former, e) &&
	    gh->failure != GH_NOT_FOUND && gh->failure != GH_FORBIDDEN && gh->failure != GH_GONE)
		return false;
	*renamed = repo_name_equal(js_get(former, "full_name"), to);
	return true;
}

static bool remap(struct doc *d, const char *from, const char *to)
{
	int issue = mapping_get(d, from);

	if (issue)
		mapping_set(d, to, issue);
	return issue;
}

/* Issues keep their numbers. Those that people filed have no marker to be found by again. */
static bool follow_rename(struct txn *txn, const char *from, const struct link *to, struct err *e)
{
	note_summary_list notes;
	task_list tasks = {0};

	if (!task_load_all(txn->ws, to->project, TASK_ANY, &tasks, e) ||
	    !notes_find(txn->ws, &(struct note_filter){to->project}, &notes, e))
		return false;
	vec_each (t, &tasks)
		if (remap(&t->doc, from, to->repo))
			task_save(txn, t);
	vec_each (note, &notes) {
		struct doc d;

		if (!note_load(txn->ws, note, &d, e))
			return false;
		if (remap(&d, from, to->repo))
			txn_put(txn, note_path(txn->ws->arena, note), d.text);
	}
	return true;
}

bool link_project(struct gh *gh, struct link wanted, struct outlet *o, struct err *e)
{
	struct workspace *ws = gh->ws;
	auto_txn struct txn txn = {0};
	struct link before = {0};
	const char *host = "";
	struct project p;
	struct err unlinked;
	bool renamed;

	if (wanted.internal_allowed && !wanted.public_allowed)
		return err_set(e, ERR_USAGE, "--allow-internal needs --allow-public as well");
	if (!link_load(ws, wanted.project, &before, &unlinked))
		before.repo = NULL;
	wanted.repo = str_or(wanted.repo, before.repo);
	if ((!wanted.repo && !read_origin(ws, &wanted.repo, &host, e)) ||
	    !outlet_observe(gh, &wanted, false, o, e) || !require_on_host(o, host, e))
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
	if (!was_renamed(gh, before.repo, o->link.repo, &renamed, e) || !txn_begin(ws, &txn, e) ||
	    !project_load(ws, wanted.project, &p, e) ||
	    (renamed && !follow_rename(&txn, before.repo, &o->link, e)))
		return false;
	link_store(&o->link, &p);
	project_save(&txn, &p);
	return txn_commit(&txn, e);
}
