/* Finding notes, through the index. */
#pragma once

#include "store/note.h"
#include "store/task.h"

/* What is known of a note without reading its file. The texts after `id` may be NULL. */
struct note_summary {
	const char *project, *kind;
	const char *name; /* of its file, without .md */
	const char *id;
	const char *title, *about, *author, *created, *scope;
	bool lacks_id, broken;
};

typedef VEC(struct note_summary) note_summary_list;

/* Each field that is set narrows the search. */
struct note_filter {
	const char *project, *kind, *scope;
	const struct task *task; /* about it, under any of its names */
	bool damaged;		 /* only those that are broken, or lack an id or a title */
	bool blaming;		 /* only those that are against an agent */
};

/* By project, kind and name. Unless the filter asks for them, broken ones are reported instead. */
bool notes_find(const struct workspace *ws, const struct note_filter *filter,
		note_summary_list *notes, struct err *e);
/* Relative to .dacli. */
const char *note_path(struct arena *a, const struct note_summary *note);
bool note_load(const struct workspace *ws, const struct note_summary *note, struct doc *d,
	       struct err *e);
