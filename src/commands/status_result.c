#include "commands/status_result.h"

#include "store/event_query.h"
#include "store/task_query.h"

static bool add_project_counts(const struct ctx *c, const struct project *project,
			       struct datum *row, struct err *e)
{
	int counts[TASK_STATUS_COUNT];

	if (!task_counts(c->ws, project->slug, counts, e))
		return false;
	put_text(row, "slug", project->slug);
	put_text(row, "title", project->title);
	for (int status = 0; status < TASK_STATUS_COUNT; status++)
		put_int(row, task_status_names[status], counts[status]);
	return true;
}

bool describe_status(struct ctx *c, struct err *e)
{
	project_list projects;
	struct map by_kind;
	int pending = 0;

	if (!project_load_all(c->ws, &projects, e) ||
	    !events_tally(c->ws, &(struct event_filter){.pending = true}, EVENTS_BY_KIND, &by_kind,
			  e))
		return false;
	for (size_t i = 0; i < by_kind.cap; i++)
		pending += by_kind.entries[i].key ? *(int *)by_kind.entries[i].value : 0;

	struct datum *rows = put_array(result_object(c), "projects");
	put_int(c->result, "pending_events", pending);
	if (map_get(&by_kind, PROPOSAL_EVENT))
		put_int(c->result, "proposals", *map_counter(&by_kind, PROPOSAL_EVENT));
	vec_each (project, &projects)
		if (!add_project_counts(c, project, push_object(rows), e))
			return false;
	return true;
}
