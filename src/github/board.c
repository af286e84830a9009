#include "github/board.h"

#include "base/fs.h"
#include "github/board_layout.h"
#include "github/issues.h"
#include "github/marker.h"
#include "store/note_query.h"
#include "store/task_query.h"

struct card {
	const struct issue *issue;
	const char *values[BOARD_FIELD_COUNT]; /* a NULL leaves the field as people set it */
};

struct boarding {
	struct outlet *outlet;
	struct board board;
	struct issue_index issues;
	VEC(struct card) cards;
	struct map items; /* those on the board, by their issue's node id */
	int added, updated, unchanged, unpushed;
};

static const char *label_value(const struct issue *issue, const char *prefix)
{
	vec_each (label, &issue->labels)
		if (str_after(*label, prefix))
			return str_after(*label, prefix);
	return NULL;
}

static void add_card(struct boarding *b, const struct issue *issue, enum task_status status)
{
	const char *severity = str_or(label_value(issue, "severity:"), "");
	bool is_option = str_index(BOARD_FIELDS[BOARD_SEVERITY].options, severity) >= 0;

	vec_push(b->items.arena, &b->cards,
		 {issue,
		  {[BOARD_STATUS] = BOARD_FIELDS[BOARD_STATUS].options[status],
		   [BOARD_SEVERITY] = is_option ? severity : NULL,
		   [BOARD_AREA] = label_value(issue, "area:")}});
}

static bool gather_cards(struct boarding *b, const char *project, struct err *e)
{
	const struct workspace *ws = b->outlet->gh->ws;
	const struct link *link = &b->outlet->link;
	note_summary_list findings;
	task_list tasks;

	if (!task_load_all(ws, project, TASK_ANY, &tasks, e) ||
	    !notes_find(ws, &(struct note_filter){project, "finding"}, &findings, e) ||
	    !issues_read(b->outlet->gh, link, "state=all", &b->issues, e))
		return false;
	vec_each (t, &tasks) {
		const struct issue *issue =
			issues_by_number(&b->issues, mapping_get(&t->doc, link->repo));

		issue = issue ? issue : issues_by_marker(&b->issues, marker_for(ws, NULL, t->id));
		if (issue)
			add_card(b, issue, t->file.status);
		b->unpushed += !issue;
	}
	vec_each (finding, &findings) {
		const char *marker = marker_for(ws, "finding-issue", finding->id);
		const struct issue *issue =
			issues_by_marker(&b->issues, marker_in_project(ws->arena, marker, project));

		issue = issue ? issue : issues_by_marker(&b->issues, marker);
		if (issue)
			add_card(b, issue, issue->is_open ? TASK_OPEN : TASK_DONE);
	}
	return true;
}

static bool take_item(struct boarding *b, const json_t *issue, struct err *e)
{
	const json_t *places = json_object_get(issue, "projectItems");
	const json_t *items = json_object_get(places, "nodes");

	for (size_t i = 0; i < json_array_size(items); i++) {
		json_t *item = json_array_get(items, i);

		if (str_equal(js_get(json_object_get(item, "project"), "id"), b->board.id)) {
			map_put(&b->items, str_or(js_get(issue, "id"), ""), item);
			return true;
		}
	}
	return (size_t)js_get_int(places, "totalCount") <= json_array_size(items) ||
	       err_set(e, ERR_REFUSED,
		       "issue %lld is on more boards than were read, so it might be added twice; "
		       "take it off some",
		       js_get_int(issue, "number"));
}

#define VALUE_OF(name)                                                                             \
	name ": fieldValueByName(name: \"" name "\") { "                                           \
	     "... on ProjectV2ItemFieldSingleSelectValue { optionId } "                            \
	     "... on ProjectV2ItemFieldTextValue { text } } "

