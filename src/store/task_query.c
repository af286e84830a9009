#include "store/exposure.h"
#include "store/task_index.h"

static int compare_summaries(const void *x, const void *y)
{
	const struct task_file *first = &((const struct task_summary *)x)->file;
	const struct task_file *second = &((const struct task_summary *)y)->file;
	int order = first->project == second->project ? 0 : strcmp(first->project, second->project);

	if (!order && first->seq != second->seq)
		return first->seq < second->seq ? -1 : 1;
	order = order ? order : strcmp(first->name, second->name);
	return order ? order : (int)first->status - (int)second->status;
}

/* With ?1 a status, and ?2 a project or NULL. */
#define OF_STATUS " FROM task WHERE status=?1 AND (?2 IS NULL OR project=?2)"

struct selection {
	const struct workspace *ws;
	const char *project;
	unsigned statuses;
	memo_maker *make_memo; /* or NULL */
};

/* A file that has been spoilt since the index looked gets none. */
static void add_memo(struct index *ix, const struct selection *s, int64_t row,
		     struct task_summary *summary)
{
	auto_arena struct arena scratch = {0};
	const struct workspace passing = workspace_in(s->ws, &scratch);
	struct err spoilt;
	struct task t;

	exposure_pause(true);
	summary->facts.broken = !task_load(&passing, &summary->file, &t, &spoilt);
	exposure_pause(false);
	if (summary->facts.broken)
		return;
	summary->memo = s->make_memo(&t);
	summary->memo.ptr = str_dup(s->ws->arena, summary->memo);
	sql_run(ix, "INSERT INTO memo VALUES(?,?)", "lb", row, summary->memo);
}

#define SELECT_ROWS "SELECT project,fields," SHADOWED
#define AND_MEMOS ",row,(SELECT memo FROM memo WHERE memo.row=task.row)"

/* Returns whether any is shadowed. */
static bool add_rows(struct index *ix, const struct selection *s, enum task_status status,
		     task_summary_list *rows)
{
	struct arena *a = s->ws->arena;
	const char *latest = "";
	bool any_shadowed = false;

	for (struct query q = sql_query(
		     ix, s->make_memo ? SELECT_ROWS AND_MEMOS OF_STATUS : SELECT_ROWS OF_STATUS,
		     "it", status, s->project);
	     sql_next(&q);) {
		struct task_summary row = {.shadowed = sql_int(&q, 2)};

		if (!str_is(sql_bytes(&q, 0), latest))
			latest = str_dup(a, sql_bytes(&q, 0));
		task_summary_unpack(a, sql_bytes(&q, 1), &row);
		row.file.project = latest;
		row.file.status = status;
		any_shadowed |= row.shadowed;
		if (s->make_memo && sql_bytes(&q, 4).len)
			row.memo = (struct str){str_dup(a, sql_bytes(&q, 4)), sql_bytes(&q, 4).len};
		else if (s->make_memo && !row.facts.broken)
			add_memo(ix, s, sql_int(&q, 3), &row);
		if (row.facts.has_lineage)
			exposure_glimpse((struct glimpse){task_file_path(a, &row.file),
							  row.file.name, row.id, row.title});
		vec_push(a, rows, row);
	}
	return any_shadowed;
}

/* Counted first, because growing a list of large items costs more than the count. */
static bool read_rows(struct index *ix, const struct selection *s, task_summary_list *rows)
{
	size_t room = 2;
	bool any_shadowed = false;

	for (int status = 0; status < TASK_STATUS_COUNT; status++)
		if (s->statuses & TASK_IN(status))
			room += (size_t)sql_run(ix, "SELECT count(*)" OF_STATUS, "it", status,
						s->project);
	*rows = (task_summary_list){arena_alloc(s->ws->arena, room, sizeof(*rows->items)), 0, room};
	for (int status = 0; status < TASK_STATUS_COUNT; status++)
		if (s->statuses & TASK_IN(status))
			any_shadowed |= add_rows(ix, s, (enum task_status)status, rows);
	return any_shadowed;
}

