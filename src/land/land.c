#include "land/land.h"

#include "base/fs.h"
#include "plan/proposal.h"
#include "plan/task_status.h"
#include "store/lock.h"

static void add_evidence(const struct landing *landing, const char *branch, const char *tree,
			 const struct verdict *verdict, const struct check_result *before)
{
	const struct workspace *ws = landing->runner->ws;
	struct task *t = landing->task;

	vec_each (result, &verdict->checks) {
		const struct evidence evidence = {
			.result = result,
			.verifier = landing->runner->caller->id,
			.branch = branch,
			.commit = verdict->commit,
			.tree = tree,
			.before = before && str_equal(before->command, result->command) ? before
											: NULL,
			.build_files = verdict->build_files,
		};

		task_log(t, "verified by %s (exit 0) in branch %s at %s",
			 markdown_code(ws->arena, result->command), branch,
			 git_short(ws->arena, verdict->commit));
		evidence_add(t, &evidence);
	}
}

bool land_record(const struct landing *landing, const struct candidate *c,
		 const struct verdict *verdict, const struct check_result *before, struct err *e)
{
	struct task *t = landing->task;
	auto_txn struct txn txn = {0};

	if (!task_begin(landing->runner->ws, &txn, t, e))
		return false;
	add_evidence(landing, c->branch.name, c->tree, verdict, before);
	doc_set(&t->doc, VERIFIED_KEY, verdict->commit);
	task_save(&txn, t);
	return txn_commit(&txn, e);
}

bool land_advance(const struct landing *landing, const struct candidate *c,
		  const struct verdict *verdict, struct advance *outcome, struct err *e)
{
	const struct runner *runner = landing->runner;
	const char *reason =
		str_format(runner->ws->arena, "dacli: land %s", landing->task->file.name);
	struct branch trunk = {c->trunk.name};
	auto_close int turn = -1;

	/* Landings take turns, since git fails on its own locks where it could wait. */
	if (!lock_wait(runner->ws, "trunk", &turn, e) ||
	    !branches_read(&runner->repo, BRANCHES(&trunk), e))
		return false;
	*outcome = (struct advance){ADVANCE_STALE};
	return !str_equal(trunk.commit, c->trunk.commit) ||
	       branch_advance(&runner->repo, &trunk, verdict->commit, reason, outcome, e);
}

const char *land_find_landed(const struct landing *landing)
{
	const struct repo *repo = &landing->runner->repo;
	const char *verified = doc_get(&landing->task->doc, VERIFIED_KEY);
	struct err collected; /* as a commit that never landed may have been */
	const char *base;

	if (!verified || !git_merge_base(repo, verified, branch_ref(repo->arena, landing->trunk),
					 &base, &collected))
		return NULL;
	return str_equal(base, verified) ? verified : NULL;
}

static void settle_criteria(const struct landing *landing, const event_list *attestations)
{
	struct task *t = landing->task;
	struct arena *a = t->doc.arena;
	checkbox_list criteria = task_criteria(t);
	strv lines = {0};

	vec_each (criterion, &criteria) {
		const char *check =
			check_for_criterion(&landing->standard->rules.checks, criterion->text);
		const char *attester = attester_of(attestations, criterion->text);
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

static bool take_attestations(const struct landing *landing, struct txn *txn, struct err *e)
{
	event_list attestations;

	if (!attestations_load(txn->ws, landing->task, &attestations, e))
		return false;
	settle_criteria(landing, &attestations);
	vec_each (event, &attestations)
		event_mark_applied(txn, event);
	return true;
}

bool land_accept(const struct landing *landing, const struct candidate *c,
		 const struct verdict *verdict, struct err *e)
{
	const struct runner *runner = landing->runner;
	struct task *t = landing->task;
	auto_txn struct txn txn = {0};
	const char *tree = NULL;

	if ((verdict->checks.len && !git_tree_of(&runner->repo, verdict->commit, &tree, e)) ||
	    !task_begin(runner->ws, &txn, t, e))
		return false;
	add_evidence(landing, c->trunk.name, tree, verdict, NULL);
	if (!take_attestations(landing, &txn, e))
		return false;
	task_apply_completion(t, runner->caller->id, "");
	task_save(&txn, t);
	return txn_commit(&txn, e);
}

bool land_close(const struct landing *landing, struct txn *txn, struct err *e)
{
	struct task *t = landing->task;

	if (!take_attestations(landing, txn, e))
		return false;
	task_log(t, "deliverable: %s is merged into %s as %s", landing->branch, landing->trunk,
		 git_short(txn->ws->arena, str_or(doc_get(&t->doc, VERIFIED_KEY), "?")));
	doc_set(&t->doc, VERIFIED_KEY, NULL);
	task_apply_completion(t, landing->runner->caller->id, "");
	return true;
}

void land_drop_branch(const struct landing *landing, const struct branch *branch)
{
	struct err kept;

	if (branch->commit && !branch->worktree &&
	    !branch_delete(&landing->runner->repo, branch, &kept))
		report_warning(landing->runner->ws->report, "landed, but %s was kept: %s",
			       branch->name, kept.text);
}