/* From the issues' side, because a board's own list leaves out what was archived. */
static bool read_items(struct boarding *b, struct err *e)
{
	/* clang-format off */
	static const char QUERY[] =
		"query Items($repo: ID!, $after: String) { node(id: $repo) { ... on Repository { "
		"issues(first: 100, after: $after) { pageInfo { hasNextPage endCursor } "
		"nodes { id number projectItems(first: 20, includeArchived: true) { totalCount "
		"nodes { id isArchived project { id } "
		VALUE_OF("Status") VALUE_OF("Severity") VALUE_OF("Area") "} } } } } } }";
	/* clang-format on */
	struct datum *variables = datum_object(b->items.arena);
	const json_t *issues;

	put_text(variables, "repo", js_get(b->outlet->repository, "node_id"));
	if (!gh_query_list(b->outlet->gh, QUERY, variables, ARGV("node", "issues"), &issues, e))
		return false;
	for (size_t i = 0; i < json_array_size(issues); i++)
		if (!take_item(b, json_array_get(issues, i), e))
			return false;
	return true;
}

static bool add_item(struct boarding *b, const struct issue *issue, const json_t **item,
		     struct err *e)
{
	static const char MUTATION[] =
		"mutation AddItem($input: AddProjectV2ItemByIdInput!) { "
		"result: addProjectV2ItemById(input: $input) { made: item { id } } }";
	struct datum *variables = datum_object(b->items.arena);
	struct datum *input = put_object(variables, "input");

	put_text(input, "projectId", b->board.id);
	put_text(input, "contentId", issue->node_id);
	return board_mutate(b->outlet, MUTATION, variables, item, e);
}

static bool set_value(struct boarding *b, const json_t *item, enum board_field which,
		      const char *wanted, bool *changed, struct err *e)
{
	static const char MUTATION[] =
		"mutation SetValue($input: UpdateProjectV2ItemFieldValueInput!) { "
		"result: updateProjectV2ItemFieldValue(input: $input) { made: projectV2Item { id } "
		"} }";
	const json_t *field = b->board.fields[which];
	const json_t *present = json_object_get(item, BOARD_FIELDS[which].name);
	bool is_select = BOARD_FIELDS[which].options;
	const char *value = is_select ? str_or(board_option_id(field, wanted), wanted) : wanted;
	struct datum *variables = datum_object(b->items.arena);
	struct datum *input = put_object(variables, "input");

	if (str_equal(js_get(present, is_select ? "optionId" : "text"), value))
		return true;
	*changed = true;
	put_text(input, "projectId", b->board.id);
	put_text(input, "itemId", js_get(item, "id"));
	put_text(input, "fieldId", js_get(field, "id"));
	put_text(put_object(input, "value"), is_select ? "singleSelectOptionId" : "text", value);
	return board_mutate(b->outlet, MUTATION, variables, &item, e);
}

static bool place(struct boarding *b, const struct card *card, struct err *e)
{
	const json_t *item = map_get(&b->items, card->issue->node_id);
	bool is_archived = json_is_true(json_object_get(item, "isArchived"));
	bool is_new = !item;
	bool changed = false;

	if (is_new && !add_item(b, card->issue, &item, e))
		return false;
	for (enum board_field which = 0; which < BOARD_FIELD_COUNT && !is_archived; which++)
		if (card->values[which] &&
		    !set_value(b, item, which, card->values[which], &changed, e))
			return false;
	b->added += is_new;
	b->updated += !is_new && changed;
	b->unchanged += !is_new && !changed;
	return true;
}

bool board_sync(struct outlet *o, const struct project *p, struct datum *result, struct err *e)
{
	struct boarding b = {o, .items = {o->gh->ws->arena}};
	auto_close int lock = -1;

	if (!issues_lock(o->gh->ws, &o->link, &lock, e) || !gather_cards(&b, p->slug, e) ||
	    !board_prepare(o, p, &b.board, e) || (!b.board.created && !read_items(&b, e)))
		return false;
	vec_each (card, &b.cards)
		if (!place(&b, card, e))
			return err_wrap(e, "issue %d", card->issue->number);
	put_text(result, "project", p->slug);
	put_text(result, "title", b.board.title);
	put_text(result, "url", b.board.url);
	put_bool(result, "created", b.board.created);
	put_int(result, "added", b.added);
	put_int(result, "updated", b.updated);
	put_int(result, "unchanged", b.unchanged);
	put_int(result, "unpushed", b.unpushed);
	if (b.unpushed)
		report_warning(o->gh->ws->report,
			       "tasks with no issue are left off (%d); see `dacli github push %s`",
			       b.unpushed, p->slug);
	return true;
}
