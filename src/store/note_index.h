/* What the queries on notes share: their tables, and how those are kept true. */
#pragma once

#include "store/index.h"
#include "store/note_query.h"
#include "store/tokenizer.h"

/* For the text of tasks too. Its collection sets `has_full_text`. */
#define FULL_TEXT_TABLE                                                                            \
	"CREATE VIRTUAL TABLE text USING fts5(title,body,tokenize=" TOKENIZER_NAME ")"

/* The columns that note_summary_of reads, in a query on `note`. */
#define NOTE_COLUMNS "note.row,note.project,note.kind,note.fields"

struct index *note_index(const struct workspace *ws);
/* Checks each note of `project`, or of all. A full-text rank needs all, since all weigh in it. */
void note_shelves_refresh(struct index *ix, const struct workspace *ws, const char *project);
void note_report_broken(struct index *ix, const struct workspace *ws, const char *project);
struct note_summary note_summary_of(const struct query *q, struct arena *a);
/* Each word as an FTS5 string, so that none can be an operator. */
const char *full_text_query(struct arena *a, const strv *words, const char *operator);
