#include "team/template.h"

#include "base/asset.h"
#include "store/value.h"

bool template_load(const struct workspace *ws, const char *name, struct doc *d, struct err *e)
{
	const char *builtin = asset_get("templates", name);
	strv known;

	if (!workspace_names(ws, "templates", &known, e))
		return false;
	if (strv_has(&known, name))
		return doc_load(ws->arena, workspace_path(ws, "templates/%s.md", name), d, e);
	if (builtin)
		return doc_parse(ws->arena, name, str_of(builtin), d, e);
	strv_extend(ws->arena, &known, asset_names(ws->arena, "templates").items);
	return err_set(e, ERR_USAGE, "there is no template '%s'; choose from %s", name,
		       strv_summary(ws->arena, &known));
}

static void enter_stage(const struct doc *template, const struct heading *stage,
			struct doc *project)
{
	struct arena *a = template->arena;
	struct str rest = str_slice(template->text, stage->content, stage->end);
	strv settings = {0};

	for (struct str line; str_next(&rest, '\n', &line);)
		value_map_add(a, &settings, line);

	strv kinds = value_list(a, value_map_get(&settings, "allow"));
	struct str name = str_slice(stage->title, strlen("stage:"), stage->title.len);
	if (kinds.len)
		strv_push_unique(a, &kinds, "reviewer"); /* review is open in every phase */
	doc_set(project, "stage",
		str_or(value_map_get(&settings, "cone"), doc_get(project, "stage")));
	doc_set(project, "template_stage", str_dup(a, str_trim(name)));
	doc_set(project, "phase", value_map_get(&settings, "phase"));
	doc_set_list(project, "phase_allows", kinds.items);
}

bool template_start(const struct workspace *ws, const char *name, struct doc *project,
		    struct err *e)
{
	struct doc template;

	if (!template_load(ws, name, &template, e))
		return false;
	vec_each (heading, &template.headings) {
		if (str_starts(heading->title, "stage:")) {
			doc_set(project, "template", name);
			enter_stage(&template, heading, project);
			break;
		}
	}
	return true;
}
