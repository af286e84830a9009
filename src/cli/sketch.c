#include "cli/sketch.h"

#include <sys/param.h>

#include "base/text.h"
#include "cli/line.h"
#include "cli/sketch_agents.h"

enum {
	INDENT = 2,
	GAP = 2,
	KIND_COLUMNS = 10,
	LINES_PER_NEED = 2,
};

struct sketch {
	struct arena *arena;
	const struct canvas *canvas;
	strv lines;
};

static void finish(struct sketch *s, const struct line *line)
{
	if (s->lines.len < s->canvas->rows)
		strv_push(s->arena, &s->lines, buf_text(&line->text));
}

static void add_line(struct sketch *s, size_t indent, enum style style, const char *text)
{
	struct line line = line_new(s->arena, s->canvas);

	line_skip(&line, indent);
	line_add(&line, style, text);
	finish(s, &line);
}

/* Says the most important first, for a window that has room for nothing else. */
static void add_summary(struct sketch *s, const struct datum *picture, const char *hint)
{
	const struct datum *counts = datum_get(picture, str_of("counts"));
	long long needs = datum_int(picture, "needs_total");
	size_t agents = datum_get(picture, str_of("agents"))->len;
	struct line line = line_new(s->arena, s->canvas);

	line_add(&line, needs ? STYLE_URGENT : STYLE_BOLD,
		 str_format(s->arena, "%lld for you", needs));
	line_skip(&line, GAP);
	line_add(&line, STYLE_BOLD,
		 str_format(s->arena, "%zu agent%s", agents, text_plural(agents)));
	line_skip(&line, GAP);
	line_add(&line, STYLE_PLAIN,
		 str_format(s->arena, "%lld open, %lld active, %lld blocked, %lld done",
			    datum_int(counts, "open"), datum_int(counts, "active"),
			    datum_int(counts, "blocked"), datum_int(counts, "done")));
	if (hint && line.room >= GAP + strlen(hint)) {
		line_skip(&line, line.room - strlen(hint));
		line_add(&line, STYLE_FAINT, hint);
	}
	finish(s, &line);
}

static void add_loops(struct sketch *s, const struct datum *picture)
{
	datum_each (project, datum_get(picture, str_of("projects")))
		if (datum_text(project, "loop"))
			add_line(s, 0, STYLE_FAINT,
				 str_format(s->arena, "loop of %s: %s", datum_text(project, "slug"),
					    datum_text(project, "loop")));
}

static void add_need(struct sketch *s, const struct datum *need)
{
	const char *command = datum_text(need, "command");
	struct line line = line_new(s->arena, s->canvas);

	line_skip(&line, INDENT);
	line_skip(&line, KIND_COLUMNS - line_add_within(&line, STYLE_URGENT,
							datum_text(need, "kind"), KIND_COLUMNS));
	line_add(&line, STYLE_BOLD, str_or(datum_text(need, "ref"), datum_text(need, "author")));
	line_skip(&line, GAP);
	if (line_add_within(&line, STYLE_FAINT, datum_text(need, "title"), line.room / 3))
		line_skip(&line, GAP);
	line_add(&line, STYLE_PLAIN, datum_text(need, "text"));
	finish(s, &line);

	/* A command is to be copied, so its indent gives way before any of it does. */
	size_t spare = s->canvas->columns - MIN(text_width(str_of(command)), s->canvas->columns);
	add_line(s, MIN(INDENT + KIND_COLUMNS, spare), STYLE_COMMAND, command);
}

/* Starts a section of `room` lines, and returns how many of its items fit. */
static size_t open_section(struct sketch *s, const char *title, size_t room, size_t listed,
			   size_t total, size_t lines_each)
{
	size_t fit = room ? MIN(listed, (room - 1) / lines_each) : 0;

	if (!fit)
		return 0;
	if (room > 1 + fit * lines_each && fit == listed)
		add_line(s, 0, STYLE_PLAIN, NULL);
	add_line(s, 0, STYLE_BOLD,
		 fit < total ? str_format(s->arena, "%s (%zu of %zu shown)", title, fit, total)
			     : title);
	return fit;
}

strv sketch_picture(struct arena *a, const struct datum *picture, const struct canvas *canvas,
		    const char *hint)
{
	struct sketch s = {a, canvas};
	const struct datum *needs = datum_get(picture, str_of("needs"));
	strv running = sketch_agents(a, picture, canvas);

	add_summary(&s, picture, hint);
	add_loops(&s, picture);

	/* Each section may have half of the rows, and any that the other leaves. */
	size_t room = canvas->rows - s.lines.len;
	size_t kept = running.len ? MIN(running.len + 2, room / 2) : 0;
	size_t fit = open_section(&s, "Needs you", room - kept, needs->len,
				  (size_t)datum_int(picture, "needs_total"), LINES_PER_NEED);
	for (const struct datum *need = datum_first(needs); fit--; need = need->next)
		add_need(&s, need);

	fit = open_section(&s, "Running", canvas->rows - s.lines.len, running.len, running.len, 1);
	for (size_t i = 0; i < fit; i++)
		strv_push(a, &s.lines, running.items[i]);
	if (!needs->len && !running.len) {
		add_line(&s, 0, STYLE_PLAIN, NULL);
		add_line(&s, 0, STYLE_FAINT, "Nothing is running, and nothing needs you.");
	}
	return s.lines;
}
