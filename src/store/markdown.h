/* The structure that dacli reads in a Markdown body, and how to keep text from becoming any. */
#pragma once

#include "base/str.h"

/* Offsets count from the start of the text that was scanned. */
struct heading {
	int level;
	struct str title;
	size_t start;	/* of the heading's line */
	size_t content; /* of the line after it */
	size_t end;	/* of its section, subsections included; an H1 has none */
};

typedef VEC(struct heading) heading_list;

/* The ATX headings from offset `from` on, outside code fences and HTML comments. */
heading_list markdown_headings(struct arena *a, struct str text, size_t from);
/* Whether a heading reads `name`, in any case, allowing for decoration such as a colon. */
bool heading_is(const struct heading *heading, const char *name);

struct checkbox {
	size_t mark; /* the offset of the last byte between the brackets */
	bool ticked;
	const char *text;
};

typedef VEC(struct checkbox) checkbox_list;

/* Appends every GitHub-flavoured task item in a heading's section. */
void markdown_checkboxes(struct arena *a, struct str text, const struct heading *section,
			 checkbox_list *boxes);

/* Whether git wrote this line around a conflict. A line of "=" alone may underline a heading. */
bool is_conflict_marker(struct str line);
/* The first such line outside code fences, or NULL. */
const char *markdown_conflict_marker(struct str text);

/*
 * Escapes whatever would start a section, swallow a later one or pass for a conflict marker.
 * Trims, and uses LF.
 */
const char *markdown_as_prose(struct arena *a, const char *text);
/* Puts "> " before every line, and ends with a line break. */
const char *markdown_quote(struct arena *a, const char *text);
/* A code span that `code` cannot end early. */
const char *markdown_code(struct arena *a, const char *code);
