#include "cli/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"

#define ERASE_LINE "\r\033[K"

enum {
	USUAL_COLUMNS = 80,
	MIN_COLUMNS = 10,
};

void console_print(struct console *console, const char *prefix, const char *text)
{
	auto_arena struct arena scratch = {0};
	const char *inert = text_inert(&scratch, str_of(text), TEXT_MANY_LINES);

	fprintf(console->stream, "%s%s%s%s", console->line_is_live ? ERASE_LINE : "", prefix, inert,
		str_ends(inert, "\n") ? "" : "\n");
	fflush(console->stream);
	console->line_is_live = false;
}

static void show_message(struct reporter *self, enum report_level level, const char *text)
{
	console_print((struct console *)self, level == REPORT_WARNING ? "dacli: warning: " : "",
		      text);
}

/* Asked for each time, so that a resized window never wraps the line. */
static size_t columns_of(FILE *terminal)
{
	struct winsize size;

	return ioctl(fileno(terminal), TIOCGWINSZ, &size) == 0 && size.ws_col >= MIN_COLUMNS
		       ? size.ws_col
		       : USUAL_COLUMNS;
}

static void show_activity(struct reporter *self, const struct activity *now)
{
	struct console *console = (struct console *)self;
	auto_arena struct arena scratch = {0};
	struct buf line = {&scratch};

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
	fprintf(console->stream, ERASE_LINE "%s",
		text_excerpt(&scratch, buf_str(&line), columns_of(console->stream) - 1));
	fflush(console->stream);
	console->line_is_live = now != NULL;
}

void console_open(struct console *console, FILE *stream)
{
	bool redraws = isatty(fileno(stream)) && !str_equal(getenv("TERM"), "dumb");

	*console = (struct console){{show_message, redraws ? show_activity : NULL}, stream};
}
