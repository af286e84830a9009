#include "flow/backlog.h"

#include "flow/stage.h"
#include "plan/projects.h"
#include "plan/ready.h"

static bool is_wanted(const struct backlog *backlog, const struct task *t)
{
	const struct actor *caller = backlog->runner->caller;
	bool owned = actor_may_change(caller, task_owner(t));

	if (t->file.status == TASK_OPEN)
		return owned || actor_is_root(caller);
	return t->file.status == TASK_ACTIVE && owned && stage_resumes_unasked(stage_of(t));
}

bool backlog_open(struct backlog *backlog, struct err *e)
{
	const struct workspace *ws = backlog->runner->ws;
	project_list projects;

	if (!project_load_all(ws, &projects, e))
		return false;
	vec_each (project, &projects) {
		task_list tasks;

		if (backlog->project && !str_equal(backlog->project, project->slug))
			continue;
		if (backlog->lands && !backlog->project &&
		    str_equal(project_landing(project).mode, "pr")) {
			report_step(ws->report,
				    "project %s lands by pull request, so it is left out",
				    project->slug);
			continue;
		}
		if (!task_load_all(ws, project->slug, TASK_IN(TASK_OPEN) | TASK_IN(TASK_ACTIVE),
				   &tasks, e))
			return false;
		vec_each (t, &tasks)
			if (is_wanted(backlog, t))
				vec_push(ws->arena, &backlog->members, *t);
	}
	tasks_sort_by_urgency(&backlog->members);
	backlog->handed_out = arena_alloc(ws->arena, backlog->members.len, sizeof(bool));
	return true;
}

bool backlog_next(struct backlog *backlog, const struct task_file **next, struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct workspace ws = *backlog->runner->ws;
	struct task_finder finder;

	ws.arena = &scratch;
	*next = NULL;
	if (!task_finder_open(&ws, &finder, e))
		return false;
	for (size_t i = 0; i < backlog->members.len && !*next; i++) {
		const struct task_file *file = &backlog->members.items[i].file;
		struct err gone;
		struct task t;

		if (backlog->handed_out[i] || !task_load(&ws, file, &t, &gone) ||
		    !is_wanted(backlog, &t) || !task_can_start(&finder, &t) ||
		    task_is_locked(&ws, &t))
			continue;
		backlog->handed_out[i] = true;
		*next = file;
	}
	return true;
}

size_t backlog_left(const struct backlog *backlog)
{
	size_t left = 0;

	for (size_t i = 0; i < backlog->members.len; i++)
		left += !backlog->handed_out[i];
	return left;
}
