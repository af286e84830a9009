/* Listing identities, through the index. */
#pragma once

#include "base/secrets.h"
#include "store/agent.h"

struct agent_summary {
	struct actor actor;
	const char *parent, *created; /* either may be NULL */
	bool retired;
};

typedef VEC(struct agent_summary) agent_summary_list;

/* By id. A broken one is reported instead. */
bool agent_summaries(const struct workspace *ws, agent_summary_list *agents, struct err *e);
/* The identity that a DACLI_AGENT value stands for; NULL stands for root. */
bool actor_from_token(const struct workspace *ws, const char *token, struct actor *actor,
		      struct err *e);
/* Adds to `secrets` each identity's token that is in `text`, even one that has no prefix. */
bool agent_tokens_in(const struct workspace *ws, const char *text, struct secrets *secrets,
		     struct err *e);
