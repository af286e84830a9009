#include "run/aside.h"

#include "base/asset.h"
#include "base/fs.h"
#include "base/path.h"
#include "sandbox/sandbox.h"

enum {
	TIMEOUT_S = 30
};

#define STRANDED ".git/stranded"

static bool has(const struct slot *slot, const char *path)
{
	return fs_exists(path_join(slot->ws->arena, slot->checkout.tree, path));
}

/* Git starts a reflog when a ref first moves. */
bool aside_is_possible(const struct slot *slot)
{
	return has(slot, ".git/logs");
}

bool aside_put_back(const struct slot *slot, const struct lease *lease, struct aside_terms terms,
		    struct err *e)
{
	struct sandbox_result result;
	struct err stays_aside;

	if (!aside_is_possible(slot))
		return true;
	if (!slot_make_home(slot, e))
		return false;

	struct launch_plan plan = slot_plan(slot, true, terms.unconfined);
	const struct sandbox_job job = {&plan, .timeout_s = TIMEOUT_S, .outlasts_interrupt = true};
	strv_extend(plan.arena, &plan.argv,
		    ARGV("/bin/sh", "-c", asset_at("scripts/put-back.sh"), "put-back", STRANDED,
			 terms.was_cut_short ? lease->base : NULL));
	sandbox_run(&job, &result, &stays_aside);
	return slot_clear_home(slot, e);
}

void aside_describe(const struct slot *slot, strv *remarks)
{
	struct arena *a = slot->ws->arena;

	if (has(slot, ".git/logs/refs/stash"))
		strv_push(a, remarks, "what the agent left in git's stash is not saved");
	if (has(slot, STRANDED))
		strv_push(a, remarks,
			  "commits that the agent left on another branch are not saved");
}
