#include "run/stash.h"

#include "base/fs.h"
#include "base/path.h"
#include "sandbox/sandbox.h"

enum {
	TIMEOUT_S = 30
};

/* One that was made on another commit could conflict. */
static const char POP[] =
	"rm -f .git/index.lock; "
	"[ \"$(git rev-parse refs/stash^)\" = \"$(git rev-parse HEAD)\" ] && git stash pop -q";

bool stash_is_left(const struct slot *slot)
{
	return fs_exists(path_join(slot->ws->arena, slot->checkout.tree, ".git/logs/refs/stash"));
}

bool stash_put_back(const struct slot *slot, struct err *e)
{
	struct sandbox_result result;
	struct err stays_stashed;

	if (!stash_is_left(slot))
		return true;
	if (!slot_make_home(slot, e))
		return false;

	struct launch_plan plan = slot_plan(slot, true, false);
	const struct sandbox_job job = {&plan, .timeout_s = TIMEOUT_S, .outlasts_interrupt = true};
	strv_extend(plan.arena, &plan.argv, ARGV("/bin/sh", "-c", POP));
	sandbox_run(&job, &result, &stays_stashed);
	return slot_clear_home(slot, e);
}
