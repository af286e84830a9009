#include "plan/branch_name.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "git/branch.h"
#include "store/project.h"

static const char *last_part(struct arena *a, const struct task_file *file)
{
	return branch_name_is_valid(file->name)
		       ? file->name
		       : str_format(a, "%03d-%s", file->seq, text_slug(a, file->slug));
}

static const char *record_path(struct arena *a, const char *branch)
{
	return str_format(a, "retired/%s.md", branch);
}

static bool is_retired(const struct workspace *ws, const struct task *t, const char *branch)
{
	struct err absent;
	struct doc d;

	return doc_load(ws->arena, workspace_path(ws, "%s", record_path(ws->arena, branch)), &d,
			&absent) &&
	       !str_equal(doc_get(&d, "task"), t->id);
}

static bool has_older_namesake(const struct workspace *ws, const struct task *t,
			       const strv *projects)
{
	struct task_file namesake = t->file;

	vec_each (project, projects) {
		struct err absent;
		struct task other;

		namesake.project = *project;
		if (!str_equal(*project, t->file.project) &&
		    task_load(ws, &namesake, &other, &absent) && strcmp(other.id, t->id) < 0)
			return true;
	}
	return false;
}

bool task_branch_name(const struct workspace *ws, const struct task *t, const char **name,
		      struct err *e)
{
	struct arena *a = ws->arena;
	const char *last = last_part(a, &t->file);
	const char *project = text_slug(a, t->file.project);
	strv projects;

	if (!project_slugs(ws, &projects, e))
		return false;
	*name = str_format(a, TASK_BRANCHES "%s", last);
	if (!is_retired(ws, t, *name) && !has_older_namesake(ws, t, &projects))
		return true;
	*name = str_format(a, TASK_BRANCHES "%s/%s", project, last);
	/* A project can be removed and made again, and then counts from 1 again. */
	for (int n = 2; is_retired(ws, t, *name); n++)
		*name = str_format(a, TASK_BRANCHES "%s.%d/%s", project, n, last);
	return true;
}

bool task_owns_branch(const struct workspace *ws, const struct task *t, const char *branch,
		      bool *owns, struct err *e)
{
	const char *name = NULL;
	bool ok = !str_equal(last_part(ws->arena, &t->file), path_base(branch)) ||
		  task_branch_name(ws, t, &name, e);

	*owns = str_equal(name, branch);
	return ok;
}

/* The last parts of the branches that exist, and of those of other projects' tasks. */
static bool parts_in_use(const struct workspace *ws, const task_summary_list *tasks,
			 const char *project, struct map *parts, struct err *e)
{
	strv branches = {0};
	struct err no_repo;
	struct repo repo;

	if (repo_open(ws->arena, ws->root, &repo, &no_repo) &&
	    !branches_of_tasks(&repo, &branches, e))
		return false;
	vec_each (branch, &branches)
		map_put(parts, path_base(*branch), branch);
	vec_each (t, tasks)
		if (!str_equal(t->file.project, project))
			map_put(parts, last_part(ws->arena, &t->file), t);
	return true;
}

bool task_branches_retire(struct txn *txn, const struct task_file *doomed, struct err *e)
{
	const struct workspace *ws = txn->ws;
	struct map in_use = {ws->arena};
	task_summary_list tasks;

	if (!task_summaries(ws, NULL, TASK_ANY, &tasks, e) ||
	    !parts_in_use(ws, &tasks, doomed->project, &in_use, e))
		return false;
	vec_each (t, &tasks) {
		const char *branch;

		if (!str_equal(t->file.project, doomed->project) ||
		    (doomed->name && !str_equal(t->file.name, doomed->name)) ||
		    !map_get(&in_use, last_part(ws->arena, &t->file)))
			continue;
		if (!task_branch_name(ws, &(struct task){t->file, t->id}, &branch, e))
			return false;

		struct doc d = doc_new(ws->arena);
		doc_set(&d, "task", t->id);
		txn_put(txn, record_path(ws->arena, branch), d.text);
	}
	return true;
}
