#include "store/task_index.h"

#include "base/clock.h"
#include "store/lineage.h"
#include "store/project_shelves.h"

#define TEXT(member) offsetof(struct task_summary, member)

/* The column `fields` holds the facts, and then these. */
static const size_t TEXTS[] = {
	TEXT(file.name), TEXT(id),     TEXT(title),	 TEXT(owner),	 TEXT(priority),
	TEXT(kind),	 TEXT(parent), TEXT(depends_on), TEXT(claimant), TEXT(completed),
};

static const char **text_of(struct task_summary *summary, size_t i)
{
	return (const char **)((char *)summary + TEXTS[i]);
}

static bool is_help(const char *entry)
{
	for (const char *const *start =
		     ARGV("blocked", "approved by ", "adopted by ", "reopened by ");
	     *start; start++)
		if (str_after(entry, *start))
			return true;
	return false;
}

static void set_pace(struct task_facts *facts, const char *claimed, const char *completed)
{
	double points = facts->sized ? estimate_expected(&facts->estimate) : 0;
	int64_t from_ms;
	int64_t to_ms;

	facts->timed = points > 0 && claimed && clock_parse_ms(claimed, &from_ms) &&
		       clock_parse_ms(completed, &to_ms) && to_ms >= from_ms;
	if (facts->timed)
		facts->hours_per_point = (double)(to_ms - from_ms) / 3600e3 / points;
}

/* Reads the lines of the log that format 0 gives a meaning. The last of each kind counts. */
static void read_log(const struct task *t, struct task_summary *summary)
{
	struct arena *a = t->doc.arena;
	strv lines = strv_split(a, doc_section(&t->doc, "Log"), '\n');
	const char *started = NULL; /* the first claim since it was last completed */

	vec_each (line, &lines) {
		struct str time;

		if (!strchr("-*+", **line))
			continue;

		const char *entry = log_line_split(*line, &time);
		const char *claimant = str_after(entry, "claimed by ");

		if (claimant)
			summary->claimant =
				str_dup(a, (struct str){claimant, strcspn(claimant, " ")});
		if (claimant && !started)
			started = str_dup(a, time);
		if (str_after(entry, "completed by ")) {
			summary->completed = str_dup(a, time);
			set_pace(&summary->facts, started, summary->completed);
			started = NULL;
		}
		summary->facts.needed_help |= is_help(entry);
	}
}

struct task_summary task_summarize(const struct task *t)
{
	checkbox_list criteria = task_criteria(t);
	strv dependencies = doc_list(&t->doc, "depends_on");
	struct task_summary summary = {
		.file = t->file,
		.id = t->id,
		.title = t->title,
		.owner = task_owner(t),
		.priority = task_priority(t),
		.kind = doc_get(&t->doc, "task_kind"),
		.parent = doc_link(&t->doc, "parent"),
		.depends_on =
			dependencies.len ? str_join(t->doc.arena, dependencies.items, "\n") : NULL,
		.facts = {.ticked = (int)criteria_ticked(&criteria),
			  .criteria = (int)criteria.len,
			  .lacks_id = !doc_get(&t->doc, "id"),
			  .lacks_title = !doc_title(&t->doc),
			  .has_lineage = doc_has_lineage(&t->doc)},
	};

	summary.facts.sized = task_estimate(t, &summary.facts.estimate);
	read_log(t, &summary);
	return summary;
}

/* Returns whether the task has any. All but the first to arrive were marked when they did. */
static bool mark_twins(struct index *ix, const struct task *t)
{
	int64_t row = sql_run(ix, "SELECT row FROM task WHERE id=? AND project=? LIMIT 1", "tt",
			      t->id, t->file.project);

	if (row)
		sql_run(ix, "UPDATE task SET twinned=1 WHERE row=?", "l", row);
	return row;
}

