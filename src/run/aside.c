#include "run/aside.h"

#include "base/asset.h"
#include "base/fs.h"
#include "base/path.h"
#include "run/record.h"
#include "sandbox/sandbox.h"

enum {
	TIMEOUT_S = 30,
	PATCH_MAX_BYTES = 64 * 1024 * 1024,
};

#define STRANDED ".git/stranded"
#define FORCED ".git/forced"
#define PATCH "aside.patch"

static bool has(const struct slot *slot, const char *path)
{
	return fs_exists(path_join(slot->ws->arena, slot->checkout.tree, path));
}

/* Git starts a reflog when a ref first moves, and keeps a worktree's apart. */
bool aside_is_possible(const struct slot *slot)
{
	return has(slot, ".git/logs") || has(slot, ".git/worktrees") ||
	       has(slot, ".git/info/sparse-checkout") ||
	       checkout_index_has_changed(&slot->checkout);
}

static void collect(void *patch, enum proc_stream stream, struct str bytes)
{
	if (stream == PROC_STDOUT && buf_str(patch).len <= PATCH_MAX_BYTES)
		buf_add(patch, bytes);
}

static void keep_patch(const struct slot *slot, const char *run, struct buf *patch)
{
	struct err why;

	if (patch->len && patch->len <= PATCH_MAX_BYTES &&
	    !record_write(slot->ws, run, PATCH,
			  secrets_replace(patch->arena, &slot->vault->secrets, MATCH_WHOLE,
					  buf_str(patch), REDACTED),
			  &why))
		report_warning(slot->ws->report, "%s", why.text);
}

bool aside_put_back(const struct slot *slot, const struct lease *lease, struct aside_terms terms,
		    struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct buf patch = {&scratch};
	struct sandbox_result result;
	struct err stays_aside;

	if (!aside_is_possible(slot))
		return true;
	if (!slot_make_home(slot, e))
		return false;

	struct launch_plan plan = slot_plan(slot, true, terms.unconfined);
	const struct sandbox_job job = {&plan, .timeout_s = TIMEOUT_S, .outlasts_interrupt = true,
					.context = &patch, .sink = collect};
	strv_extend(plan.arena, &plan.argv,
		    ARGV("/bin/sh", "-c", asset_at("scripts/put-back.sh"), "put-back", STRANDED,
			 FORCED, lease->base, terms.was_cut_short ? "cut short" : NULL));
	if (sandbox_run(&job, &result, &stays_aside) && !sandbox_was_cut_short(&result) &&
	    !terms.is_on_node)
		keep_patch(slot, lease->run, &patch);
	return slot_clear_home(slot, e);
}

void aside_describe(const struct slot *slot, const struct lease *lease, strv *remarks)
{
	struct arena *a = slot->ws->arena;
	const char *patch = record_path(slot->ws, lease->run, PATCH);
	const char *fate = fs_exists(patch) ? str_format(a, "kept only in %s", patch) : "not saved";

	if (has(slot, ".git/logs/refs/stash"))
		strv_push(a, remarks,
			  str_format(a, "what the agent left in git's stash is %s", fate));
	if (has(slot, STRANDED))
		strv_push(a, remarks,
			  str_format(a, "commits that the agent switched away from are %s", fate));
	if (has(slot, FORCED))
		strv_push(a, remarks,
			  str_format(a,
				     "files that the agent added to git are ignored, and so %s; "
				     "if the task needs them, exempt them in .gitignore",
				     fate));
}
