#include "flow/backlog.h"

#include "base/fs.h"
#include "flow/forge.h"
#include "flow/job.h"
#include "flow/stage.h"
#include "plan/depend.h"
#include "plan/ready.h"

/* Each is read afresh at every look, and a role at its limit can hold back a whole backlog. */
enum {
	MAX_PASSED_OVER = 500
};

static bool is_included(const struct backlog *backlog, const struct project *project)
{
	if (backlog->project)
		return str_equal(backlog->project, project->slug);
	if (!backlog->lands || !project_lands_by_pr(project) || project_is_linked(project))
		return true;
	report_step(backlog->runner->ws->report,
		    "project %s lands by pull request but is not linked, so it is left out; run "
		    "`dacli github link %s`, or add --no-land",
		    project->slug, project->slug);
	return false;
}

static bool find_named(struct backlog *backlog, struct err *e)
{
	const struct workspace *ws = backlog->runner->ws;
	struct task_finder finder = task_finder_for(ws);

	vec_each (ref, &backlog->refs) {
		const struct task_file *file = NULL;

		if (!task_finder_find(&finder, *ref, backlog->project, &file, e))
			return false;
		vec_push(ws->arena, &backlog->named, file);
	}
	return true;
}

static bool find_members(struct backlog *backlog, struct err *e)
{
	const struct workspace *ws = backlog->runner->ws;
	const struct graph *graph;
	project_list projects;
	struct project named;
	struct agenda *agenda = arena_new(ws->arena, struct agenda);
	strv included = {0};

	if ((backlog->project && !project_load(ws, backlog->project, &named, e)) ||
	    !project_load_all(ws, &projects, e) ||
	    !agenda_build(ws, backlog->project, BACKLOG_STATUSES, agenda, e))
		return false;
	agenda_report_faults(agenda);
	backlog->fixed = ws->dry_run ? agenda : NULL;
	if (backlog->is_standing)
		return true;
	vec_each (project, &projects)
		if (is_included(backlog, project))
			strv_push(ws->arena, &included, project->slug);

	graph = &agenda->schedule.graph;
	backlog->members = (struct map){ws->arena};
	for (size_t i = 0; i < graph->count; i++) {
		struct task_file *file = arena_new(ws->arena, struct task_file);

		*file = graph->nodes[i].task->file;
		if (strv_has(&included, file->project))
			map_put(&backlog->members, task_full_name(ws->arena, file), file);
	}
	return true;
}

bool backlog_open(struct backlog *backlog, struct err *e)
{
	return backlog->refs.len ? find_named(backlog, e) : find_members(backlog, e);
}

void backlog_set_aside(struct backlog *backlog, const struct task_file *file)
{
	backlog->set_aside.arena = &backlog->aside_arena;
	map_put(&backlog->set_aside, task_full_name(&backlog->aside_arena, file), backlog);
}

void backlog_forgive(struct backlog *backlog)
{
	arena_free(&backlog->aside_arena);
	backlog->set_aside = (struct map){0};
}

bool backlog_wants(const struct actor *caller, const struct task *t)
{
	bool owned = actor_may_change(caller, task_owner(t));

	if (t->file.status == TASK_OPEN)
		return owned || actor_is_root(caller);
	return t->file.status == TASK_ACTIVE && owned && stage_resumes_unasked(stage_of(t));
}

static bool is_member(const struct backlog *backlog, struct arena *a, const struct task_file *file)
{
	const char *name = task_full_name(a, file);

	return backlog->is_standing ? !map_get(&backlog->set_aside, name)
				    : map_get(&backlog->members, name) != NULL;
}

/* Reads the task as it is now, if it is a member. */
static bool wanted(const struct backlog *backlog, const struct workspace *ws,
		   const struct scheduled_task *candidate, struct task *t)
{
	const struct task_file file = task_file_copy(ws->arena, &candidate->node->task->file);
	struct err gone;

	return is_member(backlog, ws->arena, &file) && task_load(ws, &file, t, &gone) &&
	       backlog_wants(backlog->runner->caller, t);
}

static size_t count_waiting(const struct backlog *backlog, struct arena *a,
			    const struct agenda *agenda)
{
	size_t count = 0;

	vec_each (waiting, &agenda->waiting) {
		const struct task_file *file = &waiting->node->task->file;

		count += file->status == TASK_OPEN && is_member(backlog, a, file);
	}
	return count;
}

/* Only the task is left in the caller's arena, since each lane inherits that for good. */
static bool next_member(struct backlog *backlog, const struct workspace *ws,
			const struct backlog_look *look, struct task *t, int *lock, struct err *e)
{
	auto_arena struct arena scratch = {0};
	const struct workspace view = workspace_in(ws, &scratch);
	struct agenda fresh;
	struct agenda *agenda = backlog->fixed ? backlog->fixed : &fresh;
	int passed_over = 0;

	backlog->not_ready = 0;
	if (!backlog->fixed && !agenda_build(&view, backlog->project, BACKLOG_STATUSES, &fresh, e))
		return false;
	for (const struct scheduled_task *ready;
	     passed_over < MAX_PASSED_OVER && (ready = agenda_take(agenda));) {
		if (!wanted(backlog, &view, ready, t))
			continue;
		if (look->fits && !look->fits(look->context, t, &agenda->live)) {
			passed_over++;
			continue;
		}
		if (!ws->dry_run && !task_lock(ws, t, lock, e)) {
			if (e->kind == ERR_REFUSED)
				continue; /* another dacli was quicker */
			return false;
		}
		/* Looked at again under the lock: another dacli may have just put it down. */
		if (wanted(backlog, ws, ready, t)) {
			if (!backlog->is_standing)
				map_put(&backlog->members,
					task_full_name(backlog->members.arena, &t->file), NULL);
			return true;
		}
		fd_close(lock);
	}
	backlog->not_ready = count_waiting(backlog, &scratch, agenda);
	*t = (struct task){0};
	return true;
}

/* With nothing under way, one that is not ready is handed out too, for its job to refuse. */
static bool next_named(struct backlog *backlog, const struct workspace *ws,
		       const struct backlog_look *look, struct task *t, struct err *e)
{
	struct task_finder finder = task_finder_for(ws);
	const struct task_file **chosen = NULL;
	struct err unreadable;
	lease_list live;

	if (!leases_live(ws, &live, e))
		return false;
	vec_each (file, &backlog->named) {
		if (*file && task_load(ws, *file, t, &unreadable) &&
		    !depend_blockers(&finder, t).len &&
		    (!look->fits || look->fits(look->context, t, &live))) {
			*file = NULL;
			return true;
		}
		chosen = chosen || !*file ? chosen : file;
	}
	*t = (struct task){.doc = doc_new(ws->arena)};
	if (chosen && !look->fits) {
		t->file = **chosen;
		*chosen = NULL;
	}
	return true;
}

bool backlog_next(struct backlog *backlog, const struct backlog_look *look, struct task *t,
		  int *lock, struct err *e)
{
	struct workspace ws = workspace_in(backlog->runner->ws, look->arena);

	return backlog->refs.len ? next_named(backlog, &ws, look, t, e)
				 : next_member(backlog, &ws, look, t, lock, e);
}

void backlog_mention_waiting(const struct backlog *backlog)
{
	if (backlog->not_ready)
		report_step(backlog->runner->ws->report,
			    "%zu more not ready; see `dacli task list --status open`",
			    backlog->not_ready);
}
