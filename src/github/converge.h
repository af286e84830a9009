/* Bringing one issue into line with its task or note, without undoing what people did there. */
#pragma once

#include "github/postings.h"

/* Files p->issue. */
bool posting_create(struct outlet *o, struct posting *p, struct err *e);
/* Whether posting_update would send anything. */
bool posting_is_behind(struct outlet *o, struct posting *p);
/* At most one request, for the text, the labels and the state together. */
bool posting_update(struct outlet *o, struct posting *p, struct err *e);
