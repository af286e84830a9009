/*
 * A slot is a reusable place for confined work: a checkout, a HOME and a gate to the broker.
 * Slots live at worktrees/_<n>, and each belongs to whoever holds its lock.
 */
#pragma once

#include "git/checkout.h"
#include "run/vault.h"
#include "sandbox/plan.h"
#include "store/lease.h"

struct slot {
	const struct workspace *ws; /* NULL unless it is held */
	int lock;
	struct checkout checkout;
	const char *home, *gate;
	const char *session; /* see run/session.h */
	struct vault *vault;
};

typedef bool slot_salvager(struct workspace *ws, const struct slot *slot, struct err *e);

/* Holds in turn each slot that has a lease and no user, and puts idle trees out of sight. */
bool slots_visit_abandoned(struct workspace *ws, struct repo *repo, slot_salvager *visit,
			   struct err *e);
/* Keeps the work of every run whose supervisor died. */
bool slots_salvage(struct workspace *ws, struct repo *repo, struct err *e);
/* Passes over those that still have a lease. */
bool slot_take_free(const struct workspace *ws, struct repo *repo, struct slot *slot,
		    struct err *e);
/* Leaves nothing of whatever ran there before. */
bool slot_reset(const struct slot *slot, const struct checkout_state *state, struct err *e);
/* The part of that which makes an empty HOME. */
bool slot_make_home(const struct slot *slot, struct err *e);
/* Removes HOME, which may hold a login. */
bool slot_clear_home(const struct slot *slot, struct err *e);
void slot_release(struct slot *slot);

/* What a process in the slot may see and change. The caller adds argv. */
struct launch_plan slot_plan(const struct slot *slot, bool writable, bool unconfined);
/* Keeps the plan's PATH in login shells, where /etc/profile resets it. */
bool slot_export_path(const struct slot *slot, const struct launch_plan *plan, struct err *e);
