#include "run/remote/node_slot.h"

#include "run/aside.h"
#include "run/remote/cache.h"

bool node_slot_lease(const struct slot *slot, const struct order *order, struct lease *lease,
		     struct err *e)
{
	*lease = (struct lease){
		order->run, .base = order->launch.grant == GRANT_RW ? order->state.commit : NULL,
		.claims = order->claims};
	return lease_write(slot->ws->arena, slot->checkout.dir, lease, e);
}

bool node_slot_save(const struct slot *slot, const struct lease *lease, struct harvest *harvest,
		    struct err *e)
{
	return keep_take(slot, lease, harvest, e) &&
	       (!harvest->changes.len ||
		cache_keep_snapshot(slot->checkout.repo, lease->run, harvest->tree, e));
}

static bool vacate(const struct slot *slot, struct err *e)
{
	return vault_close(slot->vault, e) && lease_remove(slot->ws->arena, slot->checkout.dir, e);
}

static bool salvage(struct workspace *ws, const struct slot *slot, struct err *e)
{
	struct harvest harvest;
	struct lease lease;
	struct str unsent;

	if (!slot_clear_home(slot, e) || !lease_read(ws->arena, slot->checkout.dir, &lease, e))
		return false;
	if (lease.base &&
	    (!vault_load(slot->vault, e) ||
	     !aside_put_back(slot, &lease, (struct aside_terms){.was_cut_short = true}, &unsent,
			     e) ||
	     !node_slot_save(slot, &lease, &harvest, e)))
		return false;
	return vacate(slot, e);
}

bool node_slot_acquire(struct runner *runner, struct err *e)
{
	return slots_visit_abandoned(runner->ws, &runner->repo, salvage, e) &&
	       slot_take_free(runner->ws, &runner->repo, &runner->slot, e);
}

void node_slot_release(struct slot *slot, bool unsaved)
{
	struct err left_for_the_next;

	if (slot_clear_home(slot, &left_for_the_next) && !unsaved)
		vacate(slot, &left_for_the_next);
	slot_release(slot);
}