static bool select_rows(const struct selection *s, task_summary_list *rows, struct err *e)
{
	struct index *ix = task_index(s->ws);

	*rows = (task_summary_list){0};
	while (index_attempt(ix)) {
		task_shelves_refresh(ix, s->ws, s->project, s->statuses);
		/* An id that hides another is looked at again: it may have been mended by hand. */
		if (read_rows(ix, s, rows) && s->statuses != TASK_ANY) {
			task_shelves_refresh(ix, s->ws, s->project, TASK_ANY);
			read_rows(ix, s, rows);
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
	return doc_load(ws->arena, path, &d, &problem) && doc_require_merged(&d, path, &problem)
		       ? path
		       : str_dup(ws->arena, str_of(problem.text));
}

static void warn_of_broken(const struct workspace *ws, const struct task_summary *row)
{
	if (index_first_mention(task_index(ws), task_file_path(ws->arena, &row->file)))
		report_warning(ws->report, "skipped %s", task_problem(ws, row));
}

bool task_is_listed(const struct workspace *ws, const struct task_summary *summary)
{
	if (summary->facts.broken)
		warn_of_broken(ws, summary);
	return !summary->facts.broken && !summary->shadowed;
}

bool task_summaries(const struct workspace *ws, const char *project, unsigned statuses,
		    task_summary_list *summaries, struct err *e)
{
	return task_summaries_with_memos(ws, project, statuses, NULL, summaries, e);
}

bool task_summaries_with_memos(const struct workspace *ws, const char *project, unsigned statuses,
			       memo_maker *make, task_summary_list *summaries, struct err *e)
{
	size_t kept = 0;

	if (!select_rows(&(struct selection){ws, project, statuses, make}, summaries, e))
		return false;
	vec_each (row, summaries)
		if (task_is_listed(ws, row))
			summaries->items[kept++] = *row;
	while (summaries->len > kept)
		summaries->items[--summaries->len] = (struct task_summary){0};
	return true;
}

bool task_summaries_staged(const struct workspace *ws, task_summary_list *summaries, struct err *e)
{
	struct index *ix = task_index(ws);

	while (index_attempt(ix)) {
		*summaries = (task_summary_list){0};
		task_shelves_refresh(ix, ws, NULL, TASK_IN(TASK_ACTIVE));
		for (struct query q = sql_query(ix,
						"SELECT project,status,fields FROM task INDEXED BY "
						"by_stage WHERE stage NOT NULL AND NOT " SHADOWED,
						"");
		     sql_next(&q);) {
			struct task_summary row = {0};

			task_summary_unpack(ws->arena, sql_bytes(&q, 2), &row);
			row.file.project = sql_text(&q, 0, ws->arena);
			row.file.status = (enum task_status)sql_int(&q, 1);
			if (!row.facts.broken)
				vec_push(ws->arena, summaries, row);
		}
	}
	vec_sort(summaries, compare_summaries);
	return index_result(ix, e);
}

bool task_census(const struct workspace *ws, task_summary_list *summaries, struct err *e)
{
	return select_rows(&(struct selection){ws, NULL, TASK_ANY}, summaries, e);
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
		int64_t shadowed = sql_run(ix,
					   "SELECT count(*) FROM task INDEXED BY by_twinned WHERE "
					   "twinned AND status=? AND project=? AND " SHADOWED,
					   "it", status, project);

		counts[status] = (int)(files - shadowed);
		any_shadowed |= shadowed > 0;
	}
	return any_shadowed;
}

static task_summary_list uncounted_rows(struct index *ix, struct arena *a, const char *project)
{
	task_summary_list rows = {0};

	for (struct query q =
		     sql_query(ix,
			       "SELECT status,fields," SHADOWED
			       " FROM task INDEXED BY by_uncounted WHERE uncounted AND project=?",
			       "t", project);
	     sql_next(&q);) {
		struct task_summary row = {.shadowed = sql_int(&q, 2)};

		task_summary_unpack(a, sql_bytes(&q, 1), &row);
		row.file.project = project;
		row.file.status = (enum task_status)sql_int(&q, 0);
		vec_push(a, &rows, row);
	}
	vec_sort(&rows, compare_summaries);
	return rows;
}

bool task_counts(const struct workspace *ws, const char *project, int counts[TASK_STATUS_COUNT],
		 struct err *e)
{
	struct index *ix = task_index(ws);
	task_summary_list broken = {0};

	while (index_attempt(ix)) {
		task_shelves_refresh(ix, ws, project, TASK_UNFINISHED);
		if (count_rows(ix, project, counts)) {
			task_shelves_refresh(ix, ws, project, TASK_ANY);
			count_rows(ix, project, counts);
		}
		broken = uncounted_rows(ix, ws->arena, project);
	}
	if (!index_result(ix, e))
		return false;
	vec_each (row, &broken) {
		counts[row->file.status] -= !row->shadowed;
		warn_of_broken(ws, row);
	}
	return true;
}

bool task_paces(const struct workspace *ws, number_list *paces, struct err *e)
{
	struct index *ix = task_index(ws);

	while (index_attempt(ix)) {
		*paces = (number_list){0};
		task_shelves_refresh(ix, ws, NULL, 0);
		for (struct query q = sql_query(
			     ix, "SELECT pace FROM task WHERE pace NOT NULL ORDER BY pace", "");
		     sql_next(&q);)
			vec_push(ws->arena, paces, sql_real(&q, 0));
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
