#include "store/event_query.h"

#include <ctype.h>

#include "base/fs.h"
#include "base/path.h"
#include "store/agent.h"
#include "store/index.h"
#include "store/task_ref.h"

enum {
	DAY_DEPTH = 3
}; /* events/YYYY/MM/DD */

enum state {
	SETTLED,
	UNAPPLIED,
	BROKEN,
};

#define IS_CORRECTION "kind IN('" RETRACTION_EVENT "','" REINSTATEMENT_EVENT "')"

/* The event has not been undone. No query sees the others. */
#define STANDS(id)                                                                                 \
	"(SELECT total(iif(kind='" RETRACTION_EVENT "',1,-1))<=0 FROM event c "                    \
	"INDEXED BY corrections WHERE " IS_CORRECTION " AND link=" id ")"

/* A dismissal's subject is a ULID, which its key spells with "t-". */
#define IS_DISMISSED                                                                               \
	"EXISTS(SELECT 1 FROM event d INDEXED BY by_subject "                                      \
	"WHERE d.subject IN('t-'||event.id,event.id) AND d.kind='dismissal' "                      \
	"AND " STANDS("d.id") ")"
#define IS_PENDING "(state=1 AND NOT " IS_DISMISSED ")"

#define BROKEN_PATHS "SELECT path FROM event INDEXED BY unsettled WHERE state>0 AND state=2"

/* The task that a renumbering gave the event to. */
#define MEANT(id) "(SELECT min(task) FROM redirect WHERE event=" id " AND " STANDS("maker") ")"
#define REDIRECTED_BY "(SELECT event FROM redirect WHERE maker=?)"

static void apply_redirects(struct index *ix, const char *maker)
{
	/* The update reads every event, and most corrections are not of a renumbering. */
	if (sql_run(ix, "SELECT EXISTS" REDIRECTED_BY, "t", maker))
		sql_run(ix,
			"UPDATE event SET meant=" MEANT("event.id") " WHERE id IN" REDIRECTED_BY,
			"t", maker);
}

static void add_redirects(struct index *ix, int64_t row, const struct event *renumber)
{
	strv lines = strv_split(renumber->doc.arena, renumber->body, '\n');

	for (size_t i = 1; i < lines.len; i++)
		sql_run(ix, "INSERT INTO redirect VALUES(?,?,?,?)", "lttt", row, renumber->id,
			lines.items[i], renumber->about);
	apply_redirects(ix, renumber->id);
}

static void add_event(struct index *ix, const struct index_entry *entry)
{
	struct arena *a = entry->ws->arena;
	struct event event = {.path = str_format(a, "%s/%s.md", entry->shelf->path, entry->name)};
	struct err invalid;

	if (!entry->doc || !event_parse(entry->doc, &event, &invalid)) {
		sql_run(ix, "INSERT INTO event(row,path,state) VALUES(?,?,?)", "lti", entry->row,
			event.path, BROKEN);
		return;
	}

	struct task_key subject = task_key_of(a, event.about);
	sql_run(ix, "INSERT INTO event VALUES(?,?,?,?,?,?,?,?,?,?,?," MEANT("?4") ")",
		"ltitttttttt", entry->row, event.path, event.pending ? UNAPPLIED : SETTLED,
		event.id, event.kind, event.author, event.created, event.about, subject.text,
		subject.project, doc_get(entry->doc, PANEL_KEY));
	if (str_equal(event.kind, RENUMBER_EVENT))
		add_redirects(ix, entry->row, &event);
	if (event_is_correction(&event))
		apply_redirects(ix, event.about);
}

static struct index *event_index(const struct workspace *ws)
{
	static const char *const REMOVALS[] = {"DELETE FROM event WHERE row=?",
					       "UPDATE event SET meant=(SELECT min(task) FROM "
					       "redirect WHERE event=id AND row<>?1) "
					       "WHERE row IN(SELECT e.row FROM redirect r CROSS "
					       "JOIN event e ON id=event WHERE r.row=?1)",
					       "DELETE FROM redirect WHERE row=?", NULL};
	static const struct collection EVENTS = {
		.name = "events",
		.schema = "CREATE TABLE event(row INTEGER PRIMARY "
			  "KEY,path,state,id,kind,author,created,link,"
			  "link_key,link_project,panel,meant,about AS(coalesce(meant,link)),"
			  "subject AS(coalesce(meant,link_key)),"
			  "subject_project AS(iif(meant IS NULL,link_project,NULL)));"
			  "CREATE TABLE redirect(row,maker,event,task);"
			  "CREATE INDEX by_maker ON redirect(maker);"
			  "CREATE INDEX by_event ON redirect(event);"
			  "CREATE INDEX by_subject ON event(subject);"
			  "CREATE INDEX by_kind ON event(kind);"
			  "CREATE INDEX by_author ON event(author);"
			  "CREATE INDEX corrections ON event(link,kind) WHERE " IS_CORRECTION ";"
			  "CREATE INDEX unsettled ON event(state) WHERE state>0",
		.add = add_event,
		.removals = REMOVALS,
	};

