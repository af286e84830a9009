/*
 * A lease says which run is using a checkout, and where its work belongs. It is what a live run's
 * claims are read from, and all that is needed to keep the work of a run whose supervisor died.
 */
#pragma once

#include "store/workspace.h"

struct lease {
	const char *run;
	const char *task, *title; /* its name, and the subject of its commits */
	const char *agent, *role, *runtime, *model;
	const char *branch; /* NULL for a reader */
	const char *tip;    /* where the branch was, or NULL if it did not exist */
	const char *base;   /* the commit that the checkout began at */
	strv claims;
};

bool lease_write(struct arena *a, const char *checkout_dir, const struct lease *lease,
		 struct err *e);
/* lease->run is NULL if there is none. */
bool lease_read(struct arena *a, const char *checkout_dir, struct lease *lease, struct err *e);
bool lease_remove(struct arena *a, const char *checkout_dir, struct err *e);
