#include "flow/taint_report.h"

#include "base/path.h"
#include "brief/taint.h"
#include "git/history.h"
#include "git/repo.h"
#include "store/exposure.h"
#include "store/task_query.h"

struct report {
	const struct workspace *ws;
	struct datum *rows;
	struct lineage reviews;
	struct radius radius;
	struct map runs; /* from an id to how it was reached */
};

static struct datum *add_row(struct report *r, const struct reached *reached)
{
	struct datum *row = push_object(r->rows);
	strv steps = {0};

	put_text(row, "object", reached->name);
	put_bytes(row, "kind", (struct str){reached->name, strcspn(reached->name, ":")});
	put_text(row, TEXT_ONLY "from", reached->from->name);
	for (const struct reached *step = reached->from; step; step = step->from)
		strv_push(r->ws->arena, &steps, step->name);

	struct datum *via = put_array(row, "via");
	while (steps.len)
		put_text(via, NULL, steps.items[--steps.len]);
	return row;
}

static bool is_tainted(struct report *r, const struct object_facts *facts)
{
	strv marks = strv_split(r->ws->arena, str_or(facts->marks, ""), '\n');

	vec_each (mark, &marks)
		if (lineage_is_open(&r->reviews, facts->version, *mark))
			return true;
	return false;
}

static bool add_object(struct report *r, const struct reached *reached, struct err *e)
{
	const struct object_facts *facts = reached->facts;
	struct datum *row = add_row(r, reached);

	if (!facts) {
		put_text(row, "state", "deleted");
		return true;
	}
	exposure_see_file(path_join(r->ws->arena, r->ws->dir, facts->path));
	put_text(row, "file", facts->path);
	put_text(row, "title", facts->title);
	if (facts->version)
		put_text(row, "state", is_tainted(r, facts) ? "tainted" : "cleared");
	if (str_after(reached->name, RUN_OBJECT))
		map_put(&r->runs, str_after(reached->name, RUN_OBJECT), (void *)reached);
	return radius_add(r->ws, &r->radius, reached, e);
}

/* Snapshots and landed commits name their run in a trailer, whose prefix may have been another. */
static bool add_commits(struct report *r, struct err *e)
{
	static const char TRAILER[] = "-Run: ";
	struct arena *a = r->ws->arena;
	commit_body_list commits;
	struct repo repo;

	if (!r->runs.len)
		return true;
	if (!repo_open(a, r->ws->root, &repo, e))
		return e->kind == ERR_NOT_FOUND;
	if (!git_bodies_with(&repo, ARGV("--all"), TRAILER, &commits, e))
		return false;
	vec_each (commit, &commits) {
		strv lines = strv_split(a, commit->body, '\n');
		const struct reached *run = NULL;

		for (size_t i = 0; i < lines.len && !run; i++)
			run = map_get(&r->runs,
				      str_after(strstr(lines.items[i], TRAILER), TRAILER));
		if (run)
			add_row(r, &(struct reached){str_format(a, "commit:%s", commit->commit),
						     .from = run});
	}
	return true;
}

static bool add_briefs(struct report *r, struct datum *briefs, struct err *e)
{
	struct radius *radius = &r->radius;
	task_summary_list tasks;

	if (!radius->tree_wide && !radius->projects.len && !radius->tasks.len)
		return true;
	if (!task_summaries(r->ws, NULL, TASK_UNFINISHED, &tasks, e))
		return false;
	strv_sort(&radius->tasks);
	vec_each (t, &tasks)
		if (radius->tree_wide || strv_has(&radius->projects, t->file.project) ||
		    strv_has_sorted(&radius->tasks, t->id))
			put_text(briefs, NULL,
				 str_format(r->ws->arena, "%s/%s", t->file.project, t->file.name));
	return true;
}

bool taint_report(const struct workspace *ws, const char *origin, struct datum *described,
		  struct err *e)
{
	struct report r = {ws, .reviews = {ws}, .runs = {ws->arena}};
	reached_list reached;

	if (!taint_walk(ws, origin, &reached, e))
		return false;
	put_text(described, "origin", origin);
	r.rows = put_array(described, "reached");
	vec_each (object, &reached)
		if (!add_object(&r, *object, e))
			return false;

	struct datum *briefs = put_array(described, "briefs");
	if (!add_commits(&r, e) || !add_briefs(&r, briefs, e))
		return false;
	strv_sort(&r.radius.projects);
	put_list(described, "tasks", r.radius.tasks.items);
	put_list(described, "projects", r.radius.projects.items);
	put_bool(described, "tree_wide", r.radius.tree_wide);
	put_bool(described, TEXT_ONLY "in_projects", r.radius.projects.len);
	put_int(described, TEXT_ONLY "briefs", briefs->len);
	return true;
}
