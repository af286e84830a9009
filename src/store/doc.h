/*
 * A workspace document: frontmatter, then Markdown. The text is the truth and everything else
 * points into it, so an edit changes its own bytes and no others.
 */
#pragma once

#include "base/err.h"
#include "store/markdown.h"

enum {
	DOC_MAX_BYTES = 16 * 1024 * 1024
};

struct field {
	struct str key;
	struct str raw;	  /* from the colon to the end of the line */
	struct str block; /* the indented lines that follow, if any */
	size_t start, end;
	bool opens_block; /* it has no value on its own line, or only `|` or `>` */
};

struct doc {
	struct arena *arena;
	struct str text;
	const char *newline; /* the line ending that edits use */
	bool bare;	     /* key lines only: no fences, no quoting and no body */
	bool wraps;	     /* any value may go on over indented lines, as in YAML */
	VEC(struct field) fields;
	size_t fields_end; /* where a new key goes */
	size_t body;
	heading_list headings;
};

typedef bool doc_loader(struct arena *a, const char *path, struct doc *d, struct err *e);

/* Errors name `path` and the line. `text` must outlive the document. */
bool doc_parse(struct arena *a, const char *path, struct str text, struct doc *d, struct err *e);
bool doc_load(struct arena *a, const char *path, struct doc *d, struct err *e);
/* For a file that was written for a YAML reader: see `wraps`. */
bool doc_parse_wrapped(struct arena *a, const char *path, struct str text, struct doc *d,
		       struct err *e);
bool doc_load_wrapped(struct arena *a, const char *path, struct doc *d, struct err *e);
/* Fails at a conflict marker in the body. Parsing lets those pass, since a note may quote one. */
bool doc_require_merged(const struct doc *d, const char *path, struct err *e);
/* For config.yml and run records. A missing file reads as an empty one. */
bool doc_load_bare(struct arena *a, const char *path, struct doc *d, struct err *e);

struct doc doc_new(struct arena *a);
struct doc doc_new_bare(struct arena *a);
/* A document with the keys that most objects start with. */
struct doc doc_new_object(struct arena *a, const char *id, const char *kind, const char *author);

/* NULL when the key is missing or its value is empty. */
const char *doc_get(const struct doc *d, const char *key);
bool doc_is_true(const struct doc *d, const char *key);
/* 0 unless str_to_int can read the value. */
int doc_get_int(const struct doc *d, const char *key);
/* The one of `names` that the value is, in any letter case; else as doc_get. */
const char *doc_choice(const struct doc *d, const char *key, const char *const *names);
strv doc_list(const struct doc *d, const char *key);
/* Keys and values in turn; see value_map_get. */
strv doc_map(const struct doc *d, const char *key);
const char *doc_link(const struct doc *d, const char *key);
/* Refuses `typed`, a likely slip for `key` that would be passed over as unknown. */
bool doc_refuse_key(const struct doc *d, const char *subject, const char *typed, const char *key,
		    struct err *e);

/* The first H1, or NULL. */
const char *doc_title(const struct doc *d);
/* The first section of that name, other than the title; or NULL. */
const struct heading *doc_heading(const struct doc *d, const char *name);
/* A part of the text, trimmed and with LF line endings; NULL if nothing is left. */
const char *doc_excerpt(const struct doc *d, size_t from, size_t to);
const char *doc_section(const struct doc *d, const char *name);
/* Everything after the title. */
const char *doc_prose(const struct doc *d);

/* A NULL value, or an empty list, removes the key. */
void doc_set(struct doc *d, const char *key, const char *value);
void doc_set_int(struct doc *d, const char *key, long long value);
void doc_set_list(struct doc *d, const char *key, const char *const *items);
/* Adds the items that the list lacks. */
void doc_extend_list(struct doc *d, const char *key, const char *const *items);
void doc_set_link(struct doc *d, const char *key, const char *target);
/* Writes keys and values, given in turn, as indented lines. doc_map reads them. */
void doc_set_block(struct doc *d, const char *key, const char *const *entries);
/* Adds the key lines of `from`, spelt as they are there. */
void doc_copy_fields(struct doc *d, const struct doc *from);

/* `text` must end in a NUL, and outlive the document. */
void doc_set_text(struct doc *d, struct str text);
/* These take text with LF line endings, and write it with the document's own. */
void doc_replace(struct doc *d, size_t from, size_t to, const char *text);
/* Changes the words from `from` to the end of its line, and keeps the blanks around them. */
void doc_reword(struct doc *d, size_t from, const char *words);
void doc_set_title(struct doc *d, const char *title);
/* Adds whole lines at the end of the document. */
void doc_append(struct doc *d, const char *lines);
/* Adds whole lines at the end of a section, which is created if need be. */
void doc_append_to(struct doc *d, const char *section, const char *lines);
/* Adds a section holding `text` as prose, unless `text` is NULL. */
void doc_add_prose(struct doc *d, const char *section, const char *text);
