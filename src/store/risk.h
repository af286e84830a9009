/* Risks: projects/<project>/risks/<slug>.md. */
#pragma once

#include "store/workspace.h"

extern const char *const risk_level_names[];

struct risk {
	const char *slug, *title;
	int rank; /* 1 if impact and likelihood are both high, 3 if either is low, else 2 */
	strv indicators;
	const char *action; /* or NULL */
	struct doc doc;
};

typedef VEC(struct risk) risk_list;

/* By rank, then slug. A broken one is reported instead. */
bool risks_load(const struct workspace *ws, const char *project, risk_list *risks, struct err *e);

/* The last two are optional. */
struct risk_draft {
	const char *title, *impact, *likelihood;
	strv indicators;
	const char *action;
};

/* Warns of one that matters and has no action. */
bool risk_create(struct workspace *ws, const char *author, const char *project,
		 const struct risk_draft *draft, struct risk *risk, struct err *e);
