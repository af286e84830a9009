/* What came after an operation may lean on it without having touched its files. */
#include "base/path.h"
#include "plan/depend.h"
#include "plan/removal.h"
#include "plan/task_work.h"
#include "run/identity.h"
#include "store/event_query.h"
#include "store/note_query.h"
#include "store/project.h"
#include "undo/reversal.h"

static bool is_removal(const struct change *target_change)
{
	return !target_change->before.content.ptr;
}

/* Bringing back a removal may leave behind what the removal itself left. */
static bool outlived_removal(const struct reversal *r, const struct event *event)
{
	return r->target->op.takes_back &&
	       strcmp(str_or(event->created, ""), r->target->entries.items[0]->time) <= 0;
}

static bool require_no_mentions(const struct reversal *r, const struct task *t, struct err *e)
{
	note_summary_list notes;
	event_list events;

	if (!notes_find(r->ws, &(struct note_filter){.task = t}, &notes, e) ||
	    !events_find(r->ws, &(struct event_filter){.task = t, .pending = true}, &events, e))
		return false;
	vec_each (note, &notes) {
		const char *path = note_path(r->ws->arena, note);

		if (txn_exists(r->txn, path))
			return err_set(
				e, ERR_REFUSED, "the note %s is about %s%s", path_base(path),
				t->file.name,
				reversal_remedy(r, path, "delete it, or its `about`, first"));
	}
	vec_each (event, &events)
		if (!map_get(&r->by_path, event->path) && !outlived_removal(r, event))
			return err_set(e, ERR_REFUSED, "the pending event %s is about %s%s",
				       event->id, t->file.name,
				       reversal_remedy(r, event->path, "dismiss it first"));
	return true;
}

static bool is_among(const void *paths, const struct task_file *file)
{
	const struct map *map = paths;

	return map_get(map, task_file_path(map->arena, file));
}

/* Whatever has been done to it since, unless that made it open again. */
static bool has_started_since(const struct reversal *r, struct task_file file)
{
	static const enum task_status STARTED[] = {TASK_ACTIVE, TASK_DONE};

	if (file.status == TASK_OPEN)
		return false;
	for (size_t i = 0; i < COUNT_OF(STARTED); i++) {
		file.status = STARTED[i];
		for (const struct touch *t =
			     history_last_touch(r->history, task_file_path(r->ws->arena, &file));
		     t; t = t->previous)
			if (t->change->after.content.ptr && reversal_is_later(r, t->by))
				return true;
	}
	return false;
}

/* With `only_started`, only a task that was taken up or finished since counts. */
static bool require_no_dependants(const struct reversal *r, const struct map *paths,
				  bool only_started, struct err *e)
{
	task_file_list dependants = {0};

	if (paths->len && !tasks_leaning_on(r->ws, is_among, paths, &dependants, e))
		return false;
	vec_each (file, &dependants) {
		const char *path = task_file_path(r->ws->arena, file);

		if (!map_get(&r->by_path, path) && (!only_started || has_started_since(r, *file)))
			return err_set(
				e, ERR_REFUSED, "%s now depends on it%s", file->name,
				reversal_remedy(r, path, "remove that task or its link first"));
	}
	return true;
}

static bool guard_going(const struct reversal *r, struct err *e)
{
	struct map removed = {r->ws->arena};
	struct map reopened = {r->ws->arena};

	vec_each (version, &r->going) {
		const struct task *t = &version->task;
		const struct task_version *next = map_get(&r->coming_ids, t->id);

		if (!task_require_idle(r->ws, t, e) ||
		    (!next && !r->is_total && !require_no_mentions(r, t, e)))
			return false;
		if (!next)
			map_put(&removed, version->path, version);
		else if (t->file.status == TASK_DONE && next->task.file.status != TASK_DONE)
			map_put(&reopened, version->path, version);
	}
	return require_no_dependants(r, &removed, false, e) &&
	       require_no_dependants(r, &reopened, true, e);
}

