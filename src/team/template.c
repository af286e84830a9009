#include "team/template.h"

#include "base/asset.h"
#include "prose/list.h"
#include "store/value.h"
#include "team/named.h"

static const struct named_kind TEMPLATES = {"template", "templates", "see `dacli template list`"};

static struct template_stage stage_of(const struct doc *d, const struct heading *heading,
				      struct str name)
{
	struct arena *a = d->arena;
	struct str body = str_slice(d->text, heading->content, heading->end);
	strv settings = {0};

	for (struct str rest = body, line; str_next(&rest, '\n', &line);)
		value_map_add(a, &settings, line);

	struct template_stage stage = {
		.name = str_dup(a, str_trim(name)),
		.cone = value_map_get(&settings, "cone"),
		.phase = value_map_get(&settings, "phase"),
		.allows = value_list(a, value_map_get(&settings, "allow")),
		.gates = list_items(a, body),
	};
	if (stage.allows.len)
		strv_push_unique(a, &stage.allows, "reviewer"); /* review is open in every phase */
	return stage;
}

static void read_template(struct template *t)
{
	t->summary = doc_get(&t->doc, "summary");
	t->cost = doc_get(&t->doc, "cost");
	vec_each (heading, &t->doc.headings) {
		struct str name = heading->title;
		struct str label;

		if (str_next(&name, ':', &label) && str_is_nocase(label, "stage") && name.len)
			vec_push(t->doc.arena, &t->stages, stage_of(&t->doc, heading, name));
	}
}

static bool all_names(const struct workspace *ws, strv *own, strv *all, struct err *e)
{
	*all = asset_names(ws->arena, TEMPLATES.folder);
	if (!workspace_names(ws, TEMPLATES.folder, own, e))
		return false;
	vec_each (name, own)
		strv_push_unique(ws->arena, all, *name);
	strv_sort(all);
	return true;
}

bool template_load(const struct workspace *ws, const char *name, struct template *t, struct err *e)
{
	strv own;
	strv all;

	if (!all_names(ws, &own, &all, e))
		return false;
	if (!strv_has(&all, name))
		return err_set(e, ERR_USAGE, "there is no template '%s'; choose from %s", name,
			       strv_summary(ws->arena, &all));
	*t = (struct template){.name = name, .built_in = !strv_has(&own, name)};
	if (!(t->built_in ? doc_parse(ws->arena, name, str_of(asset_get(TEMPLATES.folder, name)),
				      &t->doc, e)
			  : named_load(ws, &TEMPLATES, name, &t->doc, e)))
		return false;
	read_template(t);
	return true;
}

bool template_load_all(const struct workspace *ws, template_list *templates, struct err *e)
{
	strv own;
	strv all;

	*templates = (template_list){0};
	if (!all_names(ws, &own, &all, e))
		return false;
	vec_each (name, &all) {
		struct template t;
		struct err broken;

		if (template_load(ws, *name, &t, &broken))
			vec_push(ws->arena, templates, t);
		else
			report_warning(ws->report, "skipped %s", broken.text);
	}
	return true;
}

bool template_add(struct workspace *ws, const char *name, struct err *e)
{
	const char *text = asset_get(TEMPLATES.folder, name);
	strv known = asset_names(ws->arena, TEMPLATES.folder);

	return text ? named_create(ws, &TEMPLATES, name, str_of(text), e)
		    : err_unknown(e, "built-in template", name, &known, TEMPLATES.how_to_list);
}

void template_enter(const struct template_stage *stage, struct doc *project)
{
	static const struct template_stage COMPLETE = {.name = TEMPLATE_COMPLETE};

	stage = stage ? stage : &COMPLETE;
	if (stage->cone)
		doc_set(project, "stage", stage->cone);
	doc_set(project, "template_stage", stage->name);
	doc_set(project, "phase", stage->phase);
	doc_set_list(project, "phase_allows", stage->allows.items);
}

bool template_start(const struct workspace *ws, const char *name, struct doc *project,
		    struct err *e)
{
	struct template t;

	if (!template_load(ws, name, &t, e))
		return false;
	if (t.stages.len) {
		doc_set(project, "template", name);
		template_enter(t.stages.items, project);
	}
	return true;
}
