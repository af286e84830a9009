#include "run/aside.h"

#include "base/asset.h"
#include "base/fs.h"
#include "base/path.h"
#include "run/record.h"
#include "sandbox/sandbox.h"

enum {
	TIMEOUT_S = 30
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
	if (stream == PROC_STDOUT && buf_str(patch).len <= ASIDE_PATCH_MAX_BYTES)
		buf_add(patch, bytes);
}

bool aside_put_back(const struct slot *slot, const struct lease *lease, struct aside_terms terms,
		    struct str *patch, struct err *e)
{
	struct buf printed = {slot->ws->arena};
	struct sandbox_result result;
	struct err stays_aside;

	*patch = (struct str){0};
	if (!aside_is_possible(slot))
		return true;
	if (!slot_make_home(slot, e))
		return false;

	struct launch_plan plan = slot_plan(slot, true, terms.unconfined);
	const struct sandbox_job job = {&plan, .timeout_s = TIMEOUT_S, .outlasts_interrupt = true,
					.context = &printed, .sink = collect};
	strv_extend(plan.arena, &plan.argv,
		    ARGV("/bin/sh", "-c", asset_at("scripts/put-back.sh"), "put-back", STRANDED,
			 FORCED, lease->base, terms.was_cut_short ? "cut short" : NULL));
	if (sandbox_run(&job, &result, &stays_aside) && !sandbox_was_cut_short(&result) &&
	    printed.len <= ASIDE_PATCH_MAX_BYTES)
		*patch = secrets_replace(printed.arena, &slot->vault->secrets, MATCH_WHOLE,
					 buf_str(&printed), REDACTED);
	return slot_clear_home(slot, e);
}

int aside_kinds(const struct slot *slot)
{
	return (has(slot, ".git/logs/refs/stash") ? ASIDE_STASHED : 0) |
	       (has(slot, STRANDED) ? ASIDE_STRANDED : 0) | (has(slot, FORCED) ? ASIDE_IGNORED : 0);
}

void aside_keep(const struct workspace *ws, const char *run, struct str patch)
{
	struct err why;

	if (patch.len && !record_write(ws, run, PATCH, patch, &why))
		report_warning(ws->report, "%s", why.text);
}

strv aside_remarks(const struct workspace *ws, const char *run, int kinds)
{
	struct arena *a = ws->arena;
	const char *patch = record_path(ws, run, PATCH);
	const char *fate = fs_exists(patch) ? str_format(a, "kept only in %s", patch) : "not saved";
	strv remarks = {0};

	if (kinds & ASIDE_STASHED)
		strv_push(a, &remarks,
			  str_format(a, "what the agent left in git's stash is %s", fate));
	if (kinds & ASIDE_STRANDED)
		strv_push(a, &remarks,
			  str_format(a, "commits that the agent switched away from are %s", fate));
	if (kinds & ASIDE_IGNORED)
		strv_push(a, &remarks,
			  str_format(a,
				     "files that the agent added to git are ignored, and so %s; "
				     "if the task needs them, exempt them in .gitignore",
				     fate));
	return remarks;
}