static void add_task(struct index *ix, const struct index_entry *entry)
{
	struct arena *a = entry->ws->arena;
	struct task t = {.file = {entry->shelf->project, (enum task_status)entry->shelf->part}};
	bool numbered = task_file_parse(entry->name, &t.file);
	const char *texts[COUNT_OF(TEXTS)];
	struct buf packed = {a};
	struct err conflict;

	task_adopt(&t, entry->doc ? *entry->doc : doc_new(a));

	struct task_summary summary = task_summarize(&t);
	summary.facts.broken =
		!entry->doc || !numbered || !doc_require_merged(&t.doc, entry->name, &conflict);
	for (size_t i = 0; i < COUNT_OF(TEXTS); i++)
		texts[i] = *text_of(&summary, i);
	buf_add(&packed, (struct str){(const char *)&summary.facts, sizeof(summary.facts)});
	buf_add(&packed, fields_pack(a, texts, COUNT_OF(TEXTS)));

	/* Counting takes no look inside a done task, so there only the name can decide. */
	bool is_uncounted = t.file.status == TASK_DONE ? !numbered : summary.facts.broken;
	bool is_sample = summary.facts.timed && !summary.facts.broken && t.file.status == TASK_DONE;
	const char *pace = is_sample ? str_format(a, "%.17g", summary.facts.hours_per_point) : NULL;
	sql_run(ix, "INSERT INTO task VALUES(?,?,?,?,?,?,?,?,?,?,?,?)", "ltiitttibtti", entry->row,
		t.file.project, t.file.status, numbered ? t.file.seq : -1, entry->name, t.file.slug,
		t.id, (int)mark_twins(ix, &t), buf_str(&packed), pace, doc_get(&t.doc, STAGE_KEY),
		(int)is_uncounted);
}

void task_summary_unpack(struct arena *a, struct str packed, struct task_summary *summary)
{
	const char *texts[COUNT_OF(TEXTS)] = {0};

	if (packed.len >= sizeof(summary->facts)) {
		memcpy(&summary->facts, packed.ptr, sizeof(summary->facts));
		fields_unpack(a, str_slice(packed, sizeof(summary->facts), packed.len), texts,
			      COUNT_OF(TEXTS));
	}
	for (size_t i = 0; i < COUNT_OF(TEXTS); i++)
		*text_of(summary, i) = texts[i];
	task_file_parse(str_or(summary->file.name, ""), &summary->file);
	summary->id = str_or(summary->id, "");
	summary->title = str_or(summary->title, "");
}

struct index *task_index(const struct workspace *ws)
{
	static const char *const REMOVALS[] = {"DELETE FROM task WHERE row=?",
					       "DELETE FROM memo WHERE row=?", NULL};
	static const struct collection TASKS = {
		.name = "tasks",
		.schema = "CREATE TABLE task(row INTEGER PRIMARY "
			  "KEY,project,status,seq,name,slug,id,twinned,fields,pace REAL,stage,"
			  "uncounted);"
			  "CREATE TABLE memo(row INTEGER PRIMARY KEY,memo);"
			  "CREATE INDEX by_twinned ON task(status,project) WHERE twinned;"
			  "CREATE INDEX by_uncounted ON task(project) WHERE uncounted;"
			  "CREATE INDEX by_stage ON task(stage) WHERE stage NOT NULL;"
			  "CREATE INDEX by_pace ON task(pace) WHERE pace NOT NULL;"
			  "CREATE INDEX by_status ON task(status,project);"
			  "CREATE INDEX by_id ON task(id,project,status);"
			  "CREATE INDEX by_seq ON task(seq,project);"
			  "CREATE INDEX by_slug ON task(slug)",
		.add = add_task,
		.removals = REMOVALS,
	};

	return index_of(ws, &TASKS);
}

static const char *status_folder(struct arena *a, const char *project, const char *status)
{
	return str_format(a, "projects/%s/tasks/%s", project, status);
}

void task_shelves_refresh(struct index *ix, const struct workspace *ws, const char *project,
			  unsigned edits_in)
{
	project_shelves_refresh(ix, ws, project, task_status_names, status_folder, edits_in);
}
