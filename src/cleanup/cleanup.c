#include "cleanup/cleanup.h"

#include "base/path.h"
#include "base/text.h"
#include "cleanup/artifacts.h"
#include "cleanup/slots.h"
#include "land/discard.h"
#include "store/lock.h"
#include "store/sealed_plan.h"

bool cleanup_lock(const struct workspace *ws, int *lock, struct err *e)
{
	return ws->dry_run || lock_wait(ws, "cleanup", lock, e);
}

static void identify(const struct remnant *r, struct datum *row)
{
	put_text(row, "kind", remnant_kind_names[r->kind]);
	put_text(row, "name", r->name);
	put_text(row, r->kind == REMNANT_ARTIFACT ? "identity" : "commit", r->state);
}

/* Only what would go, so that work that goes on elsewhere does not outdate the plan. */
static struct datum *plan_of(const struct inventory *inv)
{
	struct datum *plan = datum_object(inv->ws->arena);

	put_text(plan, "schema", "cleanup/v1");
	put_text(plan, "project", inv->project->slug);
	put_text(plan, "trunk", inv->trunk.name);

	struct datum *rows = put_array(plan, "remove");
	vec_each (r, &inv->remnants)
		if (r->is_removable)
			identify(r, push_object(rows));
	return plan;
}

const char *cleanup_plan_id(const struct inventory *inv)
{
	return plan_id(inv->ws->arena, plan_of(inv));
}

static const char *recovery_of(const struct workspace *ws, const struct remnant *r,
			       const char *plan)
{
	struct arena *a = ws->arena;

	switch (r->kind) {
	case REMNANT_WORKTREE:
		return str_format(a, "git worktree add %s %s",
				  text_shell_word(a, change_label(a, r->name)), r->state);
	case REMNANT_BRANCH:
		return str_format(a, "git branch %s %s",
				  text_shell_word(a, path_join(a, "recovered", path_base(r->name))),
				  r->state);
	case REMNANT_REF:
		return str_format(a, "git update-ref %s %s", text_shell_word(a, r->name), r->state);
	case REMNANT_ARTIFACT:
		return str_format(a, "dacli cleanup --restore %s --artifact %s", plan, r->state);
	default:
		return NULL;
	}
}

void cleanup_describe(const struct inventory *inv, const char *plan, struct datum *described)
{
	struct datum *rows = put_array(described, "items");
	int removable = 0;

	vec_each (r, &inv->remnants) {
		struct datum *row = push_object(rows);

		identify(r, row);
		put_text(row, "task", r->task ? summary_ref(inv->ws->arena, r->task) : NULL);
		put_bool(row, "removable", r->is_removable);
		put_text(row, "reason", r->reason);
		put_text(row, "recover", r->is_removable ? recovery_of(inv->ws, r, plan) : NULL);
		removable += r->is_removable;
	}
	put_text(described, "project", inv->project->slug);
	put_text(described, "plan", plan);
	put_int(described, "count", removable);
	put_bool(described, TEXT_ONLY "any", removable > 0);
}

static const char *state_in(const json_t *row)
{
	return str_or(js_get(row, "commit"), js_get(row, "identity"));
}

/* Of a plan that was cut short, only what was reviewed then and is still removable may go. */
static void narrow(struct inventory *inv, const json_t *plan)
{
	const json_t *rows = json_object_get(plan, "remove");
	struct map reviewed = {inv->ws->arena};

	for (size_t i = 0; i < json_array_size(rows); i++)
		map_put(&reviewed, str_or(js_get(json_array_get(rows, i), "name"), ""),
			json_array_get(rows, i));
	vec_each (r, &inv->remnants) {
		const json_t *row = map_get(&reviewed, r->name);

		if (r->is_removable && !(row && str_equal(state_in(row), r->state)))
			remnant_keep(r, "it is not in that plan");
	}
}

/* One that may no longer be removed is kept, with its branch, and does not stop the others. */
static bool remove_worktree(struct inventory *inv, struct remnant *r, strv *saved, struct err *e)
{
	struct task t = {r->task->file, r->task->id};
	const struct task_worktree w = {r->worktree, path_base(r->name), &t};

	return worktree_remove(inv->ws, &inv->repo, &w, inv->cwd, saved, e) ||
	       (e->kind == ERR_REFUSED &&
		remnant_keep(r, str_dup(inv->ws->arena, str_of(e->text))));
}

