#include "store/project_shelves.h"

#include "store/project.h"

void project_shelves_refresh(struct index *ix, const struct workspace *ws, const char *project,
			     const char *const *parts, folder_namer *folder_of, unsigned edits_in)
{
	struct arena *a = ws->arena;
	shelf_list shelves = {0};
	strv projects = {0};
	struct err e;

	if (project)
		strv_push(a, &projects, project);
	else if (!project_slugs(ws, &projects, &e))
		index_fail(ix, &e);
	vec_each (slug, &projects)
		for (int part = 0; parts[part]; part++)
			vec_push(a, &shelves,
				 {folder_of(a, *slug, parts[part]), *slug, part,
				  edits_in >> part & 1});
	index_refresh(ix, project ? str_format(a, "projects/%s/", project) : "", &shelves);
}
