/* What the JSON of a login says. */
#pragma once

#include <stdint.h>

#include "base/str.h"

struct login_shape {
	strv keys;   /* the top-level ones that a refresh writes; none for all */
	strv expiry; /* the path of keys to a time, or to a JWT that holds one */
};

/* In seconds since the epoch, or 0 if it has none. A first key of * takes the earliest. */
int64_t login_expiry(const struct login_shape *shape, struct str login);
/* With its refresh tokens blanked. */
struct str login_without_refresh(struct arena *a, struct str login);

enum login_move {
	LOGIN_STAY,
	LOGIN_TO_USER,
	LOGIN_TO_RUN,
};

struct login_versions {
	struct str agreed; /* what both last held */
	struct str user, run;
	bool just_pulled; /* so a change by the run may stem from the login before */
};

/* Which of the two must change, and to what. Only the keys that a refresh writes reach the user. */
enum login_move login_reconcile(struct arena *a, const struct login_shape *shape,
				const struct login_versions *versions, struct str *next);
