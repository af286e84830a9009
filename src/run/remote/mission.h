/* An order as it travels: with all else that a machine which has no workspace must be told. */
#pragma once

#include "run/order.h"

/* With neither `order.run` nor `check`, the worker only says where it is. */
struct mission {
	struct order order;
	const char *check; /* a command to run in place of an agent */
	struct branch trunk;
	const char *repository; /* names its cache on the node */
	const char *tags;	/* see git_tags */
	struct str shallow, exclude, attributes, user_attributes;
	strv settings; /* keys and values in turn */
	bool nested;   /* it is for an agent, who must not learn what the sandbox hides */
};

/* Fills in all but the first two members. */
bool mission_complete(const struct runner *runner, struct mission *m, struct err *e);
/* The commits that a worker needs, besides the tags. */
strv mission_commits(struct arena *a, const struct mission *m);
void mission_encode(struct buf *out, const struct mission *m);
/* `m` must not move afterwards. */
bool mission_decode(struct arena *a, struct str bytes, struct mission *m, struct err *e);
/* Gives a node's workspace the coordinator's settings. */
void mission_configure(const struct mission *m, struct workspace *ws);
