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
