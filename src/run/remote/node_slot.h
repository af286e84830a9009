/*
 * A slot on a node. As at home, a lease in it has the next worker finish for one that was killed,
 * which is how Slurm ends a job whose coordinator has died.
 */
#pragma once

#include "run/keep.h"
#include "run/order.h"

/* First saves the files that dead workers have left, and removes their logins. */
bool node_slot_acquire(struct runner *runner, struct err *e);
/* For an agent, before its login is copied. */
bool node_slot_lease(const struct slot *slot, const struct order *order, struct lease *lease,
		     struct err *e);
/* Takes the snapshot, which the cache keeps in case it never reaches the coordinator. */
bool node_slot_save(const struct slot *slot, const struct lease *lease, struct harvest *harvest,
		    struct err *e);
/* With `unsaved` files in it, the lease stays for the next worker. */
void node_slot_release(struct slot *slot, bool unsaved);
