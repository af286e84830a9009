#include "run/taint_gate.h"

#include "base/fs.h"
#include "brief/brief.h"
#include "run/attribution.h"
#include "store/exposure.h"
#include "team/skill.h"

static void add_skills(const struct launch *launch, struct lineage *shown)
{
	const strv names = launch->role ? launch->role->skills : (strv){0};

	vec_each (name, &names) {
		struct err reported_at_launch;
		struct skill skill;

		if (skill_load(shown->ws, *name, &skill, &reported_at_launch))
			lineage_add(shown,
				    (struct object){str_format(shown->ws->arena, "skills/%s/%s",
							       skill.name, skill.manifest),
						    &skill.doc});
	}
}

/* The newest run on a branch had inherited from those before it. */
static bool add_branch(const struct run_request *request, struct lineage *shown, struct err *e)
{
	const struct runner *runner = request->runner;
	struct lease author = {0};

	if (!request->branch.commit || !request->trunk.commit ||
	    !fs_exists(workspace_path(runner->ws, EXPOSURES_DIR)))
		return true;
	return attribution_read(runner->ws, &runner->repo, request->trunk.commit,
				request->branch.commit, &author, e) &&
	       (!author.run || exposure_inherit(shown, author.run, e));
}

static const char *complaint(const struct task *t, const struct lineage *shown)
{
	struct arena *a = shown->ws->arena;
	strv origins = marks_origins(a, &shown->marks);

	return str_format(a, "the brief of %s is tainted by %s, through %s", t->file.name,
			  strv_summary(a, &origins), strv_summary(a, &shown->carriers));
}

bool taint_permits(const struct launch_options *options, const struct task *t,
		   const struct lineage *shown, struct err *e)
{
	return !shown->marks.len || options->force || options->cooperative ||
	       err_set(e, ERR_REFUSED, "%s; read it and run `dacli taint clear %s --reason <why>`",
		       complaint(t, shown), shown->carriers.items[0]);
}

bool taint_gate(const struct run_request *request, struct err *e)
{
	const struct lease *parent = request->runner->parent;
	struct lineage *shown = &request->worker->shown;
	strv sources = {0};

	add_skills(request->launch, shown);
	strv_extend(shown->ws->arena, &sources, request->worker->runs.items);
	strv_extend(shown->ws->arena, &sources, request->quoted.items);
	vec_each (run, &sources)
		if (!exposure_inherit(shown, *run, e))
			return false;
	if ((parent && !exposure_inherit(shown, parent->run, e)) ||
	    !add_branch(request, shown, e) ||
	    !taint_permits(&request->launch->options, request->task, shown, e))
		return false;
	if (shown->marks.len)
		report_warning(shown->ws->report, "OVERRIDING THE TAINT GATE: %s",
			       complaint(request->task, shown));
	return true;
}

bool taint_foresee(const struct workspace *ws, const struct launch *launch, const struct task *t,
		   struct lineage *shown, struct err *e)
{
	struct brief brief;

	if (!brief_build(ws, t, launch->role, 0, &brief, e))
		return false;
	*shown = brief.lineage;
	add_skills(launch, shown);
	return true;
}

void taint_describe(const struct lineage *shown, struct datum *described)
{
	struct datum *taint = put_object(described, "taint");

	put_bool(taint, "tainted", shown->marks.len);
	put_list(taint, "origins", marks_origins(shown->ws->arena, &shown->marks).items);
	put_list(taint, "through", shown->carriers.items);
}
