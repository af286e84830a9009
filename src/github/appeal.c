#include "github/appeal.h"

#include "base/digest.h"
#include "github/marker.h"
#include "plan/questions.h"
#include "run/record.h"
#include "run/transcript_reader.h"
#include "store/config.h"

enum {
	EXCERPT_LINES = 40,
	MARKER_DIGITS = 24,
};

static bool file(struct outlet *o, const struct issue_draft *draft, struct datum *result,
		 struct err *e)
{
	struct issue *issue;
	bool created;

	if (!issue_file_once(o, draft, &issue, &created, e))
		return false;
	put_text(result, "repo", o->link.repo);
	put_text(result, "url", issue->url);
	put_bool(result, "existed", !created);
	if (!issue->url) {
		put_text(result, "title", outlet_text(o, draft->title, PROSE_TITLE));
		put_text(result, "body", outlet_text(o, draft->body, PROSE_MARKDOWN));
	}
	return true;
}

static const char *escalation_body(const struct outlet *o, const struct task *t,
				   const char *summary, const struct event *question)
{
	struct buf body = {o->gh->ws->arena};
	int issue = t ? mapping_get(&t->doc, o->link.repo) : 0;

	buf_printf(&body, "%s\n", markdown_quote(body.arena, summary));
	if (issue)
		buf_printf(&body, "It is about #%d. ", issue);
	else if (t)
		buf_printf(&body, "It is about task %s. ", task_ref(t));
	buf_printf(&body, "To settle it, run `dacli answer %s <text>`, and close this issue.\n",
		   question->id);
	return buf_text(&body);
}

bool appeal_escalate(struct gh *gh, const struct actor *actor, const struct escalation *escalation,
		     struct event *question, struct datum *result, struct err *e)
{
	struct workspace *ws = gh->ws;
	const struct task *t = escalation->task;
	const char *slug = escalation->project ? escalation->project->slug : NULL;
	const char *summary = str_dup(ws->arena, str_trim(str_of(escalation->summary)));
	struct project project;
	struct outlet outlet;
	struct link link;

	if (t && slug && !str_equal(slug, t->file.project))
		return err_set(e, ERR_USAGE, "%s is not in project %s; leave out --project",
			       t->file.name, slug);
	if (!project_choose(ws, t ? t->file.project : slug, &project, e) ||
	    !link_of(&project, &link, e) || !outlet_open(gh, &link, false, &outlet, e) ||
	    !question_escalate_once(ws, actor, t, summary, question, e))
		return false;

	const struct issue_draft draft = {
		marker_for(ws, "escalation", question->id),
		str_format(ws->arena, "[dacli] %.*s", (int)strcspn(summary, "\r\n"), summary),
		escalation_body(&outlet, t, summary, question)};
	return file(&outlet, &draft, result, e) ||
	       err_wrap(e, "escalated as %s, but not on GitHub", question->id);
}

static bool add_disclosure(const struct workspace *ws, const char *run, struct buf *body,
			   struct err *e)
{
	struct transcript_page tail;

	buf_printf(body, "Workspace: %s\n",
		   markdown_code(ws->arena, str_or(config_text(ws, CONFIG_NAME), "none")));
	if (!run)
		return true;
	if (!transcript_tail(ws->arena, record_path(ws, run, "transcript.log"), EXCERPT_LINES,
			     record_has_ended(ws, run), &tail, e))
		return false;
	/* Indented, so that nothing in it can end the block. */
	buf_printf(body, "\nThe end of run %s:\n\n", run);
	for (struct str line; str_next(&tail.text, '\n', &line);)
		buf_printf(body, "    %.*s\n", STR_ARG(line));
	return true;
}

/* It holds no id of the workspace, which would tie one report to another. */
static const char *report_marker(struct arena *a, const struct fault_report *report,
				 const char *run)
{
	const char *same = str_format(a, "%s\n%d%s\n%s", report->title, report->disclose,
				      str_or(run, ""), str_or(report->body, ""));

	return str_format(a, MARKER_START "-report:%s -->",
			  digest_short(a, str_of(same), MARKER_DIGITS));
}

bool appeal_report(struct gh *gh, const struct fault_report *report, struct datum *result,
		   struct err *e)
{
	struct workspace *ws = gh->ws;
	const struct link link = {NULL, report->repo, true, report->disclose};
	struct buf body = {ws->arena};
	const char *run = NULL;
	struct outlet outlet;

	if (!repo_name_check(report->repo, e) ||
	    (report->run && !record_find(ws, report->run, &run, e)))
		return false;
	if (report->body)
		buf_printf(&body, "%s\n\n", markdown_as_prose(ws->arena, report->body));
	buf_puts(&body, "Reported with dacli " DACLI_VERSION ". ");
	if (!report->disclose)
		buf_puts(&body, "The workspace's name and any transcript were withheld.\n");
	else if (!add_disclosure(ws, run, &body, e))
		return false;

	const struct issue_draft draft = {report_marker(ws->arena, report, run),
					  str_format(ws->arena, "[agent-report] %s", report->title),
					  buf_text(&body), .internal = report->disclose};
	return outlet_open(gh, &link, report->disclose, &outlet, e) &&
	       file(&outlet, &draft, result, e);
}
