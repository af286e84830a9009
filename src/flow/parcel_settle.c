/* Writing into a task what became of its delivery. */
#include "base/fs.h"
#include "base/path.h"
#include "flow/forge.h"
#include "flow/parcel.h"
#include "flow/stage.h"
#include "land/criteria.h"
#include "land/discard.h"
#include "land/worktrees.h"
#include "plan/proposal.h"
#include "plan/task_status.h"
#include "store/event_query.h"

/* The caller's word covers whatever no check or agent has. */
static bool vouch(struct parcel *p, struct txn *txn, struct err *e)
{
	const char *caller = p->runner->caller->id;
	struct task *t = &p->task;
	const char *owner = task_owner(t);
	event_list pending;
	size_t applied = 0;

	if (owner && !str_equal(owner, caller) && t->file.status != TASK_DONE) {
		task_log(t, "adopted by %s (owner %s orphaned)", caller, owner);
		doc_set(&t->doc, "owner", caller);
	}
	if (!land_take_attestations(&p->landing, txn, e) ||
	    !events_find(txn->ws, &(struct event_filter){.task = t, .pending = true}, &pending, e))
		return false;
	vec_each (event, &pending) {
		if (proposal_awaits_acceptance(event) || proposal_asks_to_close(event)) {
			event_mark_applied(txn, event);
			applied++;
		}
	}

	checkbox_list criteria = task_criteria(t);
	vec_each (criterion, &criteria)
		criterion->ticked = true;
	task_tick(t, &criteria);
	if (p->policy_line)
		task_log(t, "%s", p->policy_line);
	if (p->how->review_line)
		task_log(t, "%s", p->how->review_line);
	task_log(t, "accepted by %s%s", caller,
		 applied ? str_format(t->doc.arena, " (applied %zu proposal(s))", applied) : "");
	return true;
}

static void clear_progress(struct task *t)
{
	static const char *const KEYS[] = {STAGE_KEY,	  TURNS_KEY,	HELD_KEY,
					   HELD_INTO_KEY, APPROVED_KEY, PULL_MERGED_KEY};

	for (size_t i = 0; i < COUNT_OF(KEYS); i++)
		doc_set(&t->doc, KEYS[i], NULL);
}

/* A branch that may outlive this is pinned, so that nothing can ride on the acceptance. */
static void close_task(struct parcel *p)
{
	struct task *t = &p->task;

	doc_set(&t->doc, ACCEPTED_KEY, p->branch.commit);
	if (t->file.status == TASK_DONE)
		return;
	if (!task_criteria(t).len)
		task_log(t, "closed with NO acceptance criteria");
	if (!p->standard.rules.checks.len)
		task_log(t, "closed WITHOUT verification");
	doc_set(&t->doc, "blocked_by", NULL);
	task_apply_completion(t, p->runner->caller->id, "");
}

/* The landing that follows must pass the same check. */
static void keep_given_check(struct parcel *p)
{
	if (p->how->verify && !str_equal(p->how->verify, doc_get(&p->task.doc, "verify")))
		doc_set(&p->task.doc, EXTRA_CHECK_KEY, p->how->verify);
}

static bool fail_check(struct parcel *p, const struct verdict *verdict)
{
	p->output = verdict->output;
	return parcel_stop(p, PARCEL_FAILED, ERR_FAILED, verdict->summary);
}

bool parcel_check_on_trunk(struct parcel *p, struct verifier *v, struct err *e)
{
	struct entrant entrant = {&p->task, &p->standard, {p->trunk, .tree = p->trunk.tree}};
	struct task *t = &p->task;
	auto_txn struct txn txn = {0};
	struct verdict verdict;

	if (!(p->trunk.commit ? verify_reading(v, &entrant, &verdict, e)
			      : verify_here(v, &p->standard, &verdict, e)))
		return false;
	if (verdict.kind != VERDICT_PASSED)
		return fail_check(p, &verdict);
	if (!task_begin(p->runner->ws, &txn, t, e))
		return false;
	land_note_reading(v, &entrant);
	if (!vouch(p, &txn, e))
		return false;
	if (p->branch.commit)
		task_log(t, "deliverable: %s is merged into %s", p->branch.name, p->trunk.name);
	else
		task_log(t, "deliverable: no %s branch", p->branch.name);
	clear_progress(t);
	close_task(p);
	task_save(&txn, t);
	return txn_commit(&txn, e) && parcel_stop(p, PARCEL_ACCEPTED, 0, NULL);
}

