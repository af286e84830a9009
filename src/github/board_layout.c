#include "github/board_layout.h"

#include "store/value.h"

#define BOARD_KEY "github_project"

#define BOARD_PARTS "id number title url public closed"
#define FIELD_PARTS                                                                                \
	"... on ProjectV2FieldCommon { id name dataType } "                                        \
	"... on ProjectV2SingleSelectField { options { id name color description } }"
#define PAGE_PARTS "pageInfo { hasNextPage endCursor }"

/* A board is born with all but Blocked, and its built-in workflows use those names. */
static const char *const STATUSES[] = {"Todo", "In Progress", "Blocked", "Done", NULL};
static const char *const SEVERITIES[] = {"major", "moderate", "minor", "unspecified", NULL};

const struct field_spec BOARD_FIELDS[BOARD_FIELD_COUNT] = {
	[BOARD_STATUS] = {"Status", STATUSES},
	[BOARD_SEVERITY] = {"Severity", SEVERITIES},
	[BOARD_AREA] = {"Area"},
};

static const json_t *find_named(const json_t *items, const char *name)
{
	for (size_t i = 0; i < json_array_size(items); i++)
		if (str_is_nocase(str_of(js_get(json_array_get(items, i), "name")), name))
			return json_array_get(items, i);
	return NULL;
}

const char *board_option_id(const json_t *field, const char *name)
{
	return js_get(find_named(json_object_get(field, "options"), name), "id");
}

static const char *owner_of(const struct outlet *o, const char *key)
{
	return str_or(js_get(json_object_get(o->repository, "owner"), key), "");
}

/* Only among the boards of the repository's owner, so a stored id never follows a new link. */
static bool find_board(struct outlet *o, const struct project *p, const char *title,
		       const json_t **found, struct err *e)
{
	static const char QUERY[] =
		"query Boards($owner: ID!, $after: String) { node(id: $owner) { "
		"... on ProjectV2Owner { projectsV2(first: 100, after: $after, "
		"orderBy: {field: NUMBER, direction: ASC}) { nodes { " BOARD_PARTS " } " PAGE_PARTS
		" } } } }";
	struct datum *variables = datum_object(o->gh->ws->arena);
	strv stored = doc_map(&p->doc, BOARD_KEY);
	const char *id = value_map_get(&stored, "id");
	const json_t *boards;

	*found = NULL;
	put_text(variables, "owner", owner_of(o, "node_id"));
	if (!gh_query_list(o->gh, QUERY, variables, ARGV("node", "projectsV2"), &boards, e))
		return o->gh->failure == GH_FORBIDDEN &&
		       err_wrap(e, "boards need `gh auth refresh --scopes project`");
	for (size_t i = 0; i < json_array_size(boards); i++) {
		const json_t *board = json_array_get(boards, i);

		if ((id && str_equal(js_get(board, "id"), id)) ||
		    (!*found && str_equal(js_get(board, "title"), title) &&
		     !json_is_true(json_object_get(board, "closed"))))
			*found = board;
	}
	return true;
}

bool board_mutate(struct outlet *o, const char *mutation, const struct datum *variables,
		  const json_t **made, struct err *e)
{
	const json_t *data;

	if (!outlet_send(o, &(struct outward){.mutation = mutation, .fields = variables}, &data, e))
		return false;
	*made = json_object_get(json_object_get(data, "result"), "made");
	return js_get(*made, "id") || o->gh->ws->dry_run ||
	       err_set(e, ERR_FAILED, "GitHub did not say what it made; run this again");
}

static bool create_board(struct outlet *o, const char *title, const json_t **board, struct err *e)
{
	static const char MUTATION[] = "mutation CreateBoard($input: CreateProjectV2Input!) { "
				       "result: createProjectV2(input: $input) { "
				       "made: projectV2 { " BOARD_PARTS " } } }";
	struct datum *variables = datum_object(o->gh->ws->arena);
	struct datum *input = put_object(variables, "input");

	put_text(input, "ownerId", owner_of(o, "node_id"));
	put_text(input, "repositoryId", js_get(o->repository, "node_id"));
	put_text(input, "title", title);
	return board_mutate(o, MUTATION, variables, board, e);
}

static bool remember(struct outlet *o, const struct board *board, struct err *e)
{
	struct workspace *ws = o->gh->ws;
	auto_txn struct txn txn = {0};
	struct project p;

	if (!txn_begin(ws, &txn, e) || !project_load(ws, o->link.project, &p, e))
		return false;

	strv stored = doc_map(&p.doc, BOARD_KEY);
	if (str_equal(value_map_get(&stored, "id"), board->id))
		return true;
	doc_set_block(&p.doc, BOARD_KEY,
		      ARGV("number", str_format(ws->arena, "%d", board->number), "id", board->id,
			   "owner", owner_of(o, "login")));
	project_save(&txn, &p);
	return txn_commit(&txn, e);
}

