#include "flow/backlog.h"

#include "base/fs.h"
#include "flow/stage.h"
#include "plan/projects.h"
#include "plan/ready.h"

/* An active task may be one to resume. */
#define STARTABLE (TASK_IN(TASK_OPEN) | TASK_IN(TASK_ACTIVE))

static bool is_included(const struct backlog *backlog, const struct project *project)
{
	if (backlog->project)
		return str_equal(backlog->project, project->slug);
	if (!backlog->lands || !str_equal(project_landing(project).mode, "pr"))
		return true;
	report_step(backlog->runner->ws->report,
		    "project %s lands by pull request, so it is left out", project->slug);
	return false;
}

bool backlog_open(struct backlog *backlog, struct err *e)
{
	const struct workspace *ws = backlog->runner->ws;
	const struct graph *graph;
	project_list projects;
	struct agenda agenda;
	strv included = {0};

	if (!project_load_all(ws, &projects, e) ||
	    !agenda_build(ws, backlog->project, STARTABLE, &agenda, e))
		return false;
	agenda_report_faults(&agenda);
	vec_each (project, &projects)
		if (is_included(backlog, project))
			strv_push(ws->arena, &included, project->slug);

	graph = &agenda.schedule.graph;
	backlog->members = (struct map){ws->arena};
	for (size_t i = 0; i < graph->count; i++) {
		struct task_file *file = arena_new(ws->arena, struct task_file);

		*file = graph->nodes[i].task->file;
		if (strv_has(&included, file->project))
			map_put(&backlog->members, task_full_name(ws->arena, file), file);
	}
	return true;
}

/* Reads the task as it is now. Returns its file if it is a member that the caller may work on. */
static const struct task_file *wanted(const struct backlog *backlog, const struct workspace *ws,
				      const struct scheduled_task *candidate, struct task *t)
{
	const struct task_file *file = &candidate->node->task->file;
	const struct task_file *member =
		map_get(&backlog->members, task_full_name(ws->arena, file));
	const struct actor *caller = backlog->runner->caller;
	struct err gone;

	if (!member || !task_load(ws, file, t, &gone))
		return NULL;

	bool owned = actor_may_change(caller, task_owner(t));
	if (t->file.status == TASK_OPEN)
		return owned || actor_is_root(caller) ? member : NULL;
	return t->file.status == TASK_ACTIVE && owned && stage_resumes_unasked(stage_of(t)) ? member
											    : NULL;
}

bool backlog_next(struct backlog *backlog, const struct task_file **next, int *lock, struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct workspace ws = *backlog->runner->ws;
	struct agenda agenda;
	struct task t;

	ws.arena = &scratch;
	*next = NULL;
	backlog->not_ready = 0;
	if (!agenda_build(&ws, backlog->project, STARTABLE, &agenda, e))
		return false;
	for (const struct scheduled_task *ready; (ready = agenda_take(&agenda));) {
		if (!wanted(backlog, &ws, ready, &t))
			continue;
		if (!ws.dry_run && !task_lock(&ws, &t, lock, e)) {
			if (e->kind == ERR_REFUSED)
				continue; /* another dacli was quicker */
			return false;
		}
		/* Looked at again under the lock: another dacli may have just put it down. */
		*next = wanted(backlog, &ws, ready, &t);
		if (*next) {
			map_put(&backlog->members, task_full_name(backlog->members.arena, *next),
				NULL);
			return true;
		}
		fd_close(lock);
	}
	vec_each (waiting, &agenda.waiting)
		backlog->not_ready += wanted(backlog, &ws, waiting, &t) != NULL;
	return true;
}
