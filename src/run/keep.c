#include "run/keep.h"

#include "base/text.h"
#include "base/walk.h"
#include "git/advance.h"
#include "git/snapshot.h"
#include "git/submodules.h"
#include "run/aside.h"
#include "run/attribution.h"
#include "run/fence.h"
#include "run/products.h"
#include "run/purge.h"

enum {
	LEFT_OUT_COLUMNS = 1000
};

/* The files would follow, and dacli trusts the .worktreeinclude and the scripts there. */
const char *keep_obstacle(const struct repo *repo, const struct branch *branch)
{
	return branch->worktree && str_equal(branch->worktree, repo->root)
		       ? str_format(repo->arena,
				    "%s is checked out in %s, where no unchecked change may go; "
				    "switch to another branch there",
				    branch->name, repo->root)
		       : NULL;
}

static bool put_on_branch(const struct repo *repo, const struct lease *lease,
			  struct kept_work *kept, struct err *e)
{
	struct branch branch = {lease->branch};
	struct advance advance = {ADVANCE_STALE};

	if (!branches_read(repo, BRANCHES(&branch), e))
		return false;
	kept->refusal = keep_obstacle(repo, &branch);
	if (kept->refusal)
		return true;
	if (str_equal(branch.commit, lease->tip) &&
	    !branch_advance(repo, &branch, kept->commit, "dacli: save a run's work", &advance, e))
		return false;
	if (advance.result == ADVANCE_STALE)
		kept->refusal = str_format(repo->arena, "%s moved during the run", lease->branch);
	else if (advance.result == ADVANCE_OBSTRUCTED)
		kept->refusal = advance.obstacle;
	return true;
}

static const char *ref_of(struct arena *a, const struct lease *lease)
{
	return str_format(a, RUN_REFS "/%s", lease->run);
}

static bool save(const struct workspace *ws, const struct repo *repo, const struct lease *lease,
		 const char *tree, const char *parent, const char **commit, struct err *e)
{
	struct commit_draft draft = attributed_commit(ws, lease);

	draft.tree = tree;
	draft.parents[0] = parent;
	return git_commit(repo, &draft, commit, e) &&
	       ref_set(repo, ref_of(ws->arena, lease), *commit, e);
}

struct keeping {
	const struct slot *slot;
	struct arena *arena;
	const struct lease *lease;
	struct touched touched;
	strv purged, left_out;
};

static bool take_snapshot(struct keeping *k, const struct checkout *c, const char *base,
			  struct snapshot *snapshot, struct err *e)
{
	if (!purge_secrets(c, &k->touched, &k->slot->vault->secrets, &k->purged, e) ||
	    !checkout_snapshot(c, base, snapshot, e) ||
	    !products_withhold(c, base, &k->lease->claims, snapshot, e))
		return false;
	strv_extend(k->arena, &k->left_out, snapshot->left_out.items);

	return true;
}

static bool note_content(void *found, struct walk_entry *entry, UNUSED struct err *e)
{
	*(bool *)found = entry->skip = true;
	return true;
}

/* Git passes over a submodule's folder without a word. */
static bool keep_submodule(struct keeping *k, const struct submodule *s, struct err *e)
{
	const struct checkout *c = &s->checkout;
	struct snapshot snapshot;
	bool has_files = false;
	const char *commit;

	if (!c->repo) {
		if (!walk_tree(c->tree, NULL, note_content, &has_files, e))
			return false;
		if (has_files)
			strv_push(
				k->arena, &k->left_out,
				str_format(
					k->arena,
					"files written inside the empty submodule %s are not saved",
					c->name));
		return true;
	}
	if (!take_snapshot(k, c, s->commit, &snapshot, e))
		return false;
	if (!snapshot.changes.len)
		return true;
	strv_push(k->arena, &k->left_out,
		  str_format(k->arena,
			     "edits inside the submodule %s do not land; your clone of it has them "
			     "at %s",
			     c->name, ref_of(k->arena, k->lease)));
	return save(k->slot->ws, c->repo, k->lease, snapshot.tree, s->commit, &commit, e);
}

