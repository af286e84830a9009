/* Notes: projects/<project>/notes/<kind>s/<slug>.md. */
#pragma once

#include "store/txn.h"

extern const char *const note_kind_names[];
/* The worst first. */
extern const char *const note_severity_names[];

/* All but the first four are optional. */
struct note_draft {
	const char *project, *kind, *title, *author;
	const char *about, *body, *rejected, *because;
	const char *severity, *scope, *origin, *against, *source_event;
};

/* Stages the note under a name that no other has, and returns its id. */
const char *note_create(struct txn *txn, const struct note_draft *draft);
bool note_load_all(const struct workspace *ws, const char *project, const char *kind,
		   named_doc_list *notes, struct err *e);