static bool accept_ahead(struct parcel *p, struct txn *txn, struct err *e)
{
	if (!vouch(p, txn, e))
		return false;
	task_log(&p->task, "deliverable: %s is not yet in %s", p->branch.name, p->trunk.name);
	keep_given_check(p);
	stage_set(&p->task, STAGE_NONE);
	close_task(p);
	p->next = parcel_command(p, p->forge ? "pr land --task" : "merge --task");
	return parcel_stop(p, PARCEL_ACCEPTED, 0, NULL);
}

static bool hold(struct parcel *p, const char *reason, struct txn *txn, struct err *e)
{
	struct task *t = &p->task;
	bool is_news = !str_equal(doc_get(&t->doc, HELD_KEY), p->branch.commit);

	if (p->vouched && !vouch(p, txn, e))
		return false;
	if (p->vouched)
		doc_set(&t->doc, ACCEPTED_KEY, p->branch.commit);
	keep_given_check(p);
	stage_set(t, STAGE_HELD);
	doc_set(&t->doc, HELD_KEY, p->branch.commit);
	doc_set(&t->doc, HELD_INTO_KEY, p->trunk.name);
	doc_set(&t->doc, LANDS_BY_KEY, p->forge ? "pr" : NULL); /* for `approve` */
	if (t->file.status == TASK_OPEN)
		t->file.status = TASK_ACTIVE;
	if (is_news)
		task_log(t, "waiting for approval: %s", reason);
	p->next = str_format(t->doc.arena, "dacli approve %s", task_ref(t));
	return parcel_stop(p, PARCEL_HELD, ERR_REFUSED, reason);
}

/* Resolving it takes new commits, which no earlier acceptance covers. */
static bool block(struct parcel *p, const char *reason, struct txn *txn)
{
	struct task *t = &p->task;
	struct event event = {
		.kind = "block", .author = p->runner->caller->id, .about = t->id, .body = reason};

	if (t->file.status != TASK_BLOCKED) {
		event_append(txn, &event);
		event_mark_applied(txn, &event);
		t->file.status = TASK_OPEN;
		task_apply_block(t, NULL, "blocked on merge conflict");
	}
	doc_set(&t->doc, ACCEPTED_KEY, NULL);
	clear_progress(t);
	stage_set(t, STAGE_FAILED);
	p->next = str_format(t->doc.arena, "dacli work --task %s", task_ref(t));
	return parcel_stop(p, PARCEL_CONFLICT, ERR_REFUSED, reason);
}

static bool refuse_unlanded(struct parcel *p)
{
	p->next = parcel_command(p, p->forge ? "pr land --task" : "merge --task");
	return parcel_stop(p, PARCEL_REFUSED, ERR_REFUSED,
			   str_format(p->task.doc.arena,
				      "%s has work that %s lacks; land it first, or accept it "
				      "ahead of that with --defer-landing",
				      p->branch.name, p->trunk.name));
}

/* Trunk lacks its work. If it has its commits even so, someone reverted the merge on purpose. */
static bool refuse_as_judged(struct parcel *p, const struct verdict *verdict, struct err *e)
{
	const char *base;

	return git_merge_base(&p->runner->repo, p->trunk.commit, p->branch.commit, &base, e) &&
	       parcel_stop(p, PARCEL_REFUSED, ERR_REFUSED,
			   str_equal(base, p->branch.commit) ? "its merge was reverted; to bring "
							       "it back, `git revert` that revert"
							     : verdict->summary);
}

