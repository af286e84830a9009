#include "plan/removal.h"

#include <errno.h>
#include <fts.h>

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "plan/aggregate.h"
#include "plan/depend.h"
#include "plan/ownership.h"
#include "plan/slice.h"
#include "plan/task_work.h"
#include "store/event_query.h"
#include "store/note_query.h"
#include "store/project.h"

/* The refs to other tasks. Only the files that can hold more than their summary are read. */
static bool refs_of(const struct workspace *ws, const struct task_summary *summary, strv *refs,
		    struct err *e)
{
	struct arena *a = ws->arena;
	struct task t;

	*refs = strv_split(a, summary->depends_on, '\n');
	vec_each (ref, refs)
		*ref = depend_ref(a, *ref);
	strv_extend(a, refs, ARGV(summary->parent));
	if (summary->file.status != TASK_BLOCKED && !summary->kind)
		return true;
	if (!task_load(ws, &summary->file, &t, e))
		return false;
	strv_extend(a, refs, ARGV(doc_link(&t.doc, "blocked_by")));
	strv_extend(a, refs, doc_list(&t.doc, CHILDREN_KEY).items);
	return true;
}

/* One task, or with a NULL name a whole project. */
static bool is_doomed(const void *context, const struct task_file *file)
{
	const struct task_file *doomed = context;

	return str_equal(file->project, doomed->project) &&
	       (!doomed->name || str_equal(file->name, doomed->name));
}

bool tasks_leaning_on(const struct workspace *ws, task_test *is_meant, const void *context,
		      task_file_list *dependants, struct err *e)
{
	struct arena *a = ws->arena;
	struct task_finder finder = task_finder_for(ws);
	VEC(struct task_lookup) lookups = {0};
	task_summary_list tasks;
	task_file_list holders = {0}; /* of each lookup */

	if (!task_summaries(ws, NULL, TASK_ANY, &tasks, e))
		return false;
	vec_each (t, &tasks) {
		strv refs = {0};

		if (!is_meant(context, &t->file) && !refs_of(ws, t, &refs, e))
			return false;
		vec_each (ref, &refs) {
			vec_push(a, &lookups, {*ref, t->file.project});
			vec_push(a, &holders, t->file);
		}
	}
	if (!task_finder_find_all(&finder, lookups.items, lookups.len, e))
		return false;
	for (size_t i = 0; i < lookups.len; i++)
		if (lookups.items[i].file && is_meant(context, lookups.items[i].file))
			vec_push(a, dependants, holders.items[i]);
	return true;
}

/* `excused`, which may be NULL, lets go of it in the same transaction. */
static bool require_no_dependants(const struct workspace *ws, const struct task_file *doomed,
				  const struct task_file *excused, struct err *e)
{
	struct arena *a = ws->arena;
	task_file_list files = {0};
	strv dependants = {0};

	if (!tasks_leaning_on(ws, is_doomed, doomed, &files, e))
		return false;
	vec_each (file, &files)
		if (!excused || !is_doomed(excused, file))
			strv_push(a, &dependants, path_join(a, file->project, file->name));
	dependants = strv_distinct(a, &dependants);
	return !dependants.len ||
	       err_set(e, ERR_REFUSED,
		       "%s is needed by %s; remove those tasks or their links first (see `dacli "
		       "task depend --remove`)",
		       str_or(doomed->name, doomed->project), strv_summary(a, &dependants));
}

static bool require_no_mentions(const struct workspace *ws, const struct task *t, struct err *e)
{
	note_summary_list notes;
	event_list events;

	if (!notes_find(ws, &(struct note_filter){.task = t}, &notes, e) ||
	    !events_find(ws, &(struct event_filter){.task = t, .pending = true}, &events, e))
		return false;
	if (notes.len)
		return err_set(e, ERR_REFUSED,
			       "a note is about %s; delete " WORKSPACE_DIR
			       "/%s or its `about` first",
			       t->file.name, note_path(ws->arena, notes.items));
	return !events.len || err_set(e, ERR_REFUSED,
				      "the pending event %s is about %s; first run `dacli events "
				      "dismiss %s --reason <why>`",
				      events.items[0].id, t->file.name, events.items[0].id);
}

bool task_remove(struct workspace *ws, const struct actor *actor, struct task *t, bool force,
		 struct err *e)
{
	auto_txn struct txn txn = {0};
	const struct task_file *whole;