static bool remove_from_git(struct inventory *inv, strv *saved, struct err *e)
{
	struct arena *a = inv->ws->arena;
	struct map removed = {a};
	ref_list refs = {0};

	vec_each (r, &inv->remnants) {
		if (r->is_removable && r->kind == REMNANT_WORKTREE &&
		    !remove_worktree(inv, r, saved, e))
			return false;
		if (!r->is_removable)
			continue;
		if (r->kind == REMNANT_WORKTREE)
			map_put(&removed, r->worktree->path, r);
		else if (r->worktree && !map_get(&removed, r->worktree->path))
			remnant_keep(r, "its worktree is kept");
		else if (r->kind == REMNANT_BRANCH || r->kind == REMNANT_REF)
			vec_push(a, &refs,
				 {r->kind == REMNANT_REF ? r->name : branch_ref(a, r->name),
				  r->state});
	}
	return discard_landed(inv->ws, &inv->repo, &refs, e);
}

static bool remove_slots(struct inventory *inv, struct err *e)
{
	if (inv->ws->dry_run || inv->only_tasks)
		return true;
	if (!slots_empty_bin(inv->ws, e))
		return false;
	vec_each (r, &inv->remnants)
		if (r->is_removable && r->kind == REMNANT_SLOT && !slot_remove(inv->ws, r, e))
			return false;
	return slots_empty_bin(inv->ws, e);
}

static bool quarantine_artifacts(struct inventory *inv, const char *plan, struct err *e)
{
	auto_txn struct txn txn = {0};

	if (!txn_begin(inv->ws, &txn, e))
		return false;
	vec_each (r, &inv->remnants)
		if (r->is_removable && r->kind == REMNANT_ARTIFACT &&
		    !artifact_quarantine(&txn, plan, r, e))
			return false;
	return txn_commit(&txn, e);
}

/* The plan's rows, so that it also covers what went before a crash. */
static struct datum *audit_of(const struct inventory *inv, const json_t *plan, const char *id)
{
	struct arena *a = inv->ws->arena;
	const json_t *planned = json_object_get(plan, "remove");
	struct datum *audit = datum_object(a);
	struct datum *rows = put_array(audit, "items");
	struct map kept = {a};

	vec_each (r, &inv->remnants)
		if (!r->is_removable)
			map_put(&kept, r->name, r);
	for (size_t i = 0; i < json_array_size(planned); i++) {
		const json_t *was = json_array_get(planned, i);
		int kind = str_index(remnant_kind_names, str_or(js_get(was, "kind"), ""));
		const struct remnant r = {(enum remnant_kind)kind, js_get(was, "name"),
					  state_in(was)};
		const struct remnant *still = map_get(&kept, r.name);

		if (kind < 0 || !r.name)
			continue;

		struct datum *row = push_object(rows);
		identify(&r, row);
		put_text(row, "kept", still ? still->reason : NULL);
		put_text(row, "recover", still || !r.state ? NULL : recovery_of(inv->ws, &r, id));
	}
	return audit;
}

bool cleanup_apply(struct inventory *inv, const char *approved, struct datum *described,
		   struct err *e)
{
	struct workspace *ws = inv->ws;
	json_auto_t *plan = NULL;
	strv saved = {0};

	approved = plan_whole_id(ws, CLEANUP_PLANS, approved, cleanup_plan_id(inv));
	if (!plan_begin(ws, CLEANUP_PLANS, plan_of(inv), approved, &plan, e))
		return false;
	narrow(inv, plan);
	if (!remove_from_git(inv, &saved, e) || !remove_slots(inv, e) ||
	    !quarantine_artifacts(inv, approved, e) ||
	    !plan_finish(ws, CLEANUP_PLANS, approved, audit_of(inv, plan, approved), e))
		return false;
	cleanup_describe(inv, approved, described);
	put_list(described, "saved", saved.items);
	return true;
}

bool cleanup_restore(struct workspace *ws, const char *plan, const char *identity,
		     const char **path, struct err *e)
{
	json_auto_t *sealed = NULL;

	plan = plan_whole_id(ws, CLEANUP_PLANS, plan, NULL);
	if (!plan_load(ws, CLEANUP_PLANS, plan, &sealed, e))
		return err_wrap(e, "cannot restore %s", identity);

	const json_t *rows = json_object_get(sealed, "remove");
	for (size_t i = 0; i < json_array_size(rows); i++) {
		*path = js_copy(ws->arena, json_array_get(rows, i), "name");
		if (*path && str_equal(js_get(json_array_get(rows, i), "identity"), identity))
			return artifact_restore(ws, plan, *path, identity, e);
	}
	return err_set(e, ERR_NOT_FOUND,
		       "that plan has no artifact %s; its identities are in " WORKSPACE_DIR
		       "/plans/" CLEANUP_PLANS "/%s.json",
		       identity, plan);
}
