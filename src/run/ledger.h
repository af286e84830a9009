/*
 * Budgets that cover a run and all its descendants. A run with a budget has an account in its
 * record, and each supervisor charges its own and those of the runs above it.
 *
 * Beside an account is a FIFO. Whoever empties the account writes a byte that nobody reads, so that
 * every supervisor below it wakes, including one that starts later.
 */
#pragma once

#include "store/lease.h"

struct account {
	const char *run;
	int file, bell;
};

struct ledger {
	VEC(struct account) accounts;
	int watch; /* readable once when an account is empty; -1 if there is none */
};

/* What is known of an account. `limit` is 0 where there is none. */
struct balance {
	const char *run;
	long long limit, spent;
};

/* Opens an account for lease->budget, with `spent` already gone, and joins those above it. */
bool ledger_open(const struct workspace *ws, const struct lease *lease, long long spent,
		 struct ledger *ledger, struct err *e);
void ledger_charge(const struct ledger *ledger, long long tokens);
/* The account that made `watch` readable. */
struct balance ledger_take_empty(const struct ledger *ledger);
void ledger_close(struct ledger *ledger);

struct balance ledger_balance(const struct workspace *ws, const char *run);
/* Among the accounts of `runs`, the one with the least left. */
struct balance ledger_tightest(const struct workspace *ws, const strv *runs);
