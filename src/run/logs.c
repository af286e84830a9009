#include "run/logs.h"

#include "base/clock.h"
#include "run/ending.h"
#include "run/record.h"
#include "run/transcript_reader.h"

struct position {
	struct workspace ws; /* with the arena that the next page goes into */
	const struct logs_query *query;
	struct transcript_page page;
	bool started, ended;
};

static struct position position_for(const struct workspace *ws, const struct logs_query *query)
{
	return (struct position){*ws, query, {.cursor = query->cursor}};
}

static bool advance(struct position *p, struct err *e)
{
	const struct logs_query *query = p->query;
	const char *path = record_path(&p->ws, query->run, "transcript.log");
	bool from_tail = query->tail && !p->started;

	p->started = true;
	p->ended = !run_is_live(&p->ws, query->run); /* first, so that no last words are missed */
	if (!from_tail)
		return transcript_page(p->ws.arena, path, p->page.cursor,
				       query->limit ? (size_t)query->limit : TRANSCRIPT_PAGE_BYTES,
				       p->ended, &p->page, e);
	if (!transcript_tail(p->ws.arena, path, query->tail, p->ended, &p->page, e))
		return false;
	if (p->page.cut)
		report_warning(p->ws.report,
			       "those lines do not fit in a page; give --full in place of --tail");
	return true;
}

static void describe(const struct position *p, struct str text, struct datum *page)
{
	put_text(page, "schema", "transcript-chunk/v1");
	put_text(page, "run", p->query->run);
	put_bytes(page, "transcript", text);
	put_int(page, "next_cursor", p->page.cursor);
	put_bool(page, "eof", !p->page.more);
	put_bool(page, "live", !p->ended);
	put_text(page, "observed_at", clock_stamp(p->ws.arena));
}

bool logs_read(const struct workspace *ws, const struct logs_query *query, struct datum *page,
	       struct err *e)
{
	struct position p = position_for(ws, query);
	struct buf text = {ws->arena};

	do {
		if (!advance(&p, e))
			return false;
		buf_add(&text, p.page.text);
	} while (query->to_end && p.page.more);
	describe(&p, buf_str(&text), page);
	return true;
}

bool logs_stream(const struct workspace *ws, const struct logs_query *query, page_sink *sink,
		 void *context, struct err *e)
{
	auto_folder_watch struct folder_watch watch = {0};
	struct position p = position_for(ws, query);
	bool following = query->follow;

	if (following &&
	    !folder_watch_open(ws, query->run, record_path(ws, query->run, ""), &watch, e))
		return false;
	for (;;) {
		auto_arena struct arena scratch = {0};
		struct datum *page = datum_object(&scratch);

		p.ws.arena = &scratch;
		if (!advance(&p, e))
			return false;
		describe(&p, p.page.text, page);
		if ((p.page.text.len || p.ended) && !sink(context, page))
			return true;
		if (p.page.more)
			continue;
		if (!following || p.ended)
			return true;
		following = folder_watch_next(&watch, INT64_MAX);
	}
}
