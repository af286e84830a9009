#include "github/linking.h"

#include <ctype.h>

#include "git/config.h"
#include "git/push.h"
#include "store/consent.h"
#include "store/note_query.h"
#include "store/task_query.h"

/* From scheme://user@host:port/owner/name.git or user@host:owner/name.git. */
static bool parse_url(struct arena *a, const char *url, struct link *link)
{
	const char *scheme_end = strstr(url, "://");
	const char *start = scheme_end ? scheme_end + strlen("://") : url;
	size_t len = strcspn(start, scheme_end ? "/" : ":/");
	const char *user_end = memrchr(start, '@', len);
	const char *authority = user_end ? user_end + 1 : start;
	strv parts = strv_split(a, start + len + (start[len] == ':'), '/');
	struct err malformed;

	if (parts.len != 2 || (!scheme_end && start[len] != ':'))
		return false;

	const char *name = parts.items[1];
	char *host = str_dup(a, (struct str){authority, strcspn(authority, ":/")});
	for (char *c = host; *c; c++)
		*c = (char)tolower((unsigned char)*c);
	link->host = host;
	link->repo = str_format(a, "%s/%.*s", parts.items[0],
				(int)(strlen(name) - (str_ends(name, ".git") ? strlen(".git") : 0)),
				name);
	return host_name_check(host, &malformed);
}

bool link_of_origin(struct workspace *ws, struct link *link, struct err *e)
{
	struct repo checkout;
	const char *url;

	*link = (struct link){0};
	if (!repo_open(ws->arena, ws->root, &checkout, e) ||
	    !git_setting(&checkout, "remote." PUSH_REMOTE ".url", &url, e))
		return false;
	if (!url || !parse_url(ws->arena, url, link) ||
	    !(strstr(link->host, "github") || gh_knows_host(ws, link->host)))
		return err_set(e, ERR_NOT_FOUND,
			       "no remote named " PUSH_REMOTE " is on GitHub; add one, or give "
			       "`dacli github link` a --repo");
	/* An alias for ssh names no host. */
	if (str_ends(link->host, "." PUBLIC_HOST) || str_after(link->host, PUBLIC_HOST "-"))
		link->host = PUBLIC_HOST;
	else if (!strchr(link->host, '.') && !gh_knows_host(ws, link->host))
		link->host = NULL;
	return true;
}

static const char *host_of(const struct link *link)
{
	return str_or(link->host, str_or(getenv("GH_HOST"), PUBLIC_HOST));
}

static bool is_origins(struct workspace *ws, const struct link *link)
{
	struct link origin;
	struct err none;

	return link_of_origin(ws, &origin, &none) && repo_name_equal(origin.repo, link->repo) &&
	       str_is_nocase(str_of(host_of(&origin)), host_of(link));
}

bool link_turn_to(struct gh *gh, const struct link *link, struct err *e)
{
	struct workspace *ws = gh->ws;
	bool foreign;

	gh_turn_to(gh, link->host);
	if (!link->project || str_equal(gh->permitted_repo, link->repo))
		return true;
	gh->failure = GH_WITHHELD;
	if (!consent_is_lacking_for(ws, NULL, &foreign, e) ||
	    (foreign && !is_origins(ws, link) &&
	     !consent_require(ws,
			      str_format(ws->arena,
					 "project %s would use your GitHub login on %s, which is "
					 "not " PUSH_REMOTE,
					 link->project, link->repo),
			      e)))
		return false;
	gh->failure = GH_OK;
	gh->permitted_repo = link->repo;
	return true;
}

bool links_in_use(struct workspace *ws, link_vec *links, struct err *e)
{
	project_list projects;
	struct link link;

	*links = (link_vec){0};
	if (!project_load_all(ws, &projects, e))
		return false;
	vec_each (p, &projects) {
		if (!project_is_linked(p))
			continue;
		if (!link_of(p, &link, e))
			return false;
		vec_push(ws->arena, links, link);
	}
	if (links->len)
		return true;
	if (!link_of_origin(ws, &link, e))
		return false;
	vec_push(ws->arena, links, link);
	return true;
}

/* The same name on another host can be anyone's, so GH_HOST never moves a link. */
static bool locate(struct workspace *ws, const struct link *before, struct link *wanted,
		   struct err *e)
{
	const char *slash = wanted->repo ? strchr(wanted->repo, '/') : NULL;
	struct link found = *before;

	if (slash && strchr(slash + 1, '/')) {
		wanted->host = str_dup(ws->arena,
				       (struct str){wanted->repo, (size_t)(slash - wanted->repo)});
		wanted->repo = slash + 1;
		return host_name_check(wanted->host, e);
	}
	if (!wanted->repo && !found.repo && !link_of_origin(ws, &found, e))
		return false;
	wanted->repo = str_or(wanted->repo, found.repo);
	wanted->host = found.host;
	return true;
}

/* NULL for one with a port, which gh takes only from GH_HOST. */
static const char *host_that_answered(const struct outlet *o)
{
	const char *chosen = str_or(o->link.host, getenv("GH_HOST"));
	struct link seen;

	if (chosen && *chosen)
		return strchr(chosen, ':') ? NULL : chosen;
	return parse_url(o->gh->ws->arena, str_or(js_get(o->repository, "html_url"), ""), &seen)
		       ? seen.host
		       : NULL;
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
	struct project p;
	struct err unlinked;
	bool renamed;

	if (wanted.internal_allowed && !wanted.public_allowed)
		return err_set(e, ERR_USAGE, "--allow-internal needs --allow-public as well");
	if (!link_load(ws, wanted.project, &before, &unlinked))
		before = (struct link){0};
	if (!locate(ws, &before, &wanted, e) || !outlet_observe(gh, &wanted, false, o, e))
		return false;
	o->link.host = host_that_answered(o);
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
