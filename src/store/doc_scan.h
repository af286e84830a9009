/* What doc.c, doc_scan.c and doc_edit.c share. */
#pragma once

#include "store/doc.h"

/* Rebuilds everything that points into d->text. Returns what is wrong at *line_number, or NULL. */
const char *doc_scan(struct doc *d, size_t *line_number);
const struct field *doc_field(const struct doc *d, const char *key);
/* The first H1, or NULL. */
const struct heading *title_heading(const struct doc *d);
