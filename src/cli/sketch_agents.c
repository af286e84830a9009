#include "cli/sketch_agents.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/footprint.h"
#include "base/text.h"
#include "cli/line.h"

enum column {
	REF,
	TITLE,
	RUNTIME,
	PHASE,
	TIME,
	TOKENS,
	MEMORY,
	TOOL,
	COLUMN_COUNT,
};

enum {
	GAP = 2,
	LEAST_PROSE_COLUMNS = 12, /* of the title, and of the tool */
};

static const enum column FIRST_TO_GO[] = {RUNTIME, MEMORY, TOKENS, TITLE, TOOL};
static const enum style STYLES[COLUMN_COUNT] = {
	[REF] = STYLE_BOLD, [RUNTIME] = STYLE_FAINT, [PHASE] = STYLE_CALM, [MEMORY] = STYLE_FAINT};

struct row {
	const char *cells[COLUMN_COUNT];
	bool is_troubled;
};

typedef VEC(struct row) row_list;

static const char *tokens_text(struct arena *a, long long tokens)
{
	if (!tokens)
		return NULL;
	return tokens < 10000 ? str_format(a, "%lld tok", tokens)
			      : str_format(a, "%lldk tok", tokens / 1000);
}

static struct row row_for(struct arena *a, const struct datum *agent)
{
	const char *state = datum_text(agent, "state");
	bool is_queued = str_equal(state, "queued");
	bool is_at_work = !state || str_index(ARGV("waiting", "thinking", "acting"), state) >= 0;
	long long seconds = datum_int(agent, is_queued ? "queued_ms" : "uptime_ms") / 1000;
	long long memory = datum_int(agent, "rss_bytes");

	return (struct row){
		{
			[REF] = str_or(datum_text(agent, "ref"), datum_text(agent, "task_name")),
			[TITLE] = datum_text(agent, "title"),
			[RUNTIME] = datum_text(agent, "runtime"),
			[PHASE] = is_at_work ? str_or(datum_text(agent, "phase"), state) : state,
			[TIME] = seconds < 60 ? str_format(a, "%llds", seconds)
					      : duration_format(a, seconds * 1000),
			[TOKENS] = tokens_text(a, datum_int(agent, "output_tokens")),
			[MEMORY] = memory ? size_format(a, memory) : NULL,
			[TOOL] = datum_text(agent, "tool"),
		},
		.is_troubled = !is_at_work && !is_queued};
}

static size_t width_of(struct arena *a, const char *cell)
{
	return text_width(str_of(text_inert(a, str_of(cell), TEXT_ONE_LINE)));
}

static size_t total_of(const size_t widths[COLUMN_COUNT])
{
	size_t total = 0;

	for (size_t i = 0; i < COLUMN_COUNT; i++)
		total += widths[i] ? GAP + widths[i] : 0;
	return total;
}

/* The title and the tool start narrow, and then share whatever is left. */
static void fit_columns(struct arena *a, const row_list *rows, size_t room,
			size_t widths[COLUMN_COUNT])
{
	vec_each (row, rows)
		for (size_t i = 0; i < COLUMN_COUNT; i++)
			widths[i] = MAX(widths[i], width_of(a, row->cells[i]));

	size_t title = widths[TITLE];
	size_t tool = widths[TOOL];
	widths[TITLE] = MIN(title, LEAST_PROSE_COLUMNS);
	widths[TOOL] = MIN(tool, LEAST_PROSE_COLUMNS);
	for (size_t i = 0; i < COUNT_OF(FIRST_TO_GO) && total_of(widths) > room; i++)
		widths[FIRST_TO_GO[i]] = 0;

	size_t spare = room - MIN(room, total_of(widths));
	if (widths[TITLE])
		widths[TITLE] =
			MIN(title, widths[TITLE] + spare - MIN(spare / 2, tool - widths[TOOL]));
	if (widths[TOOL])
		widths[TOOL] = tool; /* it is the last, so the line's end cuts it */
}

static const char *draw(struct line line, const struct row *row, const size_t widths[COLUMN_COUNT])
{
	for (size_t i = 0; i < COLUMN_COUNT; i++) {
		enum style style = i == PHASE && row->is_troubled ? STYLE_URGENT : STYLES[i];
		bool is_figure = i >= TIME && i <= MEMORY;

		if (!widths[i])
			continue;

		size_t lead = is_figure ? widths[i] - str_of(row->cells[i]).len : 0;
		line_skip(&line, GAP + lead);
		line_skip(&line, widths[i] - lead -
					 line_add_within(&line, style, row->cells[i], widths[i]));
	}
	return buf_text(&line.text);
}

strv sketch_agents(struct arena *a, const struct datum *picture, const struct canvas *canvas)
{
	size_t widths[COLUMN_COUNT] = {0};
	row_list rows = {0};
	strv lines = {0};

	for (const char *const *list = ARGV("agents", "underway"); *list; list++)
		datum_each (agent, datum_get(picture, str_of(*list)))
			vec_push(a, &rows, row_for(a, agent));
	fit_columns(a, &rows, canvas->columns, widths);
	vec_each (row, &rows)
		strv_push(a, &lines, draw(line_new(a, canvas), row, widths));
	return lines;
}