static const char *type_of(const struct field_spec *spec)
{
	return spec->options ? "SINGLE_SELECT" : "TEXT";
}

static bool read_fields(struct outlet *o, struct board *board, struct err *e)
{
	static const char QUERY[] =
		"query Fields($board: ID!, $after: String) { node(id: $board) { "
		"... on ProjectV2 { fields(first: 100, after: $after) { "
		"nodes { " FIELD_PARTS " } " PAGE_PARTS " } } } }";
	struct datum *variables = datum_object(o->gh->ws->arena);
	const json_t *fields;

	put_text(variables, "board", board->id);
	if (!gh_query_list(o->gh, QUERY, variables, ARGV("node", "fields"), &fields, e))
		return false;
	for (size_t i = 0; i < BOARD_FIELD_COUNT; i++) {
		const struct field_spec *spec = &BOARD_FIELDS[i];
		const json_t *field = board->fields[i] = find_named(fields, spec->name);

		if (field && !str_equal(js_get(field, "dataType"), type_of(spec)))
			return err_set(e, ERR_REFUSED,
				       "the field %s of %s is not of the type %s; rename it there",
				       spec->name, board->url, type_of(spec));
	}
	return true;
}

/* The list replaces the old one, and an option that comes without its id loses its items. */
static size_t put_options(struct arena *a, const struct field_spec *spec, const json_t *field,
			  struct datum *input)
{
	struct datum *options = put_array(input, "singleSelectOptions");
	size_t added = 0;

	if (field)
		js_copy_members(a, json_object_get(field, "options"), options);
	for (const char *const *name = spec->options; *name; name++) {
		if (board_option_id(field, *name))
			continue;

		struct datum *option = push_object(options);
		put_text(option, "name", *name);
		put_text(option, "color", "GRAY");
		put_text(option, "description", "Set by dacli");
		added++;
	}
	return added;
}

static bool complete_field(struct outlet *o, struct board *board, enum board_field which,
			   struct err *e)
{
	static const char CREATE[] = "mutation CreateField($input: CreateProjectV2FieldInput!) { "
				     "result: createProjectV2Field(input: $input) { "
				     "made: projectV2Field { " FIELD_PARTS " } } }";
	static const char EXTEND[] = "mutation ExtendField($input: UpdateProjectV2FieldInput!) { "
				     "result: updateProjectV2Field(input: $input) { "
				     "made: projectV2Field { " FIELD_PARTS " } } }";
	struct arena *a = o->gh->ws->arena;
	const struct field_spec *spec = &BOARD_FIELDS[which];
	const json_t **field = &board->fields[which];
	struct datum *variables = datum_object(a);
	struct datum *input = put_object(variables, "input");
	size_t missing = spec->options ? put_options(a, spec, *field, input) : 0;

	if (*field) {
		put_text(input, "fieldId", js_get(*field, "id"));
		return !missing || board_mutate(o, EXTEND, variables, field, e);
	}
	put_text(input, "projectId", board->id);
	put_text(input, "name", spec->name);
	put_text(input, "dataType", type_of(spec));
	return board_mutate(o, CREATE, variables, field, e);
}

bool board_prepare(struct outlet *o, const struct project *p, struct board *board, struct err *e)
{
	const char *title = str_format(o->gh->ws->arena, "%s: %s",
				       str_or(js_get(o->repository, "name"), ""), p->slug);
	const json_t *found;

	if (!find_board(o, p, title, &found, e))
		return false;

	bool created = !found;
	if (created && !create_board(o, title, &found, e))
		return false;
	*board = (struct board){js_get(found, "id"), str_or(js_get(found, "title"), title),
				js_get(found, "url"), (int)js_get_int(found, "number"), created};
	if (!board->id)
		return true;
	/* A board has a visibility of its own. */
	if (!json_is_false(json_object_get(found, "public")) && !o->link.public_allowed)
		return err_set(
			e, ERR_REFUSED,
			"the board %s is public, and the link does not consent to that; make "
			"the board private",
			board->url);
	if (!remember(o, board, e) || !read_fields(o, board, e))
		return false;
	for (enum board_field which = 0; which < BOARD_FIELD_COUNT; which++)
		if (!complete_field(o, board, which, e))
			return false;
	return true;
}
