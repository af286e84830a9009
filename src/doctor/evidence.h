/* Which of several tasks a reference meant when it was written. */
#pragma once

#include "doctor/patient.h"

struct reference {
	const char *key, *ref; /* the key holds the ref, perhaps among others */
	const struct doc *doc;
	strv paths;		      /* where the document may have been, relative to .dacli */
	const char *home;	      /* its project, or NULL */
	const struct patient *holder; /* NULL unless the document is a task */
};

/* One path for each status. */
strv paths_in_any_status(struct arena *a, const struct task_file *file);
/* The refs that a key holds, without the types of dependencies. */
strv refs_under(const struct doc *d, const char *key);

/* `*meant` is NULL when nothing tells. */
bool evidence_weigh(const struct ward *ward, const struct reference *reference,
		    const patient_list *candidates, struct patient **meant, struct err *e);
