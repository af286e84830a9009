#include "cli/console.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/text.h"
#include "cli/terminal.h"

#define ERASE_LIVE_LINE "\r\033[K"

enum {
	MIN_COLUMNS = 4
};

void console_print(struct console *console, const char *prefix, const char *text)
{
	auto_arena struct arena scratch = {0};
	const char *inert = text_inert(&scratch, str_of(text), TEXT_MANY_LINES);

	pane_lift(&console->pane, console->stream);
	fprintf(console->stream, "%s%s%s%s", console->line_is_live ? ERASE_LIVE_LINE : "", prefix,
		inert, str_ends(inert, "\n") ? "" : "\n");
	pane_lay(&console->pane, console->stream);
	fflush(console->stream);
	console->line_is_live = false;
}

static void show_message(struct reporter *self, enum report_level level, const char *text)
{
	console_print((struct console *)self, level == REPORT_WARNING ? "dacli: warning: " : "",
		      text);
}

static void show_activity(struct reporter *self, const struct activity *now)
{
	struct console *console = (struct console *)self;
	auto_arena struct arena scratch = {0};
	struct buf line = {&scratch};
	size_t columns = terminal_canvas(fileno(console->stream)).columns;

	if (now) {
		buf_printf(&line, "%s  %s", now->phase,
			   now->elapsed_ms < 1000
				   ? "0s"
				   : duration_format(&scratch, now->elapsed_ms / 1000 * 1000));
		if (now->tokens)
			buf_printf(&line, "  %lld tokens", now->tokens);
		if (now->tool)
			buf_printf(&line, "  %s", now->tool);
	}
	fprintf(console->stream, ERASE_LIVE_LINE "%s",
		text_excerpt(&scratch, buf_str(&line), MAX(columns, MIN_COLUMNS) - 1));
	fflush(console->stream);
	console->line_is_live = now != NULL;
}

static void show_picture(struct reporter *self, const struct datum *picture)
{
	struct console *console = (struct console *)self;

	pane_show(&console->pane, console->stream, picture);
}

void console_open(struct console *console, FILE *stream)
{
	*console = (struct console){{show_message}, stream};
	if (terminal_can_redraw(fileno(stream)))
		console->reporter = (struct reporter){show_message, show_activity, show_picture};
}
