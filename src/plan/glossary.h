/* A project's terms: projects/<project>/glossary.md. */
#pragma once

#include "store/agent.h"

struct term {
	const char *name, *definition;
};

struct glossary {
	VEC(struct term) terms;
	struct doc doc;
};

/* A project without the file has an empty glossary. */
bool glossary_load(const struct workspace *ws, const char *project, struct glossary *g,
		   struct err *e);
bool glossary_define(struct workspace *ws, const struct actor *actor, const char *project,
		     const struct term *term, struct err *e);
