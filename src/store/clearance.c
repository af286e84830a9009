#include "store/clearance.h"

#include "base/text.h"
#include "store/event_query.h"

#define CLEARED "cleared: "

void clearance_append(struct txn *txn, struct object object, const strv *marks, const char *reason,
		      struct event *event)
{
	struct arena *a = txn->ws->arena;
	const char *version = object_version(object);
	struct buf body = {a};

	buf_printf(&body, "%s\n\n", text_inert(a, str_of(reason), TEXT_ONE_LINE));
	vec_each (mark, marks)
		buf_printf(&body, CLEARED "%s %s\n", version, *mark);
	event->kind = CLEARANCE_EVENT;
	event->about = object_name(object);
	event->body = buf_text(&body);
	event_append(txn, event);
}

/* Each is "<version> <mark>". */
static strv cleared_lines(struct arena *a, const struct event *review)
{
	strv lines = strv_split(a, review->body, '\n');
	strv cleared = {0};

	for (size_t i = 1; i < lines.len; i++)
		if (str_after(lines.items[i], CLEARED))
			strv_push(a, &cleared, str_after(lines.items[i], CLEARED));
	return cleared;
}

strv clearance_marks(struct arena *a, const struct event *review)
{
	strv marks = cleared_lines(a, review);

	vec_each (mark, &marks)
		*mark = str_or(str_after(*mark + strcspn(*mark, " "), " "), *mark);
	return marks;
}

struct map *clearances_load(const struct workspace *ws)
{
	struct map *cleared = arena_new(ws->arena, struct map);
	struct err unreadable;
	struct map dismissed;
	event_list reviews;

	cleared->arena = ws->arena;
	if (!events_find(ws, &(struct event_filter){.kind = CLEARANCE_EVENT}, &reviews,
			 &unreadable) ||
	    !reviews.len ||
	    !events_tally(ws, &(struct event_filter){.kind = "dismissal"}, EVENTS_BY_SUBJECT,
			  &dismissed, &unreadable))
		return cleared;
	vec_each (review, &reviews) {
		strv lines = cleared_lines(ws->arena, review);

		for (size_t i = 0; i < lines.len && !map_get(&dismissed, review->id); i++)
			map_put(cleared, lines.items[i], review);
	}
	return cleared;
}

bool clearances_cover(const struct map *clearances, const char *version, const char *mark)
{
	auto_arena struct arena scratch = {0};

	return map_get(clearances, str_format(&scratch, "%s %s", version, mark)) ||
	       map_get(clearances,
		       str_format(&scratch, "%.*s %s", (int)strcspn(mark, " "), mark, mark));
}
