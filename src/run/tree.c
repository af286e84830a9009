#include "run/tree.h"

#include "run/ledger.h"
#include "store/config.h"

strv tree_ancestors(struct arena *a, const struct lease *parent)
{
	strv ancestors = {0};

	if (parent) {
		strv_extend(a, &ancestors, parent->ancestors.items);
		strv_push(a, &ancestors, parent->run);
	}
	return ancestors;
}

static bool fits_budget(const struct workspace *ws, const struct lease *lease, struct err *e)
{
	struct balance above = ledger_tightest(ws, &lease->ancestors);
	long long left = above.limit - above.spent;

	if (!above.limit)
		return true;
	if (left <= 0)
		return err_set(e, ERR_REFUSED,
			       "the budget of run %s is used up; report what you have", above.run);
	return lease->budget <= left ||
	       err_set(e, ERR_REFUSED,
		       "a budget of %d is more than the %lld output tokens that run %s has left; "
		       "give a smaller --budget",
		       lease->budget, left, above.run);
}

bool tree_has_room(const struct workspace *ws, const struct lease *lease, const lease_list *live,
		   struct err *e)
{
	int max_depth = config_number(ws, CONFIG_MAX_DEPTH);
	int max_fan_out = config_number(ws, CONFIG_MAX_FAN_OUT);
	int spawned = 0;

	if (!lease->ancestors.len)
		return true;
	if (lease->depth >= max_depth)
		return err_set(
			e, ERR_REFUSED,
			"agents may nest %d deep (max_depth), and this one would be deeper; do "
			"the work without spawning",
			max_depth);

	const char *root = lease->ancestors.items[0];
	vec_each (other, live)
		spawned += strv_has(&other->ancestors, root);
	if (spawned >= max_fan_out)
		return err_set(
			e, ERR_REFUSED,
			"run %s already has %d agents running below it (max_fan_out); wait for "
			"one to end",
			root, spawned);
	return fits_budget(ws, lease, e);
}
