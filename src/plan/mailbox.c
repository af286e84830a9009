#include "plan/mailbox.h"

#include "base/clock.h"
#include "store/project.h"

bool event_pick(const struct workspace *ws, const struct event_filter *filter, const char *noun,
		const char *listing, struct event *event, struct err *e)
{
	event_list matches;
	strv ids = {0};

	if (!events_find(ws, filter, &matches, e))
		return false;
	vec_each (match, &matches) {
		if (matches.len == 1 || str_equal(match->id, filter->id_prefix)) {
			*event = *match;
			return true;
		}
		strv_push(ws->arena, &ids, match->id);
	}
	if (!ids.len)
		return err_set(e, ERR_NOT_FOUND, "there is no %s '%s'; see `dacli %s`", noun,
			       filter->id_prefix, listing);
	return err_set(e, ERR_FAILED, "'%s' starts several ids; give one of %s", filter->id_prefix,
		       strv_summary(ws->arena, &ids));
}

bool events_locate(struct task_finder *finder, const event_list *events,
		   struct task_lookup **subjects, struct err *e)
{
	*subjects = arena_alloc(finder->ws->arena, events->len, sizeof(**subjects));
	for (size_t i = 0; i < events->len; i++)
		(*subjects)[i].ref = str_or(events->items[i].about, "/");
	return task_finder_find_all(finder, *subjects, events->len, e);
}

const char *event_project(const struct workspace *ws, const struct event *event,
			  const struct task_file *file)
{
	const char *slug = file ? file->project : doc_get(&event->doc, "project");

	if (slug || !event->about)
		return slug;
	if (project_exists(ws, event->about))
		return event->about;
	slug = str_after(event->about, "p-");
	return slug && project_exists(ws, slug) ? slug : NULL;
}

bool events_map_replies(const struct workspace *ws, const char *kind, struct map *replies,
			struct err *e)
{
	event_list events;

	if (!events_find(ws, &(struct event_filter){.kind = kind}, &events, e))
		return false;
	vec_each (event, &events)
		if (event->about)
			map_put(replies, event->about, event);
	return true;
}

bool events_catch_up(const struct workspace *ws, const struct catchup *wanted, event_list *events,
		     struct err *e)
{
	static const char *const KINDS[] = {"finding", "claim", "block"};
	struct event_filter filter = {.task = wanted->task};
	struct task_finder finder = task_finder_for(ws);
	struct map dismissed = {ws->arena};

	*events = (event_list){0};
	if (!events_map_replies(ws, "dismissal", &dismissed, e))
		return false;
	if (wanted->since_s)
		filter.since = clock_stamp_at(ws->arena, clock_wall_ms() / 1000 - wanted->since_s);
	for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++) {
		struct task_lookup *subjects;
		event_list found;

		filter.kind = KINDS[kind];
		if (!events_find(ws, &filter, &found, e) ||
		    !events_locate(&finder, &found, &subjects, e))
			return false;
		for (size_t i = 0; i < found.len; i++) {
			const struct event *event = &found.items[i];
			const char *project = event_project(ws, event, subjects[i].file);

			if (!map_get(&dismissed, event->id) &&
			    !str_equal(event->author, wanted->except_author) &&
			    (!wanted->project || str_equal(project, wanted->project)))
				vec_push(ws->arena, events, *event);
		}
	}
	events_sort(events);
	return true;
}
