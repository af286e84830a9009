#include "run/keep.h"

#include "git/advance.h"
#include "run/attribution.h"
#include "run/fence.h"
#include "run/purge.h"

static bool put_on_branch(const struct repo *repo, const struct lease *lease,
			  struct kept_work *kept, struct err *e)
{
	struct branch branch = {lease->branch};
	struct advance advance = {ADVANCE_STALE};

	if (!branches_read(repo, BRANCHES(&branch), e))
		return false;
	if (str_equal(branch.commit, lease->tip) &&
	    !branch_advance(repo, &branch, kept->commit, "dacli: save a run's work", &advance, e))
		return false;
	if (advance.result == ADVANCE_STALE)
		kept->refusal = str_format(repo->arena, "%s moved during the run", lease->branch);
	else if (advance.result == ADVANCE_OBSTRUCTED)
		kept->refusal = advance.obstacle;
	return true;
}

bool keep_work(const struct slot *slot, const struct lease *lease, struct kept_work *kept,
	       struct err *e)
{
	const struct workspace *ws = slot->ws;
	const struct checkout *checkout = &slot->checkout;
	const struct repo *repo = checkout->repo;
	struct commit_draft draft = attributed_commit(ws, lease);
	file_change_list changes;
	const char *left_out;
	struct touched touched;
	strv violations;
	strv purged = {0};

	*kept = (struct kept_work){0};
	if (!checkout_scrub(checkout, &touched, e) ||
	    !purge_secrets(checkout, &touched, &slot->vault->secrets, &purged, e) ||
	    !checkout_snapshot(checkout, &draft.tree, &left_out, e) ||
	    !git_diff(repo, lease->base, draft.tree, &changes, e))
		return false;
	if (left_out)
		report_warning(ws->report, "git cannot store some of the agent's files: %s",
			       left_out);
	if (!changes.len)
		return true;

	/* The ref comes first: from here on nothing can lose the work. */
	draft.parents[0] = lease->base;
	kept->files = changes.len;
	kept->ref = str_format(ws->arena, RUN_REFS "/%s", lease->run);
	if (!git_commit(repo, &draft, &kept->commit, e) ||
	    !ref_set(repo, kept->ref, kept->commit, e) ||
	    !fence_violations(repo, &changes, &lease->claims, &violations, e))
		return false;
	kept->broke_fence = violations.len || purged.len;
	if (!kept->broke_fence)
		return put_on_branch(repo, lease, kept, e);
	kept->refusal = purged.len ? str_format(ws->arena, "it puts a token or a login in %s",
						strv_summary(ws->arena, &purged))
				   : str_format(ws->arena, "it changes %s",
						strv_summary(ws->arena, &violations));
	return true;
}

void kept_work_describe(const struct kept_work *kept, struct doc *outcome)
{
	struct arena *a = outcome->arena;
	const char *size =
		str_format(a, "%zu file%s changed", kept->files, kept->files == 1 ? "" : "s");

	if (kept->refusal)
		size = str_format(a, "%s, refused: %s", size, kept->refusal);
	doc_set(outcome, "change", kept->files ? size : "nothing changed");
	doc_set(outcome, "saved", kept->ref);
	doc_set(outcome, "saved_commit", kept->commit);
	doc_set(outcome, "refusal", kept->refusal);
}
