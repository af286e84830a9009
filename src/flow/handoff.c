#include "flow/handoff.h"

#include "base/clock.h"
#include "base/id.h"
#include "git/objects.h"
#include "git/refs.h"
#include "plan/claims.h"
#include "plan/task_work.h"
#include "run/record.h"

#define RECEIPT "handoff-consumed.txt"

struct handoff {
	const char *run, *ref, *commit, *refusal;
	strv files;
};

static bool require_ended(const struct workspace *ws, const char *run, struct err *e)
{
	return (record_has_ended(ws, run) && !run_is_live(ws, run)) ||
	       err_set(e, ERR_REFUSED, "run %s has no outcome yet; see `dacli wait %s`", run, run);
}

static bool handoff_load(const struct workspace *ws, const char *run, struct handoff *h,
			 struct err *e)
{
	struct doc outcome = record_outcome(ws, run);
	file_change_list changes;
	const char *now;
	struct repo repo;

	*h = (struct handoff){run, doc_get(&outcome, "saved"), doc_get(&outcome, "saved_commit"),
			      doc_get(&outcome, "refusal")};
	if (!require_ended(ws, run, e))
		return false;
	if (!h->ref || !h->refusal)
		return err_set(e, ERR_NOT_FOUND,
			       "run %s has nothing to hand off: %s; see `dacli runs show %s`", run,
			       h->ref ? "its work is on its task's branch" : "it changed nothing",
			       run);

	if (!repo_open(ws->arena, ws->root, &repo, e) || !ref_read(&repo, h->ref, &now, e))
		return false;
	if (!now || !str_equal(now, h->commit))
		return err_set(e, ERR_REFUSED,
			       "%s no longer holds what run %s saved; restore it with `git "
			       "update-ref %s %s`",
			       h->ref, run, h->ref, str_or(h->commit, "<commit>"));
	if (!git_diff(&repo, str_format(ws->arena, "%s^", now), now, &changes, e))
		return false;
	h->files = changed_paths(ws->arena, &changes);
	return true;
}

static void describe(const struct workspace *ws, const struct handoff *h, const struct doc *receipt,
		     struct datum *described)
{
	put_text(described, "run", h->run);
	put_text(described, "task_name", record_value(ws, h->run, "task_name"));
	put_text(described, "reason", h->refusal);
	put_text(described, "ref", h->ref);
	put_text(described, "commit", h->commit);
	put_list(described, "files", h->files.items);
	put_text(described, "consumed", doc_get(receipt, "consumed"));
}

bool handoff_show(const struct workspace *ws, const char *run, struct datum *described,
		  struct err *e)
{
	struct doc receipt = record_read(ws, run, RECEIPT);
	struct handoff h;

	if (!handoff_load(ws, run, &h, e))
		return false;
	describe(ws, &h, &receipt, described);
	return true;
}

bool handoff_consume(struct workspace *ws, const struct actor *actor, const char *run,
		     struct datum *described, struct err *e)
{
	auto_txn struct txn txn = {0};
	struct handoff h;

	if (!actor_require_root(actor, "take over a run's work", e) ||
	    !handoff_load(ws, run, &h, e) || !txn_begin(ws, &txn, e))
		return false;

	struct doc receipt = record_read(ws, run, RECEIPT);
	if (!doc_get(&receipt, "consumed")) {
		doc_set(&receipt, "consumed", clock_stamp(ws->arena));
		doc_set(&receipt, "by", actor->id);
		doc_set(&receipt, "commit", h.commit);
		txn_put(&txn, str_format(ws->arena, "runs/%s/" RECEIPT, run), receipt.text);
	}
	if (!txn_commit(&txn, e))
		return false;
	describe(ws, &h, &receipt, described);
	return true;
}

/* The claims that the task holds and that the run was given, then those with the additions. */
static bool widen(const struct workspace *ws, const struct claim_expansion *x, strv *old,
		  strv *widened, struct err *e)
{
	struct arena *a = ws->arena;
	strv all = doc_list(&x->task->doc, "claims");

	strv_extend(a, &all, strv_split(a, record_value(ws, x->run, "claims"), ',').items);
	if (!claims_normalize(a, &all, old, e))
		return false;
	if (!old->len)
		return err_set(e, ERR_REFUSED,
			       "%s has no claim to widen; set one with `dacli task edit %s --claim "
			       "<paths>`",
			       x->task->file.name, task_ref(x->task));
	strv_extend(a, &all, x->added.items);
	return claims_normalize(a, &all, widened, e) &&
	       (widened->len > old->len ||
		err_set(e, ERR_REFUSED, "the claim already holds %s; name another path",
			strv_summary(a, &x->added)));
}

bool claim_expand(struct workspace *ws, const struct actor *actor, const struct claim_expansion *x,
		  struct datum *described, struct err *e)
{
	struct arena *a = ws->arena;
	struct task *t = x->task;
	auto_txn struct txn txn = {0};
	strv widened;
	strv old;

	if (!actor_require_root(actor, "widen a claim", e))
		return false;
	if (!str_equal(record_value(ws, x->run, "task"), t->id))
		return err_set(e, ERR_REFUSED, "run %s did not work on %s; see `dacli runs list`",
			       x->run, t->file.name);
	if (!require_ended(ws, x->run, e) || !task_begin(ws, &txn, t, e) ||
	    !task_require_idle(ws, t, e) || !widen(ws, x, &old, &widened, e))
		return false;

	put_text(described, "schema", "claim-expansion/v1");
	put_text(described, "task", t->id);
	put_text(described, "task_name", t->file.name);
	put_text(described, "run", x->run);
	put_list(described, "old_claims", old.items);
	put_list(described, "claims", widened.items);
	put_text(described, "reason", x->reason);
	put_text(described, "by", actor->id);
	txn_put(&txn, str_format(a, "runs/%s/claim-expansion-%s.json", x->run, id_ulid(a)),
		str_of(datum_json_indented(a, described)));
	doc_set_list(&t->doc, "claims", widened.items);
	task_log(t, "claims widened to %s by %s after run %s: %s", str_join(a, widened.items, ", "),
		 actor->id, x->run, x->reason);
	task_save(&txn, t);
	return txn_commit(&txn, e);
}