bool parcel_heed(struct parcel *p, const struct verdict *verdict, struct err *e)
{
	bool conflicts = p->how->lands && str_equal(verdict->advice, candidate_conflicts_advice);
	auto_txn struct txn txn = {0};

	if (verdict->output)
		return fail_check(p, verdict);
	if (verdict->kind == VERDICT_WAITING)
		return parcel_stop(p, PARCEL_WAITING, ERR_REFUSED, verdict->summary);
	if (verdict->kind != VERDICT_PASSED && verdict->kind != VERDICT_HELD && !conflicts)
		return refuse_as_judged(p, verdict, e);
	if (!p->how->lands && !p->how->allow_unlanded)
		return refuse_unlanded(p);
	if (!task_begin(p->runner->ws, &txn, &p->task, e) ||
	    !(conflicts			      ? block(p, verdict->summary, &txn)
	      : verdict->kind == VERDICT_HELD ? hold(p, verdict->summary, &txn, e)
					      : accept_ahead(p, &txn, e)))
		return false;
	task_save(&txn, &p->task);
	return txn_commit(&txn, e);
}

bool parcel_note_landing(struct parcel *p, struct txn *txn, struct err *e)
{
	const strv *checks = &p->standard.rules.checks;
	struct task *t = &p->task;
	strv open;

	if (!criteria_unattested(txn->ws, t, NULL, checks, &open, e))
		return false;

	bool is_met = !open.len && (checks->len || task_criteria(t).len);
	if (p->vouched ? !vouch(p, txn, e) : is_met && !land_take_attestations(&p->landing, txn, e))
		return false;
	if (!checks->len)
		task_log(t, "landed WITHOUT verification by %s", p->runner->caller->id);
	land_note_landed(&p->landing);
	clear_progress(t);
	if (p->vouched || is_met || t->file.status == TASK_DONE) {
		close_task(p);
	} else {
		/* Active, so that no agent is sent to do it again. */
		t->file.status = TASK_ACTIVE;
		p->reason = "it stays active until it is accepted";
		p->next = parcel_command(p, "accept");
	}
	task_save(txn, t);
	return true;
}

static bool find_spent_worktree(const struct parcel *p, const struct worktree **w, struct err *e)
{
	const struct workspace *ws = p->runner->ws;
	const char *path = worktree_path(ws, worktree_name(ws->arena, &p->task.file));
	strv dirty;

	*w = NULL;
	if (!str_equal(p->branch.worktree, path))
		return true;
	if (path_within(str_or(fs_realpath(ws->arena, "."), "/"), path))
		return err_set(e, ERR_REFUSED, "you are in %s; leave it first", path);
	if (!worktree_find(&p->runner->repo, path, w, e) ||
	    (*w && !worktree_dirty_paths(&p->runner->repo, *w, &dirty, e)))
		return false;
	return !*w || !dirty.len ||
	       err_set(e, ERR_REFUSED, "%s has unsaved work in %s; commit or remove that", path,
		       strv_summary(ws->arena, &dirty));
}

static bool remove_leftovers(struct parcel *p, struct err *e)
{
	const struct repo *repo = &p->runner->repo;
	struct leftovers leftovers = {.branch = &p->branch, .trunk = &p->trunk};
	const char *landed = p->branch.commit;

	if (!branches_read(repo, BRANCHES(&p->trunk, &p->branch), e))
		return false;
	if (p->branch.commit && !str_equal(p->branch.commit, landed))
		return err_set(e, ERR_REFUSED, "%s has gained commits meanwhile", p->branch.name);
	/* A squash leaves its commits off trunk, but GitHub keeps a pull request's head. */
	if (parcel_is_merged(p) && str_equal(p->pull->head_commit, landed))
		leftovers.trunk = &p->branch;
	return find_spent_worktree(p, &leftovers.worktree, e) &&
	       discard(p->runner->ws, repo, &leftovers, &(strv){0}, e);
}

void parcel_clean_up(struct parcel *p)
{
	struct err pending;

	if (p->branch.commit && !remove_leftovers(p, &pending))
		p->cleanup = str_dup(p->task.doc.arena, str_of(pending.text));
}
