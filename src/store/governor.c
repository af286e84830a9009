#include "store/governor.h"

#include <ctype.h>
#include <limits.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/fs.h"
#include "store/lock.h"

/* So that sums and products of them cannot overflow. */
enum {
	COUNT_MAX_DIGITS = 14
};

const char *const yield_names[] = {"landed", "produced_nothing", "stalled", "blocked"};

static const char *governor_path(const struct workspace *ws, const char *project)
{
	return workspace_path(ws, "loop/%s-governor.txt", project);
}

static bool read_count(const struct doc *d, const char *key, bool required, long long *count,
		       struct err *e)
{
	const char *text = str_or(doc_get(d, key), required ? "" : "0");
	char *end;

	*count = strtoll(text, &end, 10);
	return (isdigit((unsigned char)*text) && !*end && end - text <= COUNT_MAX_DIGITS) ||
	       err_set(e, ERR_REFUSED, "its %s is not a count", key);
}

static bool parse(struct governor *g, struct err *e)
{
	const struct doc *d = &g->doc;

	g->trunk_marker = doc_get(d, "trunk_marker");
	g->decision = doc_get(d, "decision");
	for (enum yield yield = 0; yield < YIELD_COUNT; yield++)
		if (!read_count(d, yield_names[yield], false, &g->yields[yield], e))
			return false;
	return read_count(d, "cycle", true, &g->cycle, e) &&
	       read_count(d, "zero_streak", true, &g->zero_streak, e) &&
	       read_count(d, "window_spent", true, &g->window_spent, e) &&
	       read_count(d, "window_tokens", false, &g->window_tokens, e) &&
	       read_count(d, "window_s", false, &g->window_s, e) &&
	       (clock_parse_ms(str_or(doc_get(d, "window_start"), ""), &g->window_start_ms) ||
		err_set(e, ERR_REFUSED, "its window_start is not a time"));
}

bool governor_load(const struct workspace *ws, const char *project, struct governor *g,
		   struct err *e)
{
	const char *path = governor_path(ws, project);
	int64_t now = clock_wall_ms();

	*g = (struct governor){.window_start_ms = now, .doc = doc_new_bare(ws->arena)};
	if (fs_exists(path) && (!doc_load_bare(ws->arena, path, &g->doc, e) || !parse(g, e)))
		return err_set(e, ERR_REFUSED,
			       "%s is damaged (%s); mend it, or delete it to reset the loop's "
			       "token window and counts",
			       path, e->text);
	if (g->window_s && now >= governor_window_end_ms(g)) {
		g->window_start_ms = now;
		g->window_spent = 0;
	}
	return true;
}

bool governor_begin(const struct workspace *ws, const char *project, struct governor *g, int *lock,
		    struct err *e)
{
	return lock_wait(ws, "governor", lock, e) && governor_load(ws, project, g, e);
}

bool governor_save(const struct workspace *ws, const char *project, struct governor *g,
		   struct err *e)
{
	const char *staging = workspace_path(ws, JOURNAL_DIR "/governor");
	struct doc *d = &g->doc;

	doc_set_int(d, "cycle", g->cycle);
	doc_set(d, "window_start", clock_stamp_ms(ws->arena, g->window_start_ms));
	doc_set_int(d, "window_spent", g->window_spent);
	doc_set_int(d, "zero_streak", g->zero_streak);
	doc_set(d, "trunk_marker", g->trunk_marker);
	doc_set(d, "trunk_marker_known", g->trunk_marker ? "true" : "false");
	doc_set_int(d, "window_tokens", g->window_tokens);
	doc_set_int(d, "window_s", g->window_s);
	for (enum yield yield = 0; yield < YIELD_COUNT; yield++)
		doc_set_int(d, yield_names[yield], g->yields[yield]);
	doc_set(d, "decision", g->decision);
	return fs_mkdirs(staging, e) &&
	       fs_update_all(staging,
			     &(struct fs_update){governor_path(ws, project), d->text, 0666}, 1, e);
}

int64_t governor_window_end_ms(const struct governor *g)
{
	return g->window_start_ms + g->window_s * 1000;
}

bool governor_charge(const struct workspace *ws, const char *project, long long tokens,
		     struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct workspace view = workspace_in(ws, &scratch);
	auto_close int lock = -1;
	struct governor g;

	if (!governor_begin(&view, project, &g, &lock, e))
		return false;
	/* The count is an agent's word, and must not make the file one that is refused. */
	g.window_spent += MIN(tokens, INT_MAX);
	return governor_save(&view, project, &g, e);
}
