#include "github/issues.h"

#include <ctype.h>
#include <sys/param.h>

#include "base/fs.h"
#include "base/text.h"
#include "github/linking.h"
#include "github/marker.h"
#include "store/lock.h"

static const char *text_of(struct arena *a, const json_t *item, const char *key)
{
	const json_t *text = json_object_get(item, key);

	return text_repair(
		a, (struct str){str_or(json_string_value(text), ""), json_string_length(text)});
}

static struct issue *issue_of(struct arena *a, const json_t *item)
{
	const json_t *labels = json_object_get(item, "labels");
	struct issue *issue = arena_new(a, struct issue);

	*issue = (struct issue){
		.number = (int)js_get_int(item, "number"),
		.title = text_of(a, item, "title"),
		.body = text_of(a, item, "body"),
		.author = text_of(a, json_object_get(item, "user"), "login"),
		.url = js_copy(a, item, "html_url"),
		.node_id = js_copy(a, item, "node_id"),
		.created = js_copy(a, item, "created_at"),
		.comments = (int)js_get_int(item, "comments"),
		.is_open = str_equal(js_get(item, "state"), "open"),
		.by_app = str_equal(js_get(json_object_get(item, "user"), "type"), "Bot"),
		.is_pull_request = json_object_get(item, "pull_request"),
	};
	for (size_t i = 0; i < json_array_size(labels); i++)
		strv_push(a, &issue->labels, text_of(a, json_array_get(labels, i), "name"));
	return issue;
}

/* Up to its ">", if it has one. */
static size_t marker_length(const char *text)
{
	return 1 + strcspn(text + 1, "<>\n");
}

strv markers_in(struct arena *a, const char *text)
{
	strv markers = {0};

	while ((text = strstr(text, MARKER_START))) {
		size_t len = marker_length(text);

		if (str_after(text + len, ">" PROJECT_MARKER))
			len += 1 + marker_length(text + len + 1);
		if (text[len] == '>')
			strv_push(a, &markers, str_dup(a, (struct str){text, len + 1}));
		text += len;
	}
	return markers;
}

static const char *number_key(struct arena *a, int number)
{
	return str_format(a, "%d", number);
}

struct reading {
	struct gh *gh;
	struct issue_index *index;
	struct err *e;
	bool ok;
};

static void take_issue(void *context, const json_t *item)
{
	struct reading *r = context;
	struct arena *a = r->gh->ws->arena;

	r->index->last_number = MAX(r->index->last_number, (int)js_get_int(item, "number"));
	if (!r->ok || json_object_get(item, "pull_request"))
		return;

	struct issue *issue = issue_of(a, item);
	const char *key = number_key(a, issue->number);
	strv markers = markers_in(a, issue->body);
	/* A list that shifts between two pages repeats an item. */
	if (map_get(&r->index->by_number, key))
		return;
	vec_push(a, &r->index->all, issue);
	map_put(&r->index->by_number, key, issue);
	if (markers.len)
		r->ok = marker_author_counts(r->gh, item, &issue->markers_count, r->e);
	vec_each (marker, &markers)
		if (issue->markers_count && !map_get(&r->index->by_marker, *marker))
			map_put(&r->index->by_marker, *marker, issue);
}

bool issues_read(struct gh *gh, const struct link *link, const char *filter,
		 struct issue_index *index, struct err *e)
{
	struct arena *a = gh->ws->arena;
	struct reading r = {gh, index, e, true};

	if (!link_turn_to(gh, link, e))
		return false;
	*index = (struct issue_index){.by_number = {a}, .by_marker = {a}};
	/* Oldest first, so that an issue filed meanwhile moves no other to a page already read. */
	return (gh_each(gh, link_path(a, link, "issues?%s&sort=created&direction=asc", filter),
			NULL, take_issue, &r, e) &&
		r.ok) ||
	       err_wrap(e, "the issues of %s", link->repo);
}

