#include "plan/aggregate.h"

#include "base/digest.h"
#include "plan/criterion.h"
#include "plan/depend.h"
#include "plan/ownership.h"
#include "plan/task_work.h"
#include "store/sealed_plan.h"
#include "store/task_ref.h"

static const char *graph_digest(struct arena *a, const task_summary_list *tasks,
				const char *project)
{
	struct digest digest;

	digest_start(&digest);
	vec_each (t, tasks)
		if (str_equal(t->file.project, project))
			digest_add(&digest, str_of(str_format(a, "%s\t%d\t%s\t%s\t%s\n", t->id,
							      t->file.status, str_or(t->kind, ""),
							      str_or(t->parent, ""),
							      str_or(t->depends_on, ""))));
	return digest_finish(a, &digest);
}

static task_summary_list children_among(const struct workspace *ws, const task_summary_list *tasks,
					const struct task *parent)
{
	struct task_finder finder = task_finder_for(ws);
	task_summary_list children = {0};

	vec_each (t, tasks) {
		const struct task_file *found = NULL;
		struct err unknown;

		/* The same number can mean a task of the child's own project. */
		if (t->parent && task_answers_to(parent, t->parent) &&
		    task_finder_find(&finder, t->parent, t->file.project, &found, &unknown) &&
		    str_equal(found->project, parent->file.project))
			vec_push(ws->arena, &children, *t);
	}
	return children;
}

bool regrouping_begin(struct workspace *ws, struct txn *txn, const struct regrouping *r,
		      const char *schema, task_summary_list *children, struct err *e)
{
	struct task *t = r->parent;
	task_summary_list tasks;

	if (!plan_require_review(ws, r->approved, "--apply", e) || !task_begin(ws, txn, t, e) ||
	    (r->approved && (!ownership_require(r->actor, t, e) || !task_require_idle(ws, t, e))))
		return false;
	if (t->file.status == TASK_DONE)
		return err_set(e, ERR_REFUSED, "%s is done; see `dacli task reopen`", t->file.name);
	if (!task_summaries(ws, NULL, TASK_ANY, &tasks, e))
		return false;
	*children = children_among(ws, &tasks, t);
	put_text(r->plan, "schema", schema);
	put_text(r->plan, "parent", t->id);
	put_text(r->plan, "ref", task_ref(t));
	put_text(r->plan, "parent_digest", digest_of(ws->arena, t->doc.text));
	put_text(r->plan, "graph_digest", graph_digest(ws->arena, &tasks, t->file.project));
	return true;
}

bool regrouping_commit(struct txn *txn, const struct regrouping *r, const char *kind,
		       const strv *child_ids, struct err *e)
{
	struct task *t = r->parent;
	const char *id;

	if (!plan_seal(txn, kind, r->plan, r->approved, &id, e))
		return false;
	put_text(r->plan, "plan", id);
	doc_set(&t->doc, "task_kind", "aggregate");
	doc_set_list(&t->doc, CHILDREN_KEY, child_ids->items);
	task_log(t, "%s plan %s applied by %s", kind, id, r->actor->id);
	task_save(txn, t);
	return txn_commit(txn, e);
}

bool task_aggregate(struct workspace *ws, const struct regrouping *r, struct err *e)
{
	struct task_finder finder = task_finder_for(ws);
	auto_txn struct txn txn = {0};
	task_summary_list children;
	strv ids = {0};

	if (!regrouping_begin(ws, &txn, r, "aggregate-repair/v1", &children, e))
		return false;
	if (!children.len)
		return err_set(e, ERR_REFUSED,
			       "%s has no children; file some with `dacli task add --parent %s`",
			       r->parent->file.name, task_ref(r->parent));

	struct datum *rows = put_array(r->plan, "children");
	vec_each (child, &children) {
		struct datum *row = push_object(rows);

		put_text(row, "id", child->id);
		put_text(row, "name", child->file.name);
		put_text(row, "status", task_status_names[child->file.status]);
		strv_push(ws->arena, &ids, child->id);
	}
	return depend_edit(&finder, r->parent, &ids, &(strv){0}, e) &&
	       regrouping_commit(&txn, r, "aggregate", &ids, e);
}

bool aggregate_settle(const struct workspace *ws, struct task *t, struct err *e)
{
	strv children = doc_list(&t->doc, CHILDREN_KEY);
	strv met = {0};

	if (!task_is_milestone(t))
		return true;
	if (!children.len)
		return err_set(e, ERR_REFUSED,
			       "%s has no frozen children; run `dacli task aggregate %s --dry-run`",
			       t->file.name, task_ref(t));
	vec_each (ref, &children) {
		struct task child;

		if (!task_find(ws, *ref, t->file.project, &child, e) ||
		    !task_require_delivered(ws, &child, e))
			return err_wrap(e, "%s waits for a child", t->file.name);

		checkbox_list theirs = task_criteria(&child);
		vec_each (criterion, &theirs)
			if (criterion->ticked)
				strv_push(ws->arena, &met, criterion_whole(&child, criterion));
	}

	checkbox_list criteria = task_criteria(t);
	strv_sort(&met);
	vec_each (criterion, &criteria)
		criterion->ticked |= strv_has_sorted(&met, criterion_whole(t, criterion));
	task_tick(t, &criteria);
	return true;
}