	if (!task_begin(ws, &txn, t, e) || !ownership_require(actor, t, e) ||
	    !task_require_idle(ws, t, e) || !ownership_require_absent(ws, actor, t, e) ||
	    !slice_detach(&txn, t, &whole, e) || !require_no_dependants(ws, &t->file, whole, e) ||
	    !require_no_mentions(ws, t, e))
		return false;

	bool started = t->file.status == TASK_ACTIVE || t->file.status == TASK_DONE;
	if (!force && (started || task_log_entries(t).len))
		return err_set(e, ERR_REFUSED,
			       "%s %s %s; add --force to remove it with its history", t->file.name,
			       started ? "is" : "has",
			       started ? task_status_names[t->file.status] : "a log");
	task_bury(&txn, t);
	return task_branches_retire(&txn, &t->file, e) && txn_commit(&txn, e);
}

/* Broken tasks count too: a run may have started before the file broke. */
static bool require_project_idle(const struct workspace *ws, const char *slug, size_t *count,
				 struct err *e)
{
	task_summary_list tasks;

	*count = 0;
	if (!task_census(ws, &tasks, e))
		return false;
	vec_each (summary, &tasks) {
		const struct task t = {summary->file, summary->id, .doc = {ws->arena}};

		if (!str_equal(t.file.project, slug) || summary->shadowed)
			continue;
		if (!task_require_idle(ws, &t, e))
			return false;
		++*count;
	}
	return true;
}

bool folder_files(const struct workspace *ws, const char *folder, strv *paths, struct err *e)
{
	char *top = (char *)change_file(ws, folder);
	FTS *walk = fts_open((char *[]){top, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	bool ok = true;

	*paths = (strv){0};
	if (!walk)
		return err_errno(e, "cannot list %s", top);
	for (const FTSENT *entry; ok && (entry = fts_read(walk));) {
		errno = entry->fts_errno;
		if (entry->fts_info == FTS_F || entry->fts_info == FTS_SL)
			strv_push(ws->arena, paths,
				  str_format(ws->arena, "%s%s", folder,
					     entry->fts_path + strlen(top)));
		else if (errno && errno != ENOENT)
			ok = err_errno(e, "cannot list %s", entry->fts_path);
	}
	fts_close(walk);
	return ok;
}

static bool stage_tree_removal(struct txn *txn, const char *top, struct err *e)
{
	strv paths;

	if (!folder_files(txn->ws, top, &paths, e))
		return false;
	vec_each (path, &paths) {
		if (!change_stays_inside(txn->ws, *path))
			return err_set(e, ERR_REFUSED,
				       "%s belongs to a repository, so `undo` could not bring it "
				       "back; move that away first",
				       change_label(txn->ws->arena, *path));
		txn_remove(txn, *path);
	}
	return true;
}

/* What a transaction does not hold: the folders. */
static void sweep(struct workspace *ws, const char *slug)
{
	struct err e;
	auto_txn struct txn txn = {0};

	/* Someone may have made a new project of that name since the commit. */
	if (!txn_begin(ws, &txn, &e) ||
	    (!txn_exists(&txn, project_path(ws->arena, slug)) &&
	     !fs_remove_tree(workspace_path(ws, "projects/%s", slug), &e)))
		report_warning(ws->report, "the project's empty folders are left: %s", e.text);
}

bool project_remove(struct workspace *ws, const char *slug, bool force, size_t *tasks,
		    struct err *e)
{
	const char *folder = path_join(ws->arena, "projects", slug);
	auto_txn struct txn txn = {0};
	strv slugs;

	if (!txn_begin(ws, &txn, e) || !project_slugs(ws, &slugs, e))
		return false;
	if (!strv_has(&slugs, slug))
		return err_unknown(e, "project", slug, &slugs, "see `dacli project list`");
	if (fs_readlink(ws->arena, workspace_path(ws, "%s", folder)))
		return err_set(e, ERR_REFUSED,
			       WORKSPACE_DIR
			       "/%s is a link; delete it, or what it leads to, by hand",
			       folder);
	if (!require_project_idle(ws, slug, tasks, e) ||
	    !require_no_dependants(ws, &(struct task_file){slug}, NULL, e))
		return false;
	if (!force)
		return err_set(e, ERR_REFUSED,
			       "this deletes project %s with its %zu task%s and all its notes; add "
			       "--force",
			       slug, *tasks, text_plural(*tasks));
	txn_remove(&txn, project_path(ws->arena, slug));
	if (!stage_tree_removal(&txn, folder, e) ||
	    !task_branches_retire(&txn, &(struct task_file){slug}, e) || !txn_commit(&txn, e))
		return false;
	if (!ws->dry_run)
		sweep(ws, slug);
	return true;
}
