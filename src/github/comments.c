#include "github/comments.h"

struct posted {
	struct gh *gh;
	struct map markers;
	struct err *e;
	bool ok;
};

static void take_comment(void *context, const json_t *comment)
{
	struct posted *posted = context;
	strv markers = markers_in(posted->markers.arena, str_or(js_get(comment, "body"), ""));
	bool counts = false;

	if (markers.len && posted->ok)
		posted->ok = marker_author_counts(posted->gh, comment, &counts, posted->e);
	vec_each (marker, &markers)
		if (counts)
			map_put(&posted->markers, *marker, posted);
}

static bool is_posted(const struct posted *posted, const struct posting *p)
{
	vec_each (marker, &p->former_markers)
		if (map_get(&posted->markers, *marker))
			return true;
	return map_get(&posted->markers, p->draft.marker);
}

/* Gives each comment its task's issue. Returns the oldest of those that have comments, or NULL. */
static const struct issue *find_issues(const struct outlet *o, const struct issue_index *index,
				       posting_list *list)
{
	struct map by_task = {o->gh->ws->arena};
	const struct issue *oldest = NULL;

	vec_each (p, list) {
		if (p->kind == POSTING_TASK)
			map_put(&by_task, p->task->id, p->issue);
		if (p->kind != POSTING_COMMENT)
			continue;
		p->issue = map_get(&by_task, p->task->id);
		if (!p->issue)
			p->issue =
				issues_by_number(index, mapping_get(&p->task->doc, o->link.repo));
		if (p->issue && p->issue->comments &&
		    (!oldest ||
		     strcmp(str_or(p->issue->created, ""), str_or(oldest->created, "")) < 0))
			oldest = p->issue;
	}
	return oldest;
}

/* The whole repository's at once, since asking issue by issue would grow with the tasks. */
static bool read_posted(struct outlet *o, const struct issue *oldest, struct posted *posted)
{
	struct arena *a = o->gh->ws->arena;
	const char *since = gh_escape(a, str_or(oldest->created, "2000-01-01T00:00:00Z"));
	const char *path = link_path(a, &o->link,
				     "issues/comments?sort=created&direction=asc&since=%s", since);

	return (gh_each(o->gh, path, NULL, take_comment, posted, posted->e) && posted->ok) ||
	       err_wrap(posted->e, "the comments of %s", o->link.repo);
}

bool comments_post(struct outlet *o, const struct issue_index *index, posting_list *list,
		   struct err *e)
{
	struct arena *a = o->gh->ws->arena;
	struct posted posted = {o->gh, {a}, e, true};
	const struct issue *oldest = find_issues(o, index, list);

	if (oldest && !read_posted(o, oldest, &posted))
		return false;
	vec_each (p, list) {
		if (p->kind != POSTING_COMMENT || !p->issue || is_posted(&posted, p))
			continue;

		struct datum *fields = datum_object(a);
		const struct outward request = {
			"POST", link_path(a, &o->link, "issues/%d/comments", p->issue->number),
			.fields = fields, .marker = p->draft.marker, .internal = true};
		put_text(fields, "body", p->draft.body);
		if (!outlet_send(o, &request, NULL, e))
			return err_wrap(e, "%s", p->name);
		p->action = "created";
	}
	return true;
}
