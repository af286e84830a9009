/* Notes: projects/<project>/notes/<kind>s/<slug>.md. */
#pragma once

#include "store/lineage.h"
#include "store/txn.h"

/* Starts the title of the note that keeps the answer to a question. */
#define NOTE_ANSWER "Answer: "

extern const char *const note_kind_names[];
/* The worst first. */
extern const char *const note_severity_names[];
extern const char *const note_scope_names[];

/* All but the first four are optional. */
struct note_draft {
	const char *project, *kind, *title, *author;
	const char *about, *body, *rejected, *because;
	const char *severity, *scope, *origin, *against, *source_event;
	const struct lineage *lineage;
};

/* Stages the note under a name that no other has, and returns its id. */
const char *note_create(struct txn *txn, const struct note_draft *draft);
/* Relative to .dacli. */
const char *note_folder(struct arena *a, const char *project, const char *kind);

enum trust {
	TRUST_CONFIRMED,
	TRUST_UNVERIFIED,
	TRUST_REFUTED,
	TRUST_LEVELS,
};

extern const char *const note_trust_names[];

enum trust note_trust(const struct doc *d);
/* By severity, then trust; the lowest matters most. Also for the document of a finding event. */
int note_rank(const struct doc *d);
