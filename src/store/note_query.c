#include "base/path.h"
#include "store/exposure.h"
#include "store/mentions.h"
#include "store/note_index.h"
#include "store/project_shelves.h"
#include "store/task_ref.h"

enum field_name {
	NAME,
	ID,
	TITLE,
	ABOUT,
	AUTHOR,
	CREATED,
	SCOPE,
	BROKEN,
	HAS_LINEAGE,
	FIELD_COUNT,
};

enum damage {
	WHOLE,
	INCOMPLETE,
	UNREADABLE,
};

static void add_text(struct index *ix, const struct index_entry *entry, const struct doc *d)
{
	struct arena *a = entry->ws->arena;
	const char *origin = doc_get(d, "origin");
	strv paths = paths_mentioned(a, str_slice(d->text, d->body, d->text.len));

	strv_extend(a, &paths, paths_mentioned(a, str_of(origin)).items);
	vec_each (path, &paths)
		sql_run(ix, "INSERT OR IGNORE INTO mention VALUES(?,?,?)", "ltt", entry->row, *path,
			path_base(*path));
	sql_run(ix, "INSERT INTO text(rowid,title,body) VALUES(?,?,?)", "ltt", entry->row,
		doc_title(d), doc_prose(d));
}

static void add_note(struct index *ix, const struct index_entry *entry)
{
	struct arena *a = entry->ws->arena;
	const struct doc d = entry->doc ? *entry->doc : doc_new(a);
	const char *fields[FIELD_COUNT] = {
		[NAME] = entry->name,
		[ID] = doc_get(&d, "id"),
		[TITLE] = doc_title(&d),
		[ABOUT] = doc_link(&d, "about"),
		[AUTHOR] = doc_get(&d, "created_by"),
		[CREATED] = doc_get(&d, "created"),
		[SCOPE] = doc_choice(&d, "scope", note_scope_names),
		[BROKEN] = entry->doc ? NULL : "true",
		[HAS_LINEAGE] = doc_has_lineage(&d) ? "true" : NULL,
	};
	struct task_key subject = task_key_of(a, fields[ABOUT]);
	enum damage damage = fields[ID] && fields[TITLE] ? WHOLE : INCOMPLETE;

	/* A bare number or slug means a task of the note's own project. */
	if (!subject.project && !str_after(subject.text, "t-"))
		subject.project = entry->shelf->project;
	sql_run(ix, "INSERT INTO note VALUES(?,?,?,?,?,?,?,?,?,?,?,?)", "ltitittttibt", entry->row,
		entry->shelf->project, entry->shelf->part, entry->name, note_rank(&d),
		fields[CREATED], fields[SCOPE], subject.text, subject.project,
		entry->doc ? damage : UNREADABLE, fields_pack(a, fields, FIELD_COUNT),
		doc_link(&d, "against"));
	if (entry->doc)
		add_text(ix, entry, &d);
	if (doc_has_marks(&d))
		sql_run(ix, "INSERT INTO marked VALUES(?)", "l", entry->row);
}

struct index *note_index(const struct workspace *ws)
{
	static const char *const REMOVALS[] = {
		"DELETE FROM note WHERE row=?", "DELETE FROM mention WHERE row=?",
		"DELETE FROM marked WHERE row=?", "DELETE FROM text WHERE rowid=?", NULL};
	static const struct collection NOTES = {
		.name = "notes",
		.schema = "CREATE TABLE note(row INTEGER PRIMARY "
			  "KEY,project,kind,name,rank,created,scope,subject,"
			  "subject_project,damage,fields,against);"
			  "CREATE INDEX by_rank ON note(project,kind,rank,created DESC);"
			  "CREATE INDEX by_subject ON note(subject);"
			  "CREATE INDEX lessons ON note(scope) WHERE scope='workspace';"
			  "CREATE INDEX damaged ON note(damage) WHERE damage>0;"
			  "CREATE TABLE mention(row,path,base,PRIMARY KEY(row,path)) WITHOUT ROWID;"
			  "CREATE TABLE marked(row INTEGER PRIMARY KEY);"
			  "CREATE INDEX by_path ON mention(path);"
			  "CREATE INDEX by_base ON mention(base);" FULL_TEXT_TABLE,
		.add = add_note,
		.removals = REMOVALS,
		.has_full_text = true,
	};

