/* Where a project stands in its template, and moving it on. */
#pragma once

#include "flow/gate.h"
#include "team/template.h"
#include "team/transition.h"

struct standing {
	struct template template;	    /* with no stages if the project has none */
	const char *name;		    /* of the stage, TEMPLATE_COMPLETE or NULL */
	const struct template_stage *stage; /* NULL unless it is in one */
	VEC(struct gate) gates;
};

/* Evaluates the gates of the current stage. */
bool process_inspect(const struct gate_scope *scope, struct standing *standing, struct err *e);
/* A success is refused while any gate fails. `standing` is where the project is afterwards. */
bool process_advance(struct workspace *ws, const struct actor *actor, struct project *project,
		     const struct transition_request *request, struct standing *standing,
		     struct transition *t, struct err *e);
