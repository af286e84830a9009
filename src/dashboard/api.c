#include "dashboard/api.h"

#include "base/text.h"
#include "store/consent.h"
#include "store/index.h"
#include "store/project.h"

enum {
	MAX_WARNINGS = 5,
	MAX_LIMIT = 1000,
	DEFAULT_LIMIT = 25,
};

static const struct route {
	const char *name;
	endpoint *answer;
	bool needs_ref;
} ROUTES[] = {
	{"board", api_board},
	{"graph", api_graph},
	{"burndown", api_burndown},
	{"runs", api_runs},
	{"spend", api_spend},
	{"task", api_task, .needs_ref = true},
	{"run", api_run, .needs_ref = true},
	{"brief", api_brief, .needs_ref = true},
	{"transcript", api_transcript, .needs_ref = true},
	{"diff", api_diff, .needs_ref = true},
	{"evidence", api_evidence, .needs_ref = true},
};

struct collector {
	struct reporter reporter;
	struct datum *warnings;
};

static void collect(struct reporter *self, enum report_level level, const char *text)
{
	struct datum *warnings = ((struct collector *)self)->warnings;

	if (level == REPORT_WARNING && warnings->len < MAX_WARNINGS)
		put_text(warnings, NULL, text);
}

static bool read_line(const struct parameters *given, const char *name, const char **line,
		      struct err *e)
{
	struct str text = str_of(given->get(given->context, name));

	*line = text.len ? text.ptr : NULL;
	return (text_is_utf8(text) && text_is_line(text)) ||
	       err_set(e, ERR_USAGE, "`%s` must be one line of UTF-8", name);
}

static bool read_number(const struct parameters *given, const char *name, int *number,
			struct err *e)
{
	const char *text = given->get(given->context, name);

	return !text || str_to_int(str_of(text), number) ||
	       err_set(e, ERR_USAGE, "`%s` must be a whole number from 0 up", name);
}

static bool read_request(const struct route *route, const struct parameters *given,
			 struct request *request, struct err *e)
{
	struct project project;

	if (!read_line(given, "project", &request->project, e) ||
	    !read_line(given, "ref", &request->ref, e) ||
	    !read_line(given, "words", &request->words, e) ||
	    !read_number(given, "limit", &request->limit, e) ||
	    !read_number(given, "tail", &request->tail, e) ||
	    !read_number(given, "cursor", &request->cursor, e))
		return false;
	if (request->limit > MAX_LIMIT)
		return err_set(e, ERR_USAGE, "`limit` must be at most %d", MAX_LIMIT);
	if (route->needs_ref && !request->ref)
		return err_set(e, ERR_USAGE, "`ref` is missing");
	return !request->project || project_choose(request->ws, request->project, &project, e);
}

static bool call(const struct route *route, const struct workspace *ws,
		 const struct parameters *given, struct datum *result, struct err *e)
{
	struct request request = {ws, .limit = DEFAULT_LIMIT};
	bool ok = read_request(route, given, &request, e) && route->answer(&request, result, e);

	indexes_close(ws);
	return ok;
}

bool api_call(struct arena *a, const char *root, const char *name, const struct parameters *given,
	      struct datum *result, struct err *e)
{
	struct collector collector = {{collect}, put_array(result, "warnings")};
	struct workspace ws = {.arena = a, .report = &collector.reporter};

	for (size_t i = 0; i < COUNT_OF(ROUTES); i++)
		if (str_equal(ROUTES[i].name, name))
			return workspace_open_at(&ws, root, e) &&
			       consent_require_for_tracked(&ws, e) &&
			       call(&ROUTES[i], &ws, given, result, e);
	return err_set(e, ERR_NOT_FOUND, "there is no such endpoint; start from api/state");
}
