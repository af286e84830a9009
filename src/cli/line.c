#include "cli/line.h"

#include <sys/param.h>

#include "base/text.h"

enum {
	ELLIPSIS_COLUMNS = 3
};

/* Only the basic colours, which the user's theme keeps readable on its background. */
static const char *const SGR[] = {
	[STYLE_BOLD] = "1",  [STYLE_FAINT] = "2",    [STYLE_URGENT] = "1;33",
	[STYLE_CALM] = "32", [STYLE_COMMAND] = "36",
};

struct line line_new(struct arena *a, const struct canvas *canvas)
{
	return (struct line){{a}, canvas->columns, .has_color = canvas->has_color};
}

void line_skip(struct line *line, size_t columns)
{
	columns = MIN(columns, line->room);
	line->owed += columns;
	line->room -= columns;
}

size_t line_add_within(struct line *line, enum style style, const char *text, size_t columns)
{
	struct arena *a = line->text.arena;
	size_t room = MIN(columns, line->room);
	struct str shown =
		text_fit(str_of(text_excerpt(a, str_of(text), MAX(room, ELLIPSIS_COLUMNS))), room);
	size_t width = text_width(shown);

	if (!width)
		return 0;
	buf_printf(&line->text, "%*s", (int)line->owed, "");
	if (line->has_color && style != STYLE_PLAIN)
		buf_printf(&line->text, "\033[%sm%.*s\033[m", SGR[style], STR_ARG(shown));
	else
		buf_add(&line->text, shown);
	line->owed = 0;
	line->room -= width;
	return width;
}

void line_add(struct line *line, enum style style, const char *text)
{
	line_add_within(line, style, text, line->room);
}
