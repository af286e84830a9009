/* `ship`: what follows a delivery, and sends work away. */
#pragma once

#include "flow/delivery.h"
#include "github/release.h"

struct shipment {
	struct delivery how;
	strv task_refs;
	struct project *project;   /* or NULL */
	const char *record_branch; /* stands for the configured one, or NULL */
	bool no_accept, no_integrate;
	bool push;
	struct release_draft release; /* for flow/ship_release.h */
	bool include_internal;	      /* to push the record branch to a public repository */
};

/* Accepts and lands, records the workspace, and pushes. It stops at the first step that fails. */
bool ship(struct runner *runner, struct shipment *s, struct datum *result, struct err *e);
/* Its second step alone. `*commit` is NULL if the record branch had all of the workspace. */
bool ship_record(const struct runner *runner, const char *branch, const char **commit,
		 struct err *e);
