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

/* Gives each comment its task's issue. Returns whether any of those has comments. */
static bool find_issues(const struct outlet *o, const struct issue_index *index, posting_list *list)
{
	struct map by_task = {o->gh->ws->arena};
	bool any = false;

	vec_each (p, list) {
		if (p->kind == POSTING_TASK)
			map_put(&by_task, p->task->id, p->issue);
		if (p->kind != POSTING_COMMENT)
			continue;
		p->issue = map_get(&by_task, p->task->id);
		if (!p->issue)
			p->issue =
				issues_by_number(index, mapping_get(&p->task->doc, o->link.repo));
		any |= p->issue && p->issue->comments;
	}
	return any;
}

bool comments_post(struct outlet *o, const struct issue_index *index, posting_list *list,
		   struct err *e)
{
	struct arena *a = o->gh->ws->arena;
	struct posted posted = {o->gh, {a}, e, true};

	/* The whole repository's at once, since asking issue by issue would grow with the tasks. */
	if (find_issues(o, index, list) &&
	    !(gh_each(o->gh, link_path(a, &o->link, "issues/comments?sort=created&direction=asc"),
		      NULL, take_comment, &posted, e) &&
	      posted.ok))
		return err_wrap(e, "the comments of %s", o->link.repo);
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
