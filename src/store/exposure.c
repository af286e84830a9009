#include "store/exposure.h"

#include <sys/param.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/path.h"
#include "store/lock.h"

enum {
	NAME_START_BYTES = 24, /* a listing may cut a long name or title short */
	/* After so many, the rest count as shown: looking for each in every write is quadratic. */
	MAX_SIGHTINGS = 100,
};

/* Not a member of the workspace, because doc_load is given none. */
static struct exposure *current;

static const char *record_path(struct arena *a, const char *run)
{
	return str_format(a, EXPOSURES_DIR "/%s.md", run);
}

/* A missing record reads as an empty one. */
static bool load_record(const struct workspace *ws, const char *run, struct doc *d, struct err *e)
{
	const char *path = workspace_path(ws, "%s", record_path(ws->arena, run));
	struct str text;

	if (!fs_read_optional(ws->arena, path, DOC_MAX_BYTES, &text, e))
		return false;
	*d = doc_new(ws->arena);
	return !text.ptr || doc_parse(ws->arena, path, text, d, e);
}

bool exposure_record(const struct lineage *shown, const char *run, struct err *e)
{
	const struct workspace *ws = shown->ws;
	auto_close int lock = -1;
	struct doc d;

	if (!shown->sources.len)
		return true;
	if (!lock_wait(ws, str_format(ws->arena, "exposure %s", run), &lock, e) ||
	    !load_record(ws, run, &d, e))
		return false;

	size_t size = d.text.len;
	doc_set(&d, "id", run);
	doc_set(&d, "kind", "exposure");
	lineage_store(shown, &d);
	return d.text.len == size ||
	       fs_replace(workspace_path(ws, "%s", record_path(ws->arena, run)), d.text, 0666, e);
}

bool exposure_inherit(struct lineage *lineage, const char *run, struct err *e)
{
	struct doc d;

	if (!path_is_name(run))
		return true;
	if (!load_record(lineage->ws, run, &d, e))
		return false;
	lineage_add(lineage, (struct object){record_path(d.arena, run), &d});
	return true;
}

void exposure_begin(struct exposure *exposure, const struct workspace *ws, const char *run)
{
	*exposure = (struct exposure){run, getpid(), {ws}, .output = {ws->arena}};
	current = run ? exposure : NULL;
}

void exposure_end(struct exposure *exposure)
{
	if (current == exposure)
		current = NULL;
}

static bool is_watching(void)
{
	return current && !current->paused && current->process == getpid();
}

void exposure_pause(bool paused)
{
	if (current)
		current->paused = paused;
}

static const char *keep(const char *text)
{
	return text ? str_dup(current->shown.ws->arena, str_of(text)) : NULL;
}

void exposure_see(const char *path, const struct doc *d)
{
	if (!is_watching() || !doc_has_lineage(d))
		return;

	const struct workspace *ws = current->shown.ws;
	const char *inside = str_after(str_after(path, ws->dir), "/");
	struct doc *copy = arena_new(ws->arena, struct doc);

	if (!inside || !str_ends(inside, ".md"))
		return;
	*copy = (struct doc){ws->arena, .wraps = d->wraps};
	doc_set_text(copy, str_of(str_dup(ws->arena, d->text)));
	vec_push(ws->arena, &current->loaded, {keep(inside), copy});
}

void exposure_see_file(const char *path)
{
	struct err gone;
	struct doc d;

	if (is_watching())
		doc_load_wrapped(current->shown.ws->arena, path, &d, &gone); /* it may be a skill */
}

void exposure_glimpse(struct glimpse glimpse)
{
	if (is_watching())
		vec_push(current->shown.ws->arena, &current->glimpses,
			 {keep(glimpse.path), keep(glimpse.name), keep(glimpse.id),
			  keep(glimpse.title)});
}

void exposure_see_run(const char *run)
{
	if (is_watching() && !str_equal(run, current->run) && !strv_has(&current->runs, run))
		strv_push(current->shown.ws->arena, &current->runs, keep(run));
}

static bool output_names(const char *name)
{
	return name && *name &&
	       memmem(buf_text(&current->output), current->output.len, name,
		      strnlen(name, NAME_START_BYTES));
}

static bool is_shown(const struct glimpse *glimpse)
{
	return current->sightings >= MAX_SIGHTINGS || output_names(glimpse->name) ||
	       output_names(glimpse->id) || output_names(glimpse->title);
}

static void confirm_glimpses(struct str output)
{
	struct buf *window = &current->output;

	if (!current->glimpses.len)
		return;
	buf_keep_last(window, MIN(window->len, NAME_START_BYTES));
	buf_add(window, output);
	vec_each (glimpse, &current->glimpses) {
		if (glimpse->path && is_shown(glimpse)) {
			exposure_see_file(workspace_path(current->shown.ws, "%s", glimpse->path));
			current->sightings++;
			glimpse->path = NULL;
		}
	}
}

/* Other runs are read each time, since one whose log is being followed can still be shown more. */
static bool record_news(struct err *e)
{
	struct lineage *shown = &current->shown;
	struct lineage news = {shown->ws, .clearances = shown->clearances};
	size_t known = shown->sources.len + shown->marks.len;

	if (!current->loaded.len && !current->runs.len)
		return true;
	vec_each (object, &current->loaded)
		lineage_add(&news, *object);
	vec_each (run, &current->runs)
		if (!exposure_inherit(&news, *run, e))
			return false;
	lineage_merge(&news, shown);
	if (news.sources.len + news.marks.len > known && !exposure_record(&news, current->run, e))
		return false;
	*shown = news;
	current->loaded.len = 0;
	return true;
}

bool exposure_settle(struct str output, struct err *e)
{
	if (!is_watching())
		return true;
	confirm_glimpses(output);
	exposure_pause(true);

	bool recorded = record_news(e);
	exposure_pause(false);
	return recorded;
}

static bool find_own_lineage(struct lineage *own, struct err *e)
{
	if (!exposure_settle(str_of(""), e))
		return false;
	*own = (struct lineage){current->shown.ws, .clearances = current->shown.clearances};
	return exposure_inherit(own, current->run, e);
}

bool exposure_stamp(const char *path, struct str *content, struct err *e)
{
	struct err no_frontmatter;
	struct lineage own;
	struct doc d;

	if (!is_watching() || !content->ptr || !str_ends(path, ".md"))
		return true;
	if (!find_own_lineage(&own, e))
		return false;
	if (own.sources.len && doc_parse(own.ws->arena, path, *content, &d, &no_frontmatter)) {
		lineage_store(&own, &d);
		*content = d.text;
	}
	return true;
}

bool exposure_share(const char *other, struct err *e)
{
	struct lineage own;

	return !is_watching() || (find_own_lineage(&own, e) && exposure_record(&own, other, e));
}
