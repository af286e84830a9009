/* Who is acting, and the identities under agents/. */
#pragma once

#include "store/txn.h"

#define ROOT_AGENT "a-root"
#define SEAT_ROLE "verifier"

enum grant {
	GRANT_RO,
	GRANT_RW,
};

extern const char *const grant_names[];

struct actor {
	const char *id;
	enum grant grant;
	const char *role; /* or NULL */
	/* For a launched agent: its task's id, project and file name. Otherwise NULL. */
	const char *task_id, *project, *task_name;
	bool seated;	     /* on a panel, where it must not learn how the others vote */
	const char *attempt; /* in a race, the one branch that its word is about; else NULL */
};

bool agent_load(const struct workspace *ws, const char *id, struct doc *d, struct err *e);
struct actor actor_of(const char *id, const struct doc *d);
bool actor_load(const struct workspace *ws, const char *id, struct actor *actor, struct err *e);
bool actor_is_root(const struct actor *actor);
/* `what` completes "only the workspace's owner may". */
bool actor_require_root(const struct actor *actor, const char *what, struct err *e);
/* Whether it may change what `owner` owns. An agent inside a run never may: it proposes. */
bool actor_may_change(const struct actor *actor, const char *owner);

const char *agent_new_id(struct arena *a, const char *role);
const char *agent_new_token(struct arena *a);
/* Stores only a hash of the token. Root has neither a token nor a parent. */
void agent_create(struct txn *txn, const struct actor *agent, const char *parent,
		  const char *token);
/* Refuses an identity that has been retired. */
bool agent_require_active(const struct workspace *ws, const char *id, struct err *e);
/* An identity that is not there needs no retiring. */
bool agent_retire(struct txn *txn, const char *id, struct err *e);
bool agent_retire_now(struct workspace *ws, const char *id, struct err *e);
/* An extended regular expression that matches any token. */
const char *token_pattern(struct arena *a);
