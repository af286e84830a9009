#include "plan/standup.h"

#include "store/event_query.h"

static struct standup_entry *entry_for(struct map *by_agent, standup *entries, const char *agent)
{
	struct standup_entry *entry = map_get(by_agent, agent);

	if (!entry) {
		entry = arena_new(by_agent->arena, struct standup_entry);
		entry->agent = agent;
		map_put(by_agent, agent, entry);
		vec_push(by_agent->arena, entries, entry);
	}
	return entry;
}

static int compare_agents(const void *x, const void *y)
{
	return strcmp((*(const struct standup_entry *const *)x)->agent,
		      (*(const struct standup_entry *const *)y)->agent);
}

bool standup_gather(const struct workspace *ws, standup *entries, struct err *e)
{
	struct map by_agent = {ws->arena};
	task_summary_list tasks;
	struct map events;

	*entries = (standup){0};
	if (!task_summaries(ws, NULL, TASK_ANY & ~TASK_IN(TASK_OPEN), &tasks, e) ||
	    !events_tally(ws, &(struct event_filter){0}, EVENTS_BY_AUTHOR, &events, e))
		return false;
	vec_each (t, &tasks) {
		if (!t->owner)
			continue;

		struct standup_entry *entry = entry_for(&by_agent, entries, t->owner);
		vec_push(ws->arena, &entry->owned[t->file.status], t);
	}
	for (size_t i = 0; i < events.cap; i++) {
		const struct map_entry *tally = &events.entries[i];

		if (tally->key && *tally->key)
			entry_for(&by_agent, entries, tally->key)->events = *(int *)tally->value;
	}
	vec_sort(entries, compare_agents);
	return true;
}
