#include "github/marker.h"

const char *marker_for(const struct workspace *ws, const char *kind, const char *id)
{
	return str_format(ws->arena, MARKER_START "%s%s:%s ws:%s -->", kind ? "-" : "",
			  str_or(kind, ""), id, str_or(doc_get(&ws->config, "id"), ""));
}

const char *marker_in_project(struct arena *a, const char *marker, const char *project)
{
	return str_format(a, "%s" PROJECT_MARKER "%s -->", marker, project);
}

bool author_has_part(const json_t *item)
{
	return str_index(ARGV("OWNER", "MEMBER", "COLLABORATOR"),
			 str_or(js_get(item, "author_association"), "")) >= 0;
}

bool marker_author_counts(struct gh *gh, const json_t *item, bool *counts, struct err *e)
{
	const json_t *user = json_object_get(item, "user");
	const char *login;

	*counts = author_has_part(item) || str_equal(js_get(user, "type"), "Bot");
	if (*counts)
		return true;
	if (!gh_login(gh, &login, e))
		return false;
	*counts = str_equal(js_get(user, "login"), login);
	return true;
}

bool marker_find(struct gh *gh, const json_t *items, const char *marker, const json_t **found,
		 struct err *e)
{
	*found = NULL;
	for (size_t i = 0; i < json_array_size(items) && !*found; i++) {
		const json_t *item = json_array_get(items, i);
		bool counts = false;

		if (strstr(str_or(js_get(item, "body"), ""), marker) &&
		    !marker_author_counts(gh, item, &counts, e))
			return false;
		*found = counts ? item : NULL;
	}
	return true;
}
