#include "github/comments.h"

#include "github/marker.h"

struct posted {
	struct gh *gh;
	struct map markers; /* to the id of the oldest comment with each */
	const char *since;  /* all that is older has been read, or is on none of the issues */
	struct err *e;
	bool ok;
};

static void take_comment(void *context, const json_t *comment)
{
	struct posted *posted = context;
	struct arena *a = posted->markers.arena;
	strv markers = markers_in(a, str_or(js_get(comment, "body"), ""));
	bool counts = false;

	if (strcmp(str_or(js_get(comment, "created_at"), ""), posted->since) > 0)
		posted->since = js_copy(a, comment, "created_at");
	if (markers.len && posted->ok)
		posted->ok = marker_author_counts(posted->gh, comment, &counts, posted->e);
	vec_each (marker, &markers)
		if (counts && !map_get(&posted->markers, *marker)) {
			long long *id = arena_new(a, long long);

			*id = js_get_int(comment, "id");
			map_put(&posted->markers, *marker, id);
		}
}

static bool is_posted(const struct posted *posted, const struct posting *p)
{
	vec_each (marker, &p->former_markers)
		if (map_get(&posted->markers, *marker))
			return true;
	return map_get(&posted->markers, p->draft.marker);
}

/* Gives each comment its task's issue. Returns whether any of those has comments. */
static bool find_issues(const struct outlet *o, const struct issue_index *index, posting_list *list,
			struct posted *posted)
{
	struct map by_task = {o->gh->ws->arena};
	bool has_comments = false;

	vec_each (p, list) {
		if (p->kind == POSTING_TASK)
			map_put(&by_task, p->task->id, p->issue);
		if (p->kind != POSTING_COMMENT)
			continue;
		p->issue = map_get(&by_task, p->task->id);
		if (!p->issue)
			p->issue =
				issues_by_number(index, mapping_get(&p->task->doc, o->link.repo));
		if (!p->issue)
			continue;

		const char *created = str_or(p->issue->created, "2000-01-01T00:00:00Z");
		if (!posted->since || strcmp(created, posted->since) < 0)
			posted->since = created;
		has_comments |= p->issue->comments > 0;
	}
	return has_comments;
}

/* The whole repository's at once, since asking issue by issue would grow with the tasks. */
static bool read_posted(struct outlet *o, struct posted *posted)
{
	struct arena *a = o->gh->ws->arena;
	const char *path =
		link_path(a, &o->link, "issues/comments?sort=created&direction=asc&since=%s",
			  gh_escape(a, posted->since));

	return (gh_each(o->gh, path, NULL, take_comment, posted, posted->e) && posted->ok) ||
	       err_wrap(posted->e, "the comments of %s", o->link.repo);
}

struct sent {
	struct posting *posting;
	long long id;
};

typedef VEC(struct sent) sent_list;

static bool post(struct outlet *o, struct posting *p, sent_list *sent, struct err *e)
{
	struct arena *a = o->gh->ws->arena;
	struct datum *fields = datum_object(a);
	const struct outward request = {
		"POST", link_path(a, &o->link, "issues/%d/comments", p->issue->number),
		.fields = fields, .marker = p->draft.marker, .internal = true};
	const json_t *comment;

	put_text(fields, "body", p->draft.body);
	if (!outlet_send(o, &request, &comment, e))
		return err_wrap(e, "%s", p->name);
	p->action = "created";
	if (comment)
		vec_push(a, sent, {p, js_get_int(comment, "id")});
	return true;
}

/* No lock reaches another clone. Whichever push was the later takes its own comment back. */
static bool withdraw_twins(struct outlet *o, const sent_list *sent, struct posted *posted,
			   struct err *e)
{
	if (sent->len && !read_posted(o, posted))
		return false;
	vec_each (one, sent) {
		const long long *oldest = map_get(&posted->markers, one->posting->draft.marker);
		const char *path =
			link_path(o->gh->ws->arena, &o->link, "issues/comments/%lld", one->id);

		if (!oldest || *oldest >= one->id)
			continue;
		if (!outlet_send(o, &(struct outward){"DELETE", path}, NULL, e))
			return err_wrap(e, "%s is there twice", one->posting->name);
		one->posting->action = NULL;
	}
	return true;
}

bool comments_post(struct outlet *o, const struct issue_index *index, posting_list *list,
		   struct err *e)
{
	struct posted posted = {o->gh, {o->gh->ws->arena}, .e = e, .ok = true};
	sent_list sent = {0};

	if (find_issues(o, index, list, &posted) && !read_posted(o, &posted))
		return false;
	vec_each (p, list)
		if (p->kind == POSTING_COMMENT && p->issue && !is_posted(&posted, p) &&
		    !post(o, p, &sent, e))
			return false;
	return withdraw_twins(o, &sent, &posted, e);
}