	return index_of(ws, &NOTES);
}

void note_shelves_refresh(struct index *ix, const struct workspace *ws, const char *project)
{
	if (project || index_needs_refresh(ix))
		project_shelves_refresh(ix, ws, project, note_kind_names, note_folder, ~0U);
}

struct note_summary note_summary_of(const struct query *q, struct arena *a)
{
	const char *fields[FIELD_COUNT];

	fields_unpack(a, sql_bytes(q, 3), fields, FIELD_COUNT);
	const struct note_summary note = {
		.project = str_dup(a, sql_bytes(q, 1)),
		.kind = note_kind_names[sql_int(q, 2) & 3],
		.name = str_or(fields[NAME], ""),
		.id = str_or(fields[ID], str_or(fields[NAME], "")),
		.title = fields[TITLE],
		.about = fields[ABOUT],
		.author = fields[AUTHOR],
		.created = fields[CREATED],
		.scope = fields[SCOPE],
		.lacks_id = !fields[ID],
		.broken = fields[BROKEN] != NULL,
	};

	if (fields[HAS_LINEAGE])
		exposure_glimpse(
			(struct glimpse){note_path(a, &note), note.name, note.id, note.title});
	return note;
}

const char *note_path(struct arena *a, const struct note_summary *note)
{
	return str_format(a, "%s/%s.md", note_folder(a, note->project, note->kind), note->name);
}

bool note_load(const struct workspace *ws, const struct note_summary *note, struct doc *d,
	       struct err *e)
{
	return doc_load(ws->arena, workspace_path(ws, "%s", note_path(ws->arena, note)), d, e);
}

void note_report_broken(struct index *ix, const struct workspace *ws, const char *project)
{
	for (struct query q = sql_query(ix,
					"SELECT " NOTE_COLUMNS
					" FROM note INDEXED BY damaged WHERE damage>0 AND damage=2",
					"");
	     sql_next(&q);) {
		struct note_summary note = note_summary_of(&q, ws->arena);
		struct err problem;
		struct doc d;

		if ((!project || str_equal(note.project, project)) &&
		    index_first_mention(ix, note_path(ws->arena, &note)) &&
		    !note_load(ws, &note, &d, &problem))
			report_warning(ws->report, "skipped %s", problem.text);
	}
}

bool notes_find(const struct workspace *ws, const struct note_filter *filter,
		note_summary_list *notes, struct err *e)
{
	const char *keys[TASK_KEY_COUNT] = {0};
	struct index *ix = note_index(ws);
	struct buf sql = {ws->arena};

	if (filter->task)
		task_keys(ws->arena, &filter->task->file, filter->task->id, keys);
	buf_puts(&sql, "SELECT " NOTE_COLUMNS " FROM note WHERE ");
	buf_puts(&sql, filter->damaged ? "damage>0" : "+damage<2");
	buf_puts(&sql, filter->task
			       ? " AND subject IN(?1,?2,?3,?4) AND coalesce(subject_project,?5)=?5"
			       : "");
	buf_puts(&sql, filter->project ? " AND project=?6" : "");
	buf_puts(&sql, filter->kind ? " AND kind=?7" : "");
	buf_puts(&sql, filter->scope ? " AND scope=?8" : "");
	buf_puts(&sql, filter->blaming ? " AND against NOT NULL" : "");
	buf_puts(&sql, " ORDER BY +project,+kind,name");
	while (index_attempt(ix)) {
		*notes = (note_summary_list){0};
		note_shelves_refresh(ix, ws, filter->project);
		if (!filter->damaged)
			note_report_broken(ix, ws, filter->project);
		for (struct query q = sql_query(
			     ix, buf_text(&sql), "ttttttit", keys[0], keys[1], keys[2], keys[3],
			     filter->task ? filter->task->file.project : NULL, filter->project,
			     str_index(note_kind_names, filter->kind), filter->scope);
		     sql_next(&q);)
			vec_push(ws->arena, notes, note_summary_of(&q, ws->arena));
	}
	return index_result(ix, e);
}
