#include "store/task_index.h"

static int compare_summaries(const void *x, const void *y)
{
	const struct task_file *first = &(*(const struct task_summary *const *)x)->file;
	const struct task_file *second = &(*(const struct task_summary *const *)y)->file;
	int order = first->project == second->project ? 0 : strcmp(first->project, second->project);

	if (!order && first->seq != second->seq)
		return first->seq < second->seq ? -1 : 1;
	order = order ? order : strcmp(first->name, second->name);
	return order ? order : (int)first->status - (int)second->status;
}

typedef VEC(struct task_summary *) row_list;

/* Returns whether any is shadowed. */
static bool add_rows(struct index *ix, struct arena *a, const char *project,
		     enum task_status status, row_list *rows)
{
	struct query q =
		project ? sql_query(ix,
				    "SELECT project,fields," SHADOWED
				    " FROM task WHERE status=? AND project=?",
				    "it", status, project)
			: sql_query(ix,
				    "SELECT project,fields," SHADOWED " FROM task WHERE status=?",
				    "i", status);
	bool any_shadowed = false;

	while (sql_next(&q)) {
		struct task_summary *row = arena_new(a, struct task_summary);

		if (!project || !str_is(sql_bytes(&q, 0), project))
			project = str_dup(a, sql_bytes(&q, 0));
		task_summary_unpack(a, sql_bytes(&q, 1), row);
		row->file.project = project;
		row->file.status = status;
		row->shadowed = sql_int(&q, 2);
		any_shadowed |= row->shadowed;
		vec_push(a, rows, row);
	}
	return any_shadowed;
}

static bool select_rows(const struct workspace *ws, const char *project, unsigned statuses,
			row_list *rows, struct err *e)
{
	struct index *ix = task_index(ws);

	while (index_attempt(ix)) {
		/* An id that hides another is looked at again: it may have been mended by hand. */
		for (unsigned edits_in = statuses, again = true; again; edits_in = TASK_ANY) {
			again = false;
			*rows = (row_list){0};
			task_shelves_refresh(ix, ws, project, edits_in);
			for (int status = 0; status < TASK_STATUS_COUNT; status++)
				if (statuses & TASK_IN(status))
					again |= add_rows(ix, ws->arena, project,
							  (enum task_status)status, rows) &&
						 edits_in != TASK_ANY;
		}
	}
	vec_sort(rows, compare_summaries);
	return index_result(ix, e);
}

const char *task_problem(const struct workspace *ws, const struct task_summary *summary)
{
	const char *path = workspace_path(ws, "%s", task_file_path(ws->arena, &summary->file));
	struct task_file numbered;
	struct err problem = {0};
	struct doc d;

	if (!task_file_parse(summary->file.name, &numbered))
		return str_format(ws->arena, "%s: its name has no number; name it NNN-%s.md", path,
				  summary->file.name);
	return doc_load(ws->arena, path, &d, &problem) ? path
						       : str_dup(ws->arena, str_of(problem.text));
}

static task_summary_list with_room(struct arena *a, size_t count)
{
	return (task_summary_list){arena_alloc(a, count + 2, sizeof(struct task_summary)), 0,
				   count + 2};
}

bool task_summaries(const struct workspace *ws, const char *project, unsigned statuses,
		    task_summary_list *summaries, struct err *e)
{
	row_list rows = {0};

	if (!select_rows(ws, project, statuses, &rows, e))
		return false;
	*summaries = with_room(ws->arena, rows.len);
	for (size_t i = 0; i < rows.len; i++) {
		const struct task_summary *row = rows.items[i];

		if (!row->facts.broken && !row->shadowed)
			vec_push(ws->arena, summaries, *row);
		else if (row->facts.broken &&
			 index_first_mention(task_index(ws), task_file_path(ws->arena, &row->file)))
			report_warning(ws->report, "skipped %s", task_problem(ws, row));
	}
	return true;
}

bool task_census(const struct workspace *ws, task_summary_list *summaries, struct err *e)
{
	row_list rows = {0};

	if (!select_rows(ws, NULL, TASK_ANY, &rows, e))
		return false;
	*summaries = with_room(ws->arena, rows.len);
	for (size_t i = 0; i < rows.len; i++)
		vec_push(ws->arena, summaries, *rows.items[i]);
	return true;
}

bool task_load_all(const struct workspace *ws, const char *project, unsigned statuses,
		   task_list *tasks, struct err *e)
{
	task_summary_list summaries;

	*tasks = (task_list){0};
	if (!task_summaries(ws, project, statuses, &summaries, e))
		return false;
	vec_each (summary, &summaries) {
		struct task t;
		struct err broken;

		if (task_load(ws, &summary->file, &t, &broken))
			vec_push(ws->arena, tasks, t);
		else
			report_warning(ws->report, "skipped %s", broken.text);
	}
	return true;
}

/* Returns whether any is shadowed. */
static bool count_rows(struct index *ix, const char *project, int counts[TASK_STATUS_COUNT])
{
	bool any_shadowed = false;

	for (int status = 0; status < TASK_STATUS_COUNT; status++) {
		int64_t files =
			sql_run(ix, "SELECT count(*) FROM task WHERE status=? AND project=?", "it",
				status, project);
		int64_t shadowed = status == TASK_DONE
					   ? 0
					   : sql_run(ix,
						     "SELECT count(*) FROM task WHERE status=? AND "
						     "project=? AND " SHADOWED,
						     "it", status, project);
		int64_t unnumbered = sql_run(ix,
					     "SELECT count(*) FROM task INDEXED BY by_seq WHERE "
					     "seq=-1 AND project=? AND status=?",
					     "ti", project, status);

		counts[status] = (int)(files - shadowed - unnumbered);
		any_shadowed |= shadowed > 0;
	}
	return any_shadowed;
}

bool task_counts(const struct workspace *ws, const char *project, int counts[TASK_STATUS_COUNT],
		 struct err *e)
{
	struct index *ix = task_index(ws);

	while (index_attempt(ix)) {
		task_shelves_refresh(ix, ws, project, TASK_UNFINISHED);
		if (count_rows(ix, project, counts)) {
			task_shelves_refresh(ix, ws, project, TASK_ANY);
			count_rows(ix, project, counts);
		}
	}
	return index_result(ix, e);
}

bool task_highest_seq(const struct workspace *ws, const char *project, int *seq, struct err *e)
{
	struct index *ix = task_index(ws);

	while (index_attempt(ix)) {
		task_shelves_refresh(ix, ws, project, 0);
		*seq = (int)sql_run(ix,
				    "SELECT max(seq,0) FROM task INDEXED BY by_seq WHERE project=? "
				    "ORDER BY seq DESC LIMIT 1",
				    "t", project);
	}
	return index_result(ix, e);
}
