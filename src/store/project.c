#include "store/project.h"

#include "base/fs.h"
#include "base/path.h"

const char *project_path(struct arena *a, const char *slug)
{
	return str_format(a, "projects/%s/project.md", slug);
}

static const char *file_of(const struct workspace *ws, const char *slug)
{
	return workspace_path(ws, "%s", project_path(ws->arena, slug));
}

bool project_slugs(const struct workspace *ws, strv *slugs, struct err *e)
{
	strv names;

	*slugs = (strv){0};
	if (!fs_list(ws->arena, workspace_path(ws, "projects"), "", &names, e))
		return false;
	vec_each (name, &names)
		if (**name != '_' && fs_exists(file_of(ws, *name)))
			strv_push(ws->arena, slugs, *name);
	return true;
}

bool project_exists(const struct workspace *ws, const char *slug)
{
	return path_is_name(slug) && fs_exists(file_of(ws, slug));
}

bool project_load(const struct workspace *ws, const char *slug, struct project *p, struct err *e)
{
	strv known;

	if (!project_exists(ws, slug)) {
		if (project_slugs(ws, &known, e))
			err_unknown(e, "project", slug, &known, "see `dacli project list`");
		return false;
	}
	if (!doc_load(ws->arena, file_of(ws, slug), &p->doc, e))
		return false;
	p->slug = slug;
	p->title = str_or(doc_title(&p->doc), slug);
	return true;
}

bool project_load_all(const struct workspace *ws, project_list *projects, struct err *e)
{
	strv slugs;

	*projects = (project_list){0};
	if (!project_slugs(ws, &slugs, e))
		return false;
	vec_each (slug, &slugs) {
		struct project p;
		struct err broken;

		if (project_load(ws, *slug, &p, &broken))
			vec_push(ws->arena, projects, p);
		else
			report_warning(ws->report, "skipped %s", broken.text);
	}
	return true;
}

bool project_choose(const struct workspace *ws, const char *slug, struct project *p, struct err *e)
{
	strv slugs;

	if (slug)
		return project_load(ws, slug, p, e);
	if (!project_slugs(ws, &slugs, e))
		return false;
	if (!slugs.len)
		return err_set(e, ERR_NOT_FOUND,
			       "there is no project yet; run `dacli project add <title>`");
	if (slugs.len > 1)
		return err_set(e, ERR_USAGE, "there are several projects (%s); give --project",
			       strv_summary(ws->arena, &slugs));
	return project_load(ws, slugs.items[0], p, e);
}

void project_save(struct txn *txn, const struct project *p)
{
	txn_put(txn, project_path(txn->ws->arena, p->slug), p->doc.text);
}
