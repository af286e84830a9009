/* Adding a note. */
#pragma once

#include "store/agent.h"
#include "store/note.h"

struct added_note {
	const char *id; /* of the note, or of the event */
	bool pending;
};

/* A read-only caller's finding becomes a pending event, which sync turns into the note. */
bool note_add(struct workspace *ws, const struct actor *actor, const struct note_draft *given,
	      struct added_note *added, struct err *e);
/* Stages that event, and returns its id. */
const char *finding_report(struct txn *txn, const struct note_draft *draft);
/* Refuses a decision that does not say what it turned down. */
bool note_draft_is_whole(const struct note_draft *draft, struct err *e);

struct retro {
	const char *ref; /* a project's slug, or a task */
	strv well, bad, improve;
	const char *scope;
};

bool retro_add(struct workspace *ws, const struct actor *actor, const struct retro *retro,
	       struct added_note *added, struct err *e);