/* The later operation that took away the task with this id, or NULL. */
static const struct past_op *remover_of(const struct reversal *r, const char *id)
{
	for (size_t i = r->history->ops.len; r->history->ops.items[--i] != r->target;)
		vec_each (entry, &r->history->ops.items[i]->entries)
			vec_each (change, &(*entry)->files) {
				struct doc d;

				if (!change->after.content.ptr &&
				    image_parse(r->ws->arena, change->before, &d) &&
				    str_equal(doc_get(&d, "id"), id))
					return r->history->ops.items[i];
			}
	return NULL;
}

static bool require_links(const struct reversal *r, struct task_finder *finder,
			  const struct task *t, struct err *e)
{
	struct arena *a = r->ws->arena;
	const struct task_version *now = map_get(&r->going_ids, t->id);
	strv held = now ? doc_list(&now->task.doc, "depends_on") : (strv){0};
	strv edges = doc_list(&t->doc, "depends_on");
	size_t dependencies = edges.len;

	strv_extend(a, &edges, ARGV(doc_link(&t->doc, "parent")));
	vec_each (edge, &edges) {
		const char *ref = depend_ref(a, *edge);
		bool is_dependency = (size_t)(edge - edges.items) < dependencies;

		if (strv_has(&held, *edge) || map_get(&r->coming_ids, ref))
			continue;

		const struct past_op *remover =
			task_finder_get(finder, ref) ? NULL : remover_of(r, ref);
		if (remover)
			return err_set(e, ERR_REFUSED,
				       "%s needs a task that %s removed; undo that first",
				       t->file.name, past_op_label(a, remover));
		if (now && is_dependency && depend_would_cycle(finder, t, *edge))
			return err_set(
				e, ERR_REFUSED,
				"%s would depend on itself; remove an edge of the cycle first",
				t->file.name);
	}
	return true;
}

static bool require_project_empty(const struct reversal *r, const char *folder, struct err *e)
{
	strv paths;

	if (!folder_files(r->ws, folder, &paths, e))
		return false;
	vec_each (path, &paths)
		if (txn_exists(r->txn, *path) && !path_matches("projects/*/tasks/removed/*", *path))
			return err_set(e, ERR_REFUSED, "the project now has %s%s",
				       change_label(r->ws->arena, *path),
				       reversal_remedy(r, *path, "remove that first"));
	return true;
}

static bool require_project(const struct reversal *r, const char *path, struct err *e)
{
	const char *slug = strv_split(r->ws->arena, path, '/').items[1];
	const char *project = project_path(r->ws->arena, slug);

	return txn_exists(r->txn, project) ||
	       err_set(e, ERR_REFUSED, "project %s is gone%s", slug,
		       reversal_remedy(r, project, "add it again first"));
}

static bool require_nothing_later(const struct reversal *r, struct err *e)
{
	for (size_t i = r->history->ops.len; r->history->ops.items[--i] != r->target;)
		if (past_op_stands(r->history->ops.items[i]))
			return err_set(
				e, ERR_REFUSED,
				"it made the workspace, which %s has used since; undo that first",
				past_op_label(r->ws->arena, r->history->ops.items[i]));
	return require_project_empty(r, "projects", e);
}

static bool guard_file(const struct reversal *r, const struct change *change, struct err *e)
{
	struct arena *a = r->ws->arena;
	const char *path = change->path;

	if (!is_removal(change))
		return !path_matches("projects/*/*/**", path) ||
		       path_matches("projects/*/tasks/removed/*", path) ||
		       require_project(r, path, e);
	if (str_equal(path, "config.yml"))
		return require_nothing_later(r, e);
	if (path_matches("projects/*/project.md", path))
		return require_project_empty(r, path_dir(a, path), e);
	return r->is_total || !path_matches("roles/*.md", path) ||
	       role_require_unheld(r->ws, path_stem(a, path), e);
}

bool reversal_guard(const struct reversal *r, struct err *e)
{
	struct task_finder finder = task_finder_for(r->ws);

	vec_each (change, &r->files)
		if (!guard_file(r, change, e))
			return false;
	vec_each (version, &r->coming)
		if (!require_links(r, &finder, &version->task, e))
			return false;
	return guard_going(r, e);
}
