#include "flow/issue_work.h"

#include "brief/taint.h"
#include "github/adopt.h"

static bool adopt(const struct runner *runner, const struct link *link, int number, struct task *t,
		  struct err *e)
{
	auto_gh struct gh gh = {runner->ws};
	struct issue *issue;
	enum adoption how;

	return issue_get(&gh, link, number, &issue, e) &&
	       issue_adopt(runner->ws, runner->caller, link, issue, t, &how, e);
}

/* The task is shown, not the issue: that is what the agent gets, whatever the issue says by now. */
bool issue_take(const struct runner *runner, const struct project *project, int number,
		const struct consent *consent, struct task *t, struct err *e)
{
	struct workspace *ws = runner->ws;
	struct arena *a = ws->arena;
	struct review review;
	struct link link;

	if (!link_of(project, &link, e) || !adopt(runner, &link, number, t, e))
		return false;

	const struct object object = {task_file_path(a, &t->file), &t->doc};
	if (t->file.status == TASK_DONE || !lineage_open_marks(&(struct lineage){ws}, object).len)
		return true;
	report_step(ws->report, "issue #%d of %s is the task %s, which reads:\n%s", number,
		    link.repo, t->file.name,
		    markdown_quote(a, str_format(a, "%s\n\n%s", t->title,
						 str_or(task_description(t), ""))));
	if (consent->is_forced || ws->dry_run)
		return true;
	if (consent->ask &&
	    consent->ask(consent->context, "Anyone may have written that. Have an agent do it?"))
		return taint_clear(ws, runner->caller, t->id,
				   "Read and agreed to in `work --issue`", &review, e);
	return err_set(e, ERR_REFUSED,
		       "no agent was started on that outside text; to consent, answer yes in a "
		       "terminal, run `dacli taint clear %s --reason <why>`, or add --force",
		       task_ref(t));
}
