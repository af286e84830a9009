#include "cleanup/reconcile.h"

#include "base/fs.h"
#include "cleanup/cleanup.h"
#include "store/sealed_plan.h"

#define RECONCILE_PLANS "reconcile"

static const char *const SEVERITY_NAMES[] = {"major", "minor", "info"};

/* The id of the plan that its owner would apply; NULL if that has nothing to do. */
static const char *cleanup_part(const struct reconciliation *r)
{
	vec_each (remnant, &r->inventory.remnants)
		if (remnant->is_removable)
			return cleanup_plan_id(&r->inventory);
	return NULL;
}

static const char *events_part(const struct reconciliation *r)
{
	return r->events.counts[FATE_DISMISS] ? event_review_plan_id(&r->events) : NULL;
}

static struct datum *plan_of(const struct reconciliation *r)
{
	struct datum *plan = datum_object(r->inventory.ws->arena);

	put_text(plan, "schema", "reconcile/v1");
	put_text(plan, "project", r->inventory.project->slug);
	put_text(plan, CLEANUP_PLANS, cleanup_part(r));
	put_text(plan, EVENT_PLANS, events_part(r));

	struct datum *rows = put_array(plan, "findings");
	vec_each (mismatch, &r->mismatches) {
		struct datum *row = push_object(rows);

		put_text(row, "name", mismatch->name);
		put_text(row, "subject", mismatch->subject);
		put_bool(row, "safe", !mismatch->next);
	}
	return plan;
}

static void describe(const struct reconciliation *r, const char *plan, bool is_applied,
		     struct datum *described)
{
	const char *project = r->inventory.project->slug;
	const char *apply =
		str_format(r->inventory.ws->arena, "dacli reconcile --project %s --apply-safe %s",
			   project, plan);
	struct datum *rows = put_array(described, "findings");

	for (enum severity severity = SEVERITY_MAJOR; severity <= SEVERITY_INFO; severity++)
		vec_each (mismatch, &r->mismatches) {
			if (mismatch->severity != severity)
				continue;

			struct datum *row = push_object(rows);
			put_text(row, "name", mismatch->name);
			put_text(row, "severity", SEVERITY_NAMES[severity]);
			put_text(row, "subject", mismatch->subject);
			put_text(row, "detail", mismatch->detail);
			put_bool(row, "safe", !mismatch->next);
			put_text(row, "next", str_or(mismatch->next, apply));
		}
	put_list(described, "unreadable", r->unreadable.items);
	put_text(described, "project", project);
	put_text(described, "plan", plan);
	put_bool(described, "applied", is_applied);
}

/* After a crash, a part whose id is no longer current has been applied, or has been begun. */
static bool apply(struct reconciliation *r, const struct actor *actor, const char *approved,
		  struct datum *described, struct err *e)
{
	struct workspace *ws = r->inventory.ws;
	struct datum *audit = datum_object(ws->arena);
	json_auto_t *plan = NULL;

	approved = plan_whole_id(ws, RECONCILE_PLANS, approved, plan_id(ws->arena, plan_of(r)));
	if ((events_part(r) && !actor_require_root(actor, "dismiss events in bulk", e)) ||
	    !plan_begin(ws, RECONCILE_PLANS, plan_of(r), approved, &plan, e))
		return false;

	const char *events = js_copy(ws->arena, plan, EVENT_PLANS);
	const char *cleanup = js_copy(ws->arena, plan, CLEANUP_PLANS);
	if (events && str_equal(events, events_part(r))) {
		if (!event_review_apply(&r->events, actor, events, e))
			return false;
		put_int(described, "dismissed", r->events.counts[FATE_DISMISS]);
	}
	if (cleanup &&
	    (str_equal(cleanup, cleanup_part(r)) ||
	     plan_is_unfinished(ws, CLEANUP_PLANS, cleanup)) &&
	    !cleanup_apply(&r->inventory, cleanup, put_object(described, "cleanup"), e))
		return false;

	const struct inventory inv = r->inventory;
	*r = (struct reconciliation){{inv.ws, inv.project, inv.cwd}};
	if (!mismatches_find(r, e))
		return false;

	struct datum *left = put_array(audit, "left");
	vec_each (mismatch, &r->mismatches)
		put_text(left, NULL,
			 str_format(ws->arena, "%s %s", mismatch->name, mismatch->subject));
	return plan_finish(ws, RECONCILE_PLANS, approved, audit, e);
}

bool reconcile(struct reconciliation *r, const struct actor *actor, const char *approved,
	       struct datum *described, struct err *e)
{
	struct arena *a = r->inventory.ws->arena;
	auto_close int lock = -1;

	if (approved && !cleanup_lock(r->inventory.ws, &lock, e))
		return false;
	if (!mismatches_find(r, e)) {
		e->kind = e->kind == ERR_INTERRUPTED ? e->kind : ERR_FAILED;
		return false;
	}

	bool applies = approved && !r->unreadable.len;
	if (applies && !apply(r, actor, approved, described, e))
		return false;
	describe(r, plan_id(a, plan_of(r)), applies, described);
	return !r->unreadable.len || err_set(e, approved ? ERR_REFUSED : ERR_FAILED,
					     "%zu of its sources cannot be read, so this may be "
					     "incomplete; see to those first",
					     r->unreadable.len);
}
