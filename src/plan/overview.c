#include "plan/overview.h"

#include "store/event_query.h"

/* Only an id is looked up: a shortcut or a queue could have the same name as a task. */
static const char *subject_of(struct task_finder *finder, const struct event *event)
{
	const struct task_file *file = NULL;
	struct err no_task;

	if (event->about && str_after(event->about, "t-") &&
	    task_finder_find(finder, event->about, NULL, &file, &no_task))
		return task_full_name(finder->ws->arena, file);
	return event->about;
}

bool overview_gather(const struct workspace *ws, int recent, struct overview *overview,
		     struct err *e)
{
	struct agenda agenda;
	event_list events;

	*overview = (struct overview){0};
	if (!agenda_build(ws, NULL, TASK_IN(TASK_OPEN), &agenda, e) ||
	    !events_find(ws, &(struct event_filter){.newest = recent}, &events, e))
		return false;
	agenda_report_faults(&agenda);
	for (const struct scheduled_task *next; (next = agenda_take(&agenda));)
		vec_push(ws->arena, &overview->ready, *next);
	for (size_t i = events.len; i-- > 0;)
		vec_push(ws->arena, &overview->recent,
			 {&events.items[i],
			  subject_of(&agenda.schedule.graph.finder, &events.items[i])});
	return true;
}
