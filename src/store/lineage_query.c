#include "store/lineage_query.h"

#include "base/fs.h"
#include "base/path.h"
#include "store/index.h"
#include "store/lock.h"

enum {
	MAX_DEPTH = 4 /* projects/<project>/tasks/<status> */
};

static void add_edge(struct index *ix, int64_t row, struct lineage_edge edge)
{
	sql_run(ix, "INSERT INTO edge VALUES(?,?,?,?)", "lttt", row, edge.object, edge.source,
		edge.path);
}

static void add_document(struct index *ix, const struct index_entry *entry)
{
	struct arena *a = entry->ws->arena;

	if (!entry->doc || !doc_has_lineage(entry->doc))
		return;

	const char *path = str_format(a, "%s/%s.md", entry->shelf->path, entry->name);
	const char *name = object_name((struct object){path, entry->doc});
	strv sources = doc_sources(entry->doc);
	strv marks = object_marks((struct object){path, entry->doc});

	/* Whatever the gate can refuse is found, even if its edges were deleted by hand. */
	for (size_t i = 0; !sources.len && i < marks.len; i++)
		add_edge(ix, entry->row,
			 (struct lineage_edge){
				 name,
				 str_format(a, ORIGIN_SOURCE "%s", mark_origin(marks.items[i])),
				 path});
	vec_each (source, &sources) {
		const char *blank = str_after(*source, ORIGIN_SOURCE) ? NULL : strchr(*source, ' ');
		const char *first =
			blank ? str_dup(a, (struct str){*source, (size_t)(blank - *source)})
			      : *source;

		add_edge(ix, entry->row, (struct lineage_edge){name, first, path});
		if (blank)
			add_edge(ix, entry->row, (struct lineage_edge){first, blank + 1});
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
		vec_push(ws->arena, shelves, {folder, .sees_edits = true});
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
		.schema = "CREATE TABLE edge(row,object,source,path);"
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
			     ix,
			     "SELECT object,source,max(path) FROM edge GROUP BY 1,2 ORDER BY 1,2",
			     "");
		     sql_next(&q);)
			vec_push(ws->arena, edges,
				 {sql_text(&q, 0, ws->arena), sql_text(&q, 1, ws->arena),
				  sql_text(&q, 2, ws->arena)});
	}
	return index_result(ix, e);
}