struct issue *issues_by_number(const struct issue_index *index, int number)
{
	return map_get(&index->by_number, number_key(index->by_number.arena, number));
}

struct issue *issues_by_marker(const struct issue_index *index, const char *marker)
{
	return map_get(&index->by_marker, marker);
}

bool issue_get(struct gh *gh, const struct link *link, int number, struct issue **issue,
	       struct err *e)
{
	struct arena *a = gh->ws->arena;
	const json_t *item;

	if (!link_turn_to(gh, link, e))
		return false;
	if (!gh_get(gh, link_path(a, link, "issues/%d", number), &item, e))
		return false;
	*issue = issue_of(a, item);

	const char *home = strstr(str_or(js_get(item, "repository_url"), ""), "/repos/");
	if (repo_name_equal(home ? home + strlen("/repos/") : NULL, link->repo))
		return !strstr((*issue)->body, MARKER_START) ||
		       marker_author_counts(gh, item, &(*issue)->markers_count, e);
	gh->failure = GH_MOVED;
	return err_set(e, ERR_REFUSED, "issue %d of %s has moved to %s", number, link->repo,
		       str_or((*issue)->url, "another repository"));
}

/* It is among the newest, if it was made. */
static bool find_lost(struct outlet *o, const char *marker, const json_t **found, struct err *e)
{
	const char *newest = link_path(o->gh->ws->arena, &o->link,
				       "issues?state=all&sort=created&direction=desc&per_page=100");
	const json_t *items;
	struct err ignored;

	if (gh_get(o->gh, newest, &items, &ignored) &&
	    marker_find(o->gh, items, marker, found, &ignored) && *found)
		return true;
	o->gh->failure = GH_REPLY_LOST;
	return err_failed(e);
}

bool issue_create(struct outlet *o, const struct issue_draft *draft, struct issue **issue,
		  struct err *e)
{
	struct arena *a = o->gh->ws->arena;
	struct datum *fields = datum_object(a);
	const struct outward request = {"POST", link_path(a, &o->link, "issues"), .fields = fields,
					.marker = draft->marker, .internal = draft->internal};
	const json_t *item;

	put_text(fields, "title", draft->title);
	put_text(fields, "body", str_or(draft->body, ""));
	if (draft->labels.len)
		put_list(fields, "labels", draft->labels.items);
	if (!outlet_send(o, &request, &item, e) &&
	    (o->gh->failure != GH_REPLY_LOST || !find_lost(o, draft->marker, &item, e)))
		return false;
	*issue = issue_of(a, item);
	if (!item) {
		(*issue)->is_open = true;
		(*issue)->labels = draft->labels;
	}
	return true;
}

bool issues_lock(struct workspace *ws, const struct link *link, int *lock, struct err *e)
{
	char *name = str_format(ws->arena, "github/%s", link->repo);

	*lock = -1;
	if (ws->dry_run || !ws->exists)
		return true;
	for (char *c = name; *c; c++)
		*c = (char)tolower((unsigned char)*c);
	if (lock_is_held(ws, name))
		report_step(ws->report, "waiting for another dacli to finish with %s", link->repo);
	return lock_wait(ws, name, lock, e);
}

bool issue_file_once(struct outlet *o, const struct issue_draft *draft, struct issue **issue,
		     bool *created, struct err *e)
{
	struct arena *a = o->gh->ws->arena;
	auto_close int lock = -1;
	struct issue_index index;
	const char *login;

	if (!issues_lock(o->gh->ws, &o->link, &lock, e) || !gh_login(o->gh, &login, e))
		return false;

	const char *filter =
		str_format(a, "state=all%s%s", *login ? "&creator=" : "", gh_escape(a, login));
	if (!issues_read(o->gh, &o->link, filter, &index, e))
		return false;
	*issue = issues_by_marker(&index, draft->marker);
	*created = !*issue;
	return *issue || issue_create(o, draft, issue, e);
}