/* A submodule that the operator has since removed must not hold up the rest of the work. */
static bool keep_submodules(struct keeping *k, struct err *e)
{
	submodule_list submodules;
	struct err why;

	if (!submodules_recall(&k->slot->checkout, &submodules, e))
		return false;
	vec_each (s, &submodules)
		if (!keep_submodule(k, s, &why))
			strv_push(k->arena, &k->left_out,
				  str_format(k->arena,
					     "any edits inside the submodule %s are not saved: %s",
					     s->checkout.name, why.text));
	return true;
}

bool keep_take(const struct slot *slot, const struct lease *lease, struct harvest *harvest,
	       struct err *e)
{
	struct keeping k = {slot, slot->ws->arena, lease};
	struct snapshot snapshot = {0};
	int aside = aside_kinds(slot); /* before its .git is deleted */

	bool taken = checkout_scrub(&slot->checkout, &k.touched, e) && keep_submodules(&k, e) &&
		     take_snapshot(&k, &slot->checkout, lease->base, &snapshot, e);
	*harvest = (struct harvest){snapshot.tree, snapshot.changes,
				    k.purged.len ? strv_summary(k.arena, &k.purged) : NULL,
				    k.left_out, aside};
	return taken;
}

bool keep_harvest(const struct slot *slot, const struct lease *lease, const struct harvest *harvest,
		  struct kept_work *kept, struct err *e)
{
	const struct workspace *ws = slot->ws;
	const struct repo *repo = slot->checkout.repo;
	strv remarks = aside_remarks(ws, lease->run, harvest->aside);
	strv violations;

	*kept = (struct kept_work){0};
	vec_each (remark, &harvest->left_out)
		strv_push(ws->arena, &remarks, *remark);
	vec_each (remark, &remarks)
		report_warning(ws->report, "%s", *remark);
	if (remarks.len)
		kept->left_out = str_join(ws->arena, remarks.items, "; ");
	if (!harvest->changes.len)
		return true;

	/* The ref comes first: from here on nothing can lose the work. */
	kept->files = harvest->changes.len;
	kept->ref = ref_of(ws->arena, lease);
	if (!save(ws, repo, lease, harvest->tree, lease->base, &kept->commit, e) ||
	    !fence_violations(repo, &harvest->changes, &lease->claims, &violations, e))
		return false;
	kept->broke_fence = violations.len || harvest->purged;
	if (!kept->broke_fence)
		return put_on_branch(repo, lease, kept, e);
	kept->refusal = harvest->purged ? str_format(ws->arena, "it puts a token or a login in %s",
						     harvest->purged)
					: str_format(ws->arena, "it changes %s",
						     strv_summary(ws->arena, &violations));
	return true;
}

bool keep_work(const struct slot *slot, const struct lease *lease, struct kept_work *kept,
	       struct err *e)
{
	struct harvest harvest;

	*kept = (struct kept_work){0};
	return keep_take(slot, lease, &harvest, e) && keep_harvest(slot, lease, &harvest, kept, e);
}

void kept_work_describe(const struct kept_work *kept, struct doc *outcome)
{
	struct arena *a = outcome->arena;
	const char *size =
		str_format(a, "%zu file%s changed", kept->files, text_plural(kept->files));

	if (kept->refusal)
		size = str_format(a, "%s, refused: %s", size, kept->refusal);
	doc_set(outcome, "change", kept->files ? size : "nothing changed");
	doc_set(outcome, "saved", kept->ref);
	doc_set(outcome, "saved_commit", kept->commit);
	doc_set(outcome, "left_out",
		kept->left_out ? text_excerpt(a, str_of(kept->left_out), LEFT_OUT_COLUMNS) : NULL);
	doc_set(outcome, "refusal", kept->refusal);
}
