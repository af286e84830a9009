#include "doctor/lint.h"

#include "doctor/task_size.h"
#include "plan/estimate.h"
#include "plan/graph.h"
#include "store/exposure.h"

/* The summary's memo is its proof. */
static bool lint_one(struct brief_scale *scale, const struct task_summary *t, lint_list *findings,
		     struct err *e)
{
	const struct workspace *ws = scale->ws;
	const struct proof proof = proof_unpack(ws->arena, t->memo);
	double points = task_is_work(t) ? task_points(t) : 0;
	const char *advice = NULL;

	if (points &&
	    !task_size_advice(scale, t->file.project, proof.brief_bytes, points, &advice, e))
		return false;
	if (advice)
		vec_push(ws->arena, findings,
			 {t,
			  {"estimate", "task-size", str_format(ws->arena, "Te %.1f", points),
			   advice, .line = proof.estimate_line, .column = 1}});
	vec_each (flaw, &proof.flaws)
		vec_push(ws->arena, findings, {t, *flaw});
	if ((advice || proof.flaws.len) && t->facts.has_lineage)
		exposure_see_file(workspace_path(ws, "%s", task_file_path(ws->arena, &t->file)));
	return true;
}

bool lint_backlog(const struct workspace *ws, const char *project, unsigned statuses,
		  lint_list *findings, struct err *e)
{
	struct brief_scale scale = brief_scale_for(ws);
	task_summary_list summaries;

	*findings = (lint_list){0};
	if (!task_summaries_with_memos(ws, project, statuses, proofread, &summaries, e))
		return false;
	/* The text of an anchor is the loop's prompt. */
	vec_each (summary, &summaries)
		if (!task_is_anchor(summary) && !lint_one(&scale, summary, findings, e))
			return false;
	return true;
}

bool lint_task(const struct workspace *ws, const struct task *t, lint_list *findings, struct err *e)
{
	struct task_summary *summary = arena_new(ws->arena, struct task_summary);
	struct brief_scale scale = brief_scale_for(ws);

	*summary = task_summarize(t);
	summary->memo = proofread(t);
	*findings = (lint_list){0};
	return lint_one(&scale, summary, findings, e);
}
