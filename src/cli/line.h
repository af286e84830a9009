/* One line of a live display. Whatever is added to it stays inert, and within its width. */
#pragma once

#include "base/str.h"
#include "cli/terminal.h"

enum style {
	STYLE_PLAIN,
	STYLE_BOLD,
	STYLE_FAINT,
	STYLE_URGENT,
	STYLE_CALM,
	STYLE_COMMAND,
};

struct line {
	struct buf text;
	size_t room;
	size_t owed; /* blanks, which are written only if something follows */
	bool has_color;
};

struct line line_new(struct arena *a, const struct canvas *canvas);
void line_skip(struct line *line, size_t columns);
/* At most `columns` of `text`, which may be NULL. Returns how many it took. */
size_t line_add_within(struct line *line, enum style style, const char *text, size_t columns);
void line_add(struct line *line, enum style style, const char *text);
