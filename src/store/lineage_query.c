#include "store/lineage_query.h"

#include "base/fs.h"
#include "base/path.h"
#include "store/index.h"
#include "store/lock.h"
#include "store/note.h"

enum {
	MAX_DEPTH = 4 /* projects/<project>/tasks/<status> */
};

enum fact {
	PATH,
	TITLE,
	VERSION,
	MARKS,
	WIDE,
	FACT_COUNT
};

static struct str pack_facts(struct object object, const strv *marks)
{
	const struct doc *d = object.doc;
	const char *fields[FACT_COUNT] = {
		object.path, doc_title(d), doc_has_marks(d) ? object_version(object) : NULL,
		str_join(d->arena, marks->items, "\n"),
		str_equal(doc_choice(d, "scope", note_scope_names), "workspace") ? "y" : NULL};

	return fields_pack(d->arena, fields, FACT_COUNT);
}

static const struct object_facts *unpack_facts(struct arena *a, struct str packed)
{
	const char *fields[FACT_COUNT];

	if (!packed.len)
		return NULL;
	fields_unpack(a, packed, fields, FACT_COUNT);

	struct object_facts *facts = arena_new(a, struct object_facts);
	*facts = (struct object_facts){fields[PATH], fields[TITLE], fields[VERSION], fields[MARKS],
				       fields[WIDE]};
	return facts;
}

/* Takes `facts`, which a run with thousands of edges must not repeat. */
static void add_edge(struct index *ix, int64_t row, const char *object, const char *source,
		     struct str *facts)
{
	sql_run(ix, "INSERT OR IGNORE INTO edge VALUES(?,?,?,?)", "ttbl", object, source, *facts,
		row);
	*facts = str_of("");
}

static void add_document(struct index *ix, const struct index_entry *entry)
{
	struct arena *a = entry->ws->arena;

	if (!entry->doc || !doc_has_lineage(entry->doc))
		return;

	const struct object object = {str_format(a, "%s/%s.md", entry->shelf->path, entry->name),
				      entry->doc};
	const char *name = object_name(object);
	strv sources = doc_sources(entry->doc);
	strv marks = object_marks(object);
	struct str facts = pack_facts(object, &marks);

	/* Whatever the gate can refuse is found, even if its edges were deleted by hand. */
	for (size_t i = 0; !sources.len && i < marks.len; i++)
		add_edge(ix, entry->row, name,
			 str_format(a, ORIGIN_SOURCE "%s", mark_origin(marks.items[i])), &facts);
	vec_each (source, &sources) {
		const char *blank = str_after(*source, ORIGIN_SOURCE) ? NULL : strchr(*source, ' ');
		const char *first =
			blank ? str_dup(a, (struct str){*source, (size_t)(blank - *source)})
			      : *source;

		add_edge(ix, entry->row, name, first, &facts);
		if (blank)
			add_edge(ix, entry->row, first, blank + 1, &facts);
	}
}

/* Every folder that a clone would have, so that a new kind of document needs nothing here. */
static bool add_shelves(const struct workspace *ws, const char *folder, int depth,
			shelf_list *shelves, struct err *e)
{
	static const char *const LEFT_OUT[] = {"runs",	 "build",     "worktrees",
					       "agents", JOURNAL_DIR, NULL};
	strv names;

	if (depth)
		vec_push(ws->arena, shelves,
			 {folder, .sees_edits = true, .wraps = str_after(folder, "skills/")});
	if (depth == MAX_DEPTH)
		return true;
	if (!fs_list(ws->arena, workspace_path(ws, "%s", folder), "", &names, e))
		return false;
	vec_each (name, &names) {
		const char *path = depth ? path_join(ws->arena, folder, *name) : *name;

		if (!str_ends(path, ".md") && str_index(LEFT_OUT, path) < 0 &&
		    fs_is_dir(workspace_path(ws, "%s", path)) &&
		    !add_shelves(ws, path, depth + 1, shelves, e))
			return false;
	}
	return true;
}

bool lineage_edges(const struct workspace *ws, lineage_edge_list *edges, struct err *e)
{
	static const char *const REMOVALS[] = {"DELETE FROM edge WHERE row=?", NULL};
	static const struct collection LINEAGE = {
		.name = "lineage",
		.schema = "CREATE TABLE edge(object,source,facts,row,"
			  "PRIMARY KEY(object,source,facts,row))WITHOUT ROWID;"
			  "CREATE INDEX by_row ON edge(row)",
		.add = add_document,
		.removals = REMOVALS,
	};
	struct index *ix = index_of(ws, &LINEAGE);
	shelf_list shelves = {0};

	if (!add_shelves(ws, "", 0, &shelves, e))
		return false;
	while (index_attempt(ix)) {
		*edges = (lineage_edge_list){0};
		index_refresh(ix, "", &shelves);
		for (struct query q = sql_query(
			     ix, "SELECT object,source,facts FROM edge ORDER BY 1,2,3", "");
		     sql_next(&q);)
			vec_push(ws->arena, edges,
				 {sql_text(&q, 0, ws->arena), sql_text(&q, 1, ws->arena),
				  unpack_facts(ws->arena, sql_bytes(&q, 2))});
	}
	return index_result(ix, e);
}
