/* Who may look. Agents share this machine's network, and any web page can send a request to it. */
#pragma once

#include <stdbool.h>

#include "base/vec.h"

/*
 * A click puts the printed address on the browser's command line, where others can read it. So it
 * is shown for pasting, and its secret is a ticket, which is exchanged once for a key that only
 * that browser has seen.
 */
struct pass {
	const char *ticket;
	const char *key; /* NULL until the ticket is used, and after it is used again */
	bool is_spent;
};

struct guard {
	struct arena *arena;
	VEC(struct pass) passes; /* only the last is unused */
};

enum admission {
	ADMIT_NOBODY,
	ADMIT_TICKET, /* which is now spent; *path leads to its key */
	ADMIT_SPENT,  /* its first user may have been a thief, whose key now opens nothing */
	ADMIT_KEY,    /* *path is what follows /<key>/ */
};

/* Whether a Host header (or NULL) names this machine. Any port may: a tunnel has its own. */
bool guard_is_loopback(const char *host);
/* The unused ticket. */
const char *guard_ticket(struct guard *guard);
enum admission guard_admit(struct guard *guard, const char *url, const char **path);