	return index_of(ws, &EVENTS);
}

static bool add_day_shelves(const struct workspace *ws, const char *folder, int depth,
			    shelf_list *shelves, struct err *e)
{
	strv names;

	if (depth == DAY_DEPTH) {
		vec_push(ws->arena, shelves, {folder});
		return true;
	}
	if (!fs_list(ws->arena, path_join(ws->arena, ws->dir, folder), "", &names, e))
		return false;
	vec_each (name, &names)
		if ((isdigit((unsigned char)**name) || !str_after(folder, EVENTS_ARCHIVE)) &&
		    !add_day_shelves(ws, path_join(ws->arena, folder, *name), depth + 1, shelves,
				     e))
			return false;
	return true;
}

/* dacli replaces files, which their folder shows. People only have cause to edit the unsettled. */
static void refresh(struct index *ix, const struct workspace *ws)
{
	struct map edited = {ws->arena};
	shelf_list shelves = {0};
	struct err e;

	if (!add_day_shelves(ws, "events", 0, &shelves, &e) ||
	    !add_day_shelves(ws, EVENTS_ARCHIVE, 0, &shelves, &e))
		index_fail(ix, &e);
	for (struct query q = sql_query(
		     ix, "SELECT row,path FROM event INDEXED BY unsettled WHERE state>0", "");
	     sql_next(&q);)
		if (!index_row_is_current(ix, sql_int(&q, 0)))
			map_put(&edited, path_dir(ws->arena, str_dup(ws->arena, sql_bytes(&q, 1))),
				ix);
	vec_each (shelf, &shelves)
		shelf->sees_edits = map_get(&edited, shelf->path);
	index_refresh(ix, "", &shelves);
}

static void report_broken(struct index *ix, const struct workspace *ws)
{
	for (struct query q = sql_query(ix, BROKEN_PATHS, ""); sql_next(&q);) {
		const char *path = str_dup(ws->arena, sql_bytes(&q, 0));
		struct event event;
		struct err problem;

		if (index_first_mention(ix, path) && !event_load(ws, path, &event, &problem))
			report_warning(ws->report, "skipped %s", problem.text);
	}
}

/* Refreshes, then starts `SELECT <columns> FROM event WHERE <the filter> <tail>`. */
static struct query select_events(struct index *ix, const struct workspace *ws,
				  const struct event_filter *filter, const char *columns,
				  const char *tail)
{
	struct arena *a = ws->arena;
	const char *keys[TASK_KEY_COUNT] = {task_key_of(a, filter->about).text};
	bool by_subject = filter->task || filter->about;
	struct buf sql = {a};

	if (filter->task)
		task_keys(a, &filter->task->file, filter->task->id, keys);
	buf_printf(&sql, "SELECT %s FROM event %s WHERE state<2", columns,
		   by_subject	     ? "INDEXED BY by_subject"
		   : filter->pending ? "INDEXED BY unsettled"
				     : "");
	buf_puts(&sql, by_subject ? " AND subject IN(?1,?2,?3,?4)" : "");
	buf_puts(&sql, filter->task ? " AND coalesce(subject_project,?5)=?5" : "");
	buf_puts(&sql, filter->kind ? " AND kind=?6" : "");
	buf_puts(&sql, filter->by_panel ? " AND panel NOT NULL" : "");
	buf_puts(&sql, filter->author ? " AND author=?7" : "");
	buf_puts(&sql, filter->id_prefix ? " AND substr(id,1,length(?8))=upper(?8)" : "");
	buf_puts(&sql, filter->since ? " AND created>=?9" : "");
	buf_puts(&sql, ws->seat ? " AND (author=?10 OR author NOT GLOB 'a-" SEAT_ROLE "-*')" : "");
	buf_puts(&sql, filter->pending ? " AND state>0 AND " IS_PENDING : "");
	buf_puts(&sql, " AND " STANDS("event.id"));
	buf_puts(&sql, tail);

	if (index_needs_refresh(ix))
		refresh(ix, ws);
	report_broken(ix, ws);
	return sql_query(ix, buf_text(&sql), "tttttttttt", keys[0], keys[1], keys[2], keys[3],
			 filter->task ? filter->task->file.project : NULL, filter->kind,
			 filter->author, filter->id_prefix, filter->since, ws->seat);
}

