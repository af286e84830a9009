#include "store/search.h"

#include "store/exposure.h"
#include "store/note_index.h"
#include "store/task_index.h"

/* A word in the title counts for five in the body. */
#define SCORE "-bm25(text,5,1)"
/* A snippet costs the square of its hits. */
#define EXCERPT "iif(length(body)>20000,substr(body,1,200),snippet(text,1,'','','...',12))"

const char *full_text_query(struct arena *a, const strv *words, const char *operator)
{
	struct buf query = {a};

	vec_each (word, words) {
		bool is_prefix = str_ends(*word, "*");

		buf_printf(&query, "%s\"", query.len ? operator: "");
		for (const char *p = *word; *p; p++)
			buf_add(&query, *p == '"' ? str_of("\"\"") : (struct str){p, 1});
		buf_puts(&query, is_prefix ? "\"*" : "\"");
	}
	return buf_text(&query);
}

/* The log is left out: its names and times would match in every task. */
static void add_task_text(struct index *ix, const struct index_entry *entry)
{
	struct task t = {.file = {entry->shelf->project, (enum task_status)entry->shelf->part}};

	if (!entry->doc || !task_file_parse(entry->name, &t.file))
		return;
	task_adopt(&t, *entry->doc);
	sql_run(ix, "INSERT INTO task VALUES(?,?,?,?)", "ltit", entry->row, t.file.project,
		t.file.status, entry->name);
	sql_run(ix, "INSERT INTO text(rowid,title,body) VALUES(?,?,?)", "ltt", entry->row, t.title,
		task_description(&t));
}

/* Apart from the tasks' main index, so that no other command pays for the words. */
static struct index *task_text_index(const struct workspace *ws)
{
	static const char *const REMOVALS[] = {"DELETE FROM task WHERE row=?",
					       "DELETE FROM text WHERE rowid=?", NULL};
	static const struct collection TASK_TEXT = {
		.name = "task-text",
		.schema = "CREATE TABLE task(row INTEGER PRIMARY "
			  "KEY,project,status,name);" FULL_TEXT_TABLE,
		.add = add_task_text,
		.removals = REMOVALS,
		.has_full_text = true,
	};

	return index_of(ws, &TASK_TEXT);
}

/* Only for the hits that are kept: an excerpt costs far more than a rank. */
static void add_hit(struct index *ix, struct arena *a, const char *query, int64_t row,
		    struct search_hit hit, search_hit_list *hits)
{
	struct query q = sql_query(ix, "SELECT title," EXCERPT " FROM text(?) WHERE rowid=?", "tl",
				   query, row);

	if (!sql_next(&q))
		return;
	hit.title = str_dup(a, sql_bytes(&q, 0));
	hit.excerpt = str_dup(a, sql_bytes(&q, 1));
	vec_push(a, hits, hit);
}

static bool search_tasks(const struct workspace *ws, const struct search *search, const char *query,
			 search_hit_list *hits, struct err *e)
{
	struct index *ix = task_text_index(ws);
	struct arena *a = ws->arena;

	while (index_attempt(ix)) {
		*hits = (search_hit_list){0};
		task_shelves_refresh(ix, ws, NULL, TASK_ANY);
		for (struct query q = sql_query(
			     ix,
			     "SELECT row,project,status,name," SCORE
			     " FROM text(?) CROSS JOIN task ON row=text.rowid "
			     "WHERE project=coalesce(?,project) ORDER BY 5 DESC,2,4 LIMIT ?",
			     "tti", query, search->project, search->limit);
		     sql_next(&q);) {
			const struct task_file file = {sql_text(&q, 1, a),
						       (enum task_status)(sql_int(&q, 2) & 3),
						       .name = sql_text(&q, 3, a)};

			add_hit(ix, a, query, sql_int(&q, 0),
				(struct search_hit){"task", file.project, file.name,
						    task_status_names[file.status],
						    task_file_path(a, &file),
						    .score = sql_real(&q, 4)},
				hits);
		}
	}
	return index_result(ix, e);
}

static bool search_notes(const struct workspace *ws, const struct search *search, const char *query,
			 search_hit_list *hits, struct err *e)
{
	struct index *ix = note_index(ws);
	struct arena *a = ws->arena;

	while (index_attempt(ix)) {
		*hits = (search_hit_list){0};
		note_shelves_refresh(ix, ws, NULL);
		note_report_broken(ix, ws, NULL);
		for (struct query q =
			     sql_query(ix,
				       "SELECT " NOTE_COLUMNS "," SCORE
				       " FROM text(?) CROSS JOIN note ON row=text.rowid "
				       "WHERE project=coalesce(?,project) AND ?3 IN(-1,kind) ORDER "
				       "BY 5 DESC,2,name LIMIT ?4",
				       "ttii", query, search->project,
				       str_index(note_kind_names, search->kind), search->limit);
		     sql_next(&q);) {
			struct note_summary note = note_summary_of(&q, a);

			add_hit(ix, a, query, sql_int(&q, 0),
				(struct search_hit){note.kind, note.project, note.id, NULL,
						    note_path(a, &note), .score = sql_real(&q, 4)},
				hits);
		}
	}
	return index_result(ix, e);
}

bool search_workspace(const struct workspace *ws, const struct search *search,
		      search_hit_list *hits, struct err *e)
{
	const char *query = full_text_query(ws->arena, &search->words, " ");
	bool only_tasks = str_equal(search->kind, "task");
	search_hit_list tasks = {0};
	search_hit_list notes = {0};

	if (((!search->kind || only_tasks) && !search_tasks(ws, search, query, &tasks, e)) ||
	    (!only_tasks && !search_notes(ws, search, query, &notes, e)))
		return false;
	*hits = (search_hit_list){0};
	for (size_t t = 0, n = 0;
	     (t < tasks.len || n < notes.len) && hits->len < (size_t)search->limit;) {
		bool task_wins = n == notes.len ||
				 (t < tasks.len && tasks.items[t].score >= notes.items[n].score);

		vec_push(ws->arena, hits, task_wins ? tasks.items[t++] : notes.items[n++]);
		exposure_see_file(workspace_path(ws, "%s", hits->items[hits->len - 1].path));
	}
	return true;
}
