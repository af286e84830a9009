#include "flow/backlog.h"

#include "base/fs.h"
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

static bool is_ready(struct backlog *backlog, const struct workspace *ws,
		     struct task_finder *finder, const struct task_file *file)
{
	struct err gone;
	struct task t;

	if (!task_load(ws, file, &t, &gone) || !is_wanted(backlog, &t))
		return false;

	bool ready = task_can_start(finder, &t);
	backlog->not_ready += !ready;
	return ready;
}

/* That another dacli has the task is no error. */
static bool reserve(const struct workspace *ws, const struct task *t, bool *reserved, int *lock,
		    struct err *e)
{
	*reserved = ws->dry_run ? !task_is_locked(ws, t) : task_lock(ws, t, lock, e);
	return *reserved || ws->dry_run || e->kind == ERR_REFUSED;
}

bool backlog_next(struct backlog *backlog, const struct task_file **next, int *lock, struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct workspace ws = *backlog->runner->ws;

	ws.arena = &scratch;
	*next = NULL;
	backlog->not_ready = 0;

	struct task_finder finder = task_finder_for(&ws);
	for (size_t i = 0; i < backlog->members.len && !*next; i++) {
		const struct task *t = &backlog->members.items[i];
		bool reserved;

		if (backlog->handed_out[i] || !is_ready(backlog, &ws, &finder, &t->file))
			continue;
		if (!reserve(&ws, t, &reserved, lock, e))
			return false;
		/* Looked at again under the lock: another dacli may have just put it down. */
		backlog->handed_out[i] = reserved && is_ready(backlog, &ws, &finder, &t->file);
		if (backlog->handed_out[i])
			*next = &t->file;
		else
			fd_close(lock);
	}
	return true;
}
