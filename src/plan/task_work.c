#include "plan/task_work.h"

#include "base/text.h"
#include "git/branch.h"
#include "store/lock.h"
#include "store/project.h"

bool task_branch_name(const struct workspace *ws, const struct task *t, const char **name,
		      struct err *e)
{
	struct arena *a = ws->arena;
	const char *own =
		branch_name_is_valid(t->file.name)
			? t->file.name
			: str_format(a, "%03d-%s", t->file.seq, text_slug(a, t->file.slug));
	struct task_file namesake = t->file;
	strv projects;

	*name = str_format(a, "dacli/%s", own);
	if (!project_slugs(ws, &projects, e))
		return false;
	vec_each (project, &projects) {
		struct err absent;
		struct task other;

		namesake.project = *project;
		if (!str_equal(*project, t->file.project) &&
		    task_load(ws, &namesake, &other, &absent) && strcmp(other.id, t->id) < 0)
			*name = str_format(a, "dacli/%s/%s", text_slug(a, t->file.project), own);
	}
	return true;
}

static const char *lock_name(const struct workspace *ws, const char *id)
{
	return str_format(ws->arena, "task %s", id);
}

bool task_lock(const struct workspace *ws, const struct task *t, int *lock, struct err *e)
{
	return lock_try(ws, lock_name(ws, t->id), lock, e) &&
	       (*lock >= 0 ||
		err_set(e, ERR_REFUSED, "another dacli is working on %s; see `dacli runs list`",
			t->file.name));
}

bool task_id_is_locked(const struct workspace *ws, const char *id)
{
	return lock_is_held(ws, lock_name(ws, id));
}

bool task_is_locked(const struct workspace *ws, const struct task *t)
{
	return task_id_is_locked(ws, t->id);
}
