#include "github/acceptance.h"

#include "base/clock.h"
#include "base/digest.h"
#include "github/adopt.h"
#include "plan/ownership.h"
#include "plan/task_edit.h"
#include "plan/task_status.h"
#include "plan/task_work.h"
#include "store/lineage.h"
#include "store/sealed_plan.h"

static bool read_issue(struct gh *gh, const struct task *t, struct link *link, struct issue **issue,
		       struct err *e)
{
	if (!link_load(gh->ws, t->file.project, link, e))
		return false;

	int number = mapping_get(&t->doc, link->repo);
	if (!number)
		return err_set(e, ERR_REFUSED, "%s has no issue in %s; see `dacli github sync`",
			       t->file.name, link->repo);
	return issue_get(gh, link, number, issue, e);
}

static bool extract(struct arena *a, const struct issue *issue, const char *section, strv *criteria,
		    struct err *e)
{
	heading_list headings = markdown_headings(a, str_of(issue->body), 0);
	int candidates = 0;

	vec_each (heading, &headings)
		candidates += heading_holds_criteria(heading, section);
	if (candidates > 1)
		return err_set(e, ERR_REFUSED,
			       "issue %d has %d sections that could be meant; name one with "
			       "--from-section, or join them",
			       issue->number, candidates);
	*criteria = issue_criteria(a, issue->body, section);
	return criteria->len ||
	       err_set(e, ERR_REFUSED,
		       "issue %d has no checklist under '%s'; name its heading with --from-section",
		       issue->number, str_or(section, "Acceptance"));
}

static bool may_change(const struct workspace *ws, const struct actor *actor,
		       const struct migration *m, struct err *e)
{
	if (m->task->file.status == TASK_DONE)
		return err_set(e, ERR_REFUSED, "%s is done; see `dacli task reopen`",
			       m->task->file.name);
	return !m->approved ||
	       (ownership_require(actor, m->task, e) && task_require_idle(ws, m->task, e));
}

bool acceptance_migrate(struct gh *gh, const struct actor *actor, const struct migration *m,
			struct datum *plan, struct err *e)
{
	struct workspace *ws = gh->ws;
	struct arena *a = ws->arena;
	auto_txn struct txn txn = {0};
	struct task *t = m->task;
	struct issue *issue;
	struct link link;
	strv criteria;
	const char *id;

	if (!plan_require_review(ws, m->approved, "--apply", e) ||
	    !read_issue(gh, t, &link, &issue, e) || !extract(a, issue, m->section, &criteria, e) ||
	    !task_begin(ws, &txn, t, e) || !may_change(ws, actor, m, e))
		return false;

	const char *source = str_format(a, "%s#%d", link.repo, issue->number);
	const char *digest = digest_of(a, str_of(issue->body));
	put_text(plan, "schema", "acceptance-migration/v1");
	put_text(plan, "task", t->id);
	put_text(plan, "issue", source);
	put_text(plan, "body_digest", digest);
	put_list(plan, "criteria", criteria.items);
	if (!plan_seal(&txn, "acceptance", plan, m->approved, &id, e))
		return false;
	put_text(plan, "plan", id);

	const strv added = task_lacking_criteria(t, &criteria);
	put_list(plan, "added", added.items);
	if (!added.len)
		return true;
	if (!task_void_done(&txn, actor, t, e))
		return false;
	task_append_criteria(t, added.items);
	doc_mark_external(&t->doc, str_format(a, "github:%s", source));
	doc_set_block(&t->doc, "github_acceptance_migration",
		      ARGV("plan", id, "issue", source, "body_digest", digest, "actor", actor->id,
			   "applied", clock_stamp(a)));
	task_log(t, "acceptance plan %s applied by %s", id, actor->id);
	task_save(&txn, t);
	return txn_commit(&txn, e);
}