/* Without the top folder, which may be the archive. */
static int oldest_first(const void *x, const void *y)
{
	return strcmp(strchrnul(((const struct event *)x)->path, '/'),
		      strchrnul(((const struct event *)y)->path, '/'));
}

void events_sort(event_list *events)
{
	vec_sort(events, oldest_first);
}

bool events_outline(const struct workspace *ws, const struct event_filter *filter,
		    event_list *events, struct err *e)
{
	struct arena *a = ws->arena;
	/* SQLite sorts a long list several times more slowly than qsort does. */
	const char *tail =
		filter->newest
			? str_format(a, " ORDER BY substr(path,instr(path,'/')) DESC LIMIT %d",
				     filter->newest)
			: "";
	struct index *ix = event_index(ws);

	*events = (event_list){0};
	while (index_attempt(ix)) {
		events->len = 0;
		for (struct query q = select_events(ix, ws, filter,
						    "path," IS_PENDING ",about,id,kind", tail);
		     sql_next(&q);)
			vec_push(a, events,
				 {.path = str_dup(a, sql_bytes(&q, 0)),
				  .pending = sql_int(&q, 1),
				  .about = sql_text(&q, 2, a),
				  .id = sql_text(&q, 3, a),
				  .kind = sql_text(&q, 4, a)});
	}
	events_sort(events);
	return index_result(ix, e);
}

bool event_fill_in(const struct workspace *ws, struct event *event)
{
	const struct event outline = *event;
	struct err broken;

	if (!event_load(ws, outline.path, event, &broken)) {
		report_warning(ws->report, "skipped %s", broken.text);
		return false;
	}
	event->about = outline.about;
	event->pending = event->pending && outline.pending;
	return true;
}

bool events_find(const struct workspace *ws, const struct event_filter *filter, event_list *events,
		 struct err *e)
{
	event_list outlines;

	*events = (event_list){0};
	if (!events_outline(ws, filter, &outlines, e))
		return false;
	vec_each (event, &outlines)
		if (event_fill_in(ws, event) && (event->pending || !filter->pending))
			vec_push(ws->arena, events, *event);
	return true;
}

bool events_count(const struct workspace *ws, const struct event_filter *filter, int *count,
		  struct err *e)
{
	struct index *ix = event_index(ws);

	while (index_attempt(ix)) {
		struct query q = select_events(ix, ws, filter, "count(*)", "");

		*count = sql_next(&q) ? (int)sql_int(&q, 0) : 0;
	}
	return index_result(ix, e);
}

bool events_broken(const struct workspace *ws, strv *paths, struct err *e)
{
	struct index *ix = event_index(ws);

	while (index_attempt(ix)) {
		*paths = (strv){0};
		refresh(ix, ws);
		for (struct query q = sql_query(ix, BROKEN_PATHS " ORDER BY path", "");
		     sql_next(&q);)
			strv_push(ws->arena, paths, str_dup(ws->arena, sql_bytes(&q, 0)));
	}
	return index_result(ix, e);
}

bool events_tally(const struct workspace *ws, const struct event_filter *filter,
		  enum event_grouping grouping, struct map *counts, struct err *e)
{
	static const char *const COLUMNS[] = {[EVENTS_BY_AUTHOR] = "author,count(*)",
					      [EVENTS_BY_SUBJECT] = "about,count(*)",
					      [EVENTS_BY_KIND] = "kind,count(*)"};
	const char *columns = COLUMNS[grouping];
	struct index *ix = event_index(ws);

	while (index_attempt(ix)) {
		*counts = (struct map){ws->arena};
		for (struct query q = select_events(ix, ws, filter, columns, " GROUP BY 1");
		     sql_next(&q);)
			*map_counter(counts, str_dup(ws->arena, sql_bytes(&q, 0))) =
				(int)sql_int(&q, 1);
	}
	return index_result(ix, e);
}
