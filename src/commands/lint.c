#include "doctor/lint.h"

#include "commands/listing.h"
#include "store/task_finder.h"

struct lint_args {
	const char *ref;
	struct project *project;
};

static void describe_finding(struct arena *a, const struct lint_finding *finding, bool qualify,
			     struct datum *row)
{
	const struct task_file *file = &finding->task->file;
	const struct flaw *flaw = &finding->flaw;

	put_text(row, "id", finding->task->id);
	put_int(row, "seq", file->seq);
	put_text(row, "slug", file->slug);
	put_text(row, "project", file->project);
	put_bool(row, TEXT_ONLY "qualify", qualify);
	put_text(row, "path", task_file_path(a, file));
	put_text(row, "where", flaw->where);
	put_int(row, "line", flaw->line);
	put_int(row, "column", flaw->column);
	put_text(row, "severity", flaw->major ? "major" : "moderate");
	put_text(row, "category", flaw->category);
	put_text(row, "term", flaw->term);
	put_text(row, "advice", flaw->advice);
}

static bool gather(const struct ctx *c, const struct lint_args *args, lint_list *findings,
		   struct err *e)
{
	const char *project = slug_or_all(args->project);
	struct task t;

	if (!args->ref)
		return lint_backlog(c->ws, project, TASK_UNFINISHED, findings, e);
	return task_find(c->ws, args->ref, str_or(project, c->actor->project), &t, e) &&
	       lint_task(c->ws, &t, findings, e);
}

static bool run_lint(struct ctx *c, void *parsed, struct err *e)
{
	const struct lint_args *args = parsed;
	lint_list findings;
	bool qualify;

	if (!listing_spans_projects(c, args->project, &qualify, e) ||
	    !gather(c, args, &findings, e))
		return false;
	result_array(c);
	vec_each (finding, &findings)
		describe_finding(c->arena, finding, qualify && !args->ref, push_object(c->result));
	return true;
}

COMMAND(lint) = {
	.path = "lint",
	.area = AREA_PLANNING,
	.summary = "Find vague words, missing criteria and ill-sized tasks",
	.example = "dacli lint 1",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct lint_args,
		OPT_LINE(struct lint_args, ref, "ref", NULL,
			 "One task; by default, all that are not done", .positional = true),
		OPT_PROJECT(struct lint_args, project, "project", "p", "Only this project's")),
	.run = run_lint,
	.view = "{#.}" LISTED_TASK " {where}: {line}:{column} {severity} [{category}] \"{term}\" — "
		"{advice}\n{/}{^.}clean\n{/}",
};
