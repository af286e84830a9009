#include "land/land.h"

#include "base/fs.h"
#include "land/criteria.h"
#include "land/signoff.h"
#include "land/test_lists.h"
#include "plan/proposal.h"
#include "plan/task_status.h"
#include "store/lock.h"

/* `shared` has what the entrants of a chain have in common. `base` is the commit below it. */
static void add_evidence(const struct verifier *v, const struct entrant *entrant,
			 struct evidence shared, const char *base)
{
	struct arena *a = v->runner->ws->arena;
	const struct standard *standard = entrant->standard;
	const struct signoff signoff = signoff_of(entrant->task, entrant->candidate.tree);

	shared.reviewer = signoff.reviewer;
	shared.review_run = signoff.run;
	shared.verifier = v->runner->caller->id;
	shared.build_files = entrant->goalposts.build_files;
	shared.removed_tests = tests_removed(a, &entrant->candidate.changes);
	vec_each (command, &standard->rules.checks) {
		shared.result = verifier_result(v, shared.commit, standard->rules.setup, *command);
		shared.before = base && str_equal(*command, standard->task_check)
					? verifier_result(v, base, standard->rules.setup, *command)
					: NULL;
		task_log(entrant->task, "verified by %s (exit 0)%s", markdown_code(a, *command),
			 shared.commit ? str_format(a, " in branch %s at %s", shared.branch,
						    git_short(a, shared.commit))
				       : "");
		evidence_add(entrant->task, &shared);
	}
}

/* A transaction for each, so that `undo` can take one task out of a batch. */
bool land_record(const struct verifier *v, struct chain chain, struct err *e)
{
	const struct entrant *last = chain_last(chain);

	chain_each (entrant, chain) {
		const struct evidence shared = {.branch = entrant->candidate.branch.name,
						.commit = last->commit,
						.tree = last->candidate.tree};
		struct workspace ws = *v->runner->ws;
		struct task *t = entrant->task;
		auto_txn struct txn txn = {0};

		ws.operation = entrant->operation ? entrant->operation : ws.operation;
		if (!task_begin(&ws, &txn, t, e))
			return false;
		add_evidence(v, entrant, shared, chain.entrants->candidate.trunk.commit);
		doc_set(&t->doc, VERIFIED_KEY, entrant->commit);
		if (entrant->standard->attempt)
			doc_set(&t->doc, CHOSEN_KEY, entrant->standard->attempt);
		task_save(&txn, t);
		if (!txn_commit(&txn, e))
			return false;
	}
	return true;
}

bool land_advance(const struct runner *runner, struct chain chain, struct advance *outcome,
		  struct err *e)
{
	const struct branch *base = &chain.entrants->candidate.trunk;
	struct arena *a = runner->ws->arena;
	struct branch trunk = {base->name};
	auto_close int turn = -1;

	/* Landings take turns, since git fails on its own locks where it could wait. */
	if (!lock_wait(runner->ws, "trunk", &turn, e) ||
	    !branches_read(&runner->repo, BRANCHES(&trunk), e))
		return false;
	*outcome = (struct advance){ADVANCE_STALE};
	return !str_equal(trunk.commit, base->commit) ||
	       branch_advance(&runner->repo, &trunk, chain_last(chain)->commit,
			      str_format(a, "dacli: land %s", chain_names(a, chain)), outcome, e);
}

const char *land_find_landed(const struct landing *landing)
{
	const struct repo *repo = &landing->runner->repo;
	const char *verified = doc_get(&landing->task->doc, VERIFIED_KEY);

	/* A commit that never landed may have been collected. */
	return git_contains(repo, branch_ref(repo->arena, landing->trunk), verified) ? verified
										     : NULL;
}

static void settle_criteria(const struct landing *landing, const event_list *attestations)
{
	struct task *t = landing->task;
	struct arena *a = t->doc.arena;
	const struct attesters attesters = attesters_among(a, attestations);
	checkbox_list criteria = task_criteria(t);
	strv lines = {0};

	vec_each (criterion, &criteria) {
		const char *check =
			check_for_criterion(&landing->standard->rules.checks, criterion->text);
		const char *attester = attester_of(&attesters, criterion->text);
		ptrdiff_t number = criterion - criteria.items + 1;

		if (check)
			strv_push(a, &lines,
				  str_format(a, "criterion %td checked by %s", number,
					     markdown_code(a, check)));
		else if (attester)
			strv_push(a, &lines,
				  str_format(a, "criterion %td attested by %s", number, attester));
		criterion->ticked |= check || attester;
	}
	task_tick(t, &criteria);
	task_log_lines(t, &lines);
}

bool land_take_attestations(const struct landing *landing, struct txn *txn, struct err *e)
{
	event_list attestations;

	if (!attestations_load(txn->ws, landing->task, &attestations, e))
		return false;
	settle_criteria(landing, &attestations);
	vec_each (event, &attestations)
		event_mark_applied(txn, event);
	return true;
}

void land_note_reading(const struct verifier *v, const struct entrant *entrant)
{
	const struct branch *trunk = &entrant->candidate.trunk;

	add_evidence(v, entrant,
		     (struct evidence){
			     .branch = trunk->name, .commit = trunk->commit, .tree = trunk->tree},
		     NULL);
}

void land_note_landed(const struct landing *landing)
{
	struct task *t = landing->task;

	task_log(t, "deliverable: %s is merged into %s as %s", landing->branch, landing->trunk,
		 git_short(t->doc.arena, str_or(doc_get(&t->doc, VERIFIED_KEY), "?")));
	doc_set(&t->doc, VERIFIED_KEY, NULL);
	doc_set(&t->doc, SIGNOFF_KEY, NULL);
}

const char *land_logged_commit(const struct task *t)
{
	strv entries = task_log_entries(t);
	const char *commit = NULL;

	vec_each (entry, &entries) {
		const char *as = str_after(*entry, "deliverable: ") ? strstr(*entry, " as ") : NULL;

		if (str_after(*entry, "reopened by "))
			commit = NULL;
		if (as)
			commit = as + strlen(" as ");
	}
	return commit && *commit && !commit[strspn(commit, "0123456789abcdef")] ? commit : NULL;
}

bool land_accept(const struct landing *landing, const struct verifier *v, struct entrant *entrant,
		 struct err *e)
{
	const struct runner *runner = landing->runner;
	struct task *t = landing->task;
	auto_txn struct txn txn = {0};

	if (!task_begin(runner->ws, &txn, t, e))
		return false;
	land_note_reading(v, entrant);
	if (!land_take_attestations(landing, &txn, e))
		return false;
	task_apply_completion(t, runner->caller->id, "");
	task_save(&txn, t);
	return txn_commit(&txn, e);
}

bool land_close(const struct landing *landing, struct txn *txn, struct err *e)
{
	struct task *t = landing->task;

	vec_push(txn->ws->arena, &txn->entry.git,
		 {GIT_LANDING, landing->trunk, NULL, doc_get(&t->doc, VERIFIED_KEY),
		  landing->branch});
	if (!land_take_attestations(landing, txn, e))
		return false;
	land_note_landed(landing);
	task_apply_completion(t, landing->runner->caller->id, "");
	return true;
}

void land_drop_branch(const struct landing *landing, const struct branch *branch)
{
	struct err kept;

	if (branch->commit && !branch->worktree &&
	    !(txn_note_git(landing->runner->ws,
			   &(struct git_change){GIT_BRANCH, branch->name, branch->commit}, &kept) &&
	      branch_delete(&landing->runner->repo, branch, &kept)))
		report_warning(landing->runner->ws->report, "landed, but %s was kept: %s",
			       branch->name, kept.text);
}
