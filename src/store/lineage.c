#include "store/lineage.h"

#include <ctype.h>

#include "base/digest.h"
#include "base/path.h"
#include "base/text.h"
#include "store/clearance.h"
#include "store/event.h"
#include "store/task.h"

#define SOURCES_KEY "derived_from"
#define MARKS_KEY "tainted"

enum {
	VERSION_DIGITS = 32
};

static bool is_in_project(const strv *parts, const char *folder)
{
	return parts->len > 3 && str_equal(parts->items[0], "projects") &&
	       str_equal(parts->items[2], folder);
}

static const char *spell_name(struct object object)
{
	struct arena *a = object.doc->arena;
	strv parts = strv_split(a, object.path, '/');
	const char *stem = path_stem(a, object.path);
	const char *id = str_or(doc_get(object.doc, "id"), stem);

	if (is_in_project(&parts, "tasks"))
		return str_format(a, "task:%s", id);
	if (is_in_project(&parts, "notes"))
		return str_format(a, "note:%s/%s", parts.items[1], id);
	if (str_after(object.path, "events/") || str_after(object.path, EVENTS_ARCHIVE "/"))
		return str_format(a, "event:%s", id);
	if (str_after(object.path, EXPOSURES_DIR "/"))
		return str_format(a, RUN_OBJECT "%s", stem);
	if (str_after(object.path, "skills/") && parts.len == 3)
		return str_format(a, "skill:%s", parts.items[1]);
	return str_format(a, "doc:%s", object.path);
}

const char *object_name(struct object object)
{
	struct arena *a = object.doc->arena;
	char *name = str_dup(a, str_of(text_inert(a, str_of(spell_name(object)), TEXT_ONE_LINE)));

	for (char *blank = name; (blank = strchr(blank, ' '));)
		*blank = '_';
	return name;
}

/* Without what dacli itself changes: the blanks around a section, and the ticks. */
static void add_words(struct buf *words, struct str text)
{
	text = str_trim(text);
	for (size_t i = 0; i < text.len; i++) {
		bool is_tick = i && text.ptr[i - 1] == '[' && tolower(text.ptr[i]) == 'x' &&
			       str_starts(str_slice(text, i + 1, text.len), "]");

		if (text.ptr[i] != '\r')
			buf_add(words, is_tick ? str_of(" ") : str_slice(text, i, i + 1));
	}
}

const char *object_version(struct object object)
{
	const struct doc *d = object.doc;
	const char *name = object_name(object);
	struct buf words = {d->arena};
	size_t taken = d->body;

	add_words(&words, str_of(doc_get(d, "description")));
	vec_each (heading, &d->headings) {
		if (!str_after(name, "task:") || heading->start < taken || heading->level == 1 ||
		    !heading_is_record(heading))
			continue;
		add_words(&words, str_slice(d->text, taken, heading->start));
		taken = heading->end;
	}
	add_words(&words, str_slice(d->text, taken, d->text.len));
	return str_format(d->arena, "%s@%.*s", name, VERSION_DIGITS,
			  digest_of(d->arena, buf_str(&words)) + strlen("sha256:"));
}

const char *doc_origin(const struct doc *d)
{
	const char *origin = doc_get(d, "origin");

	if (!origin || str_equal(origin, "agent") || str_equal(origin, "run"))
		return NULL;
	return text_inert(d->arena, str_trim(str_of(origin)), TEXT_ONE_LINE);
}

static bool is_external(const char *origin)
{
	return origin && strcasestr(origin, EXTERNAL_ORIGIN);
}

strv object_marks(struct object object)
{
	struct arena *a = object.doc->arena;
	const char *origin = doc_origin(object.doc);
	strv marks = doc_list(object.doc, MARKS_KEY);

	if (is_external(origin))
		strv_push_unique(a, &marks, str_format(a, "%s %s", object_version(object), origin));
	return marks;
}

const char *mark_origin(const char *mark)
{
	const char *blank = strchr(mark, ' ');

	return blank ? blank + 1 : mark;
}

strv marks_origins(struct arena *a, const strv *marks)
{
	strv origins = {0};

	vec_each (mark, marks)
		strv_push(a, &origins, mark_origin(*mark));
	return strv_distinct(a, &origins);
}

strv doc_sources(const struct doc *d)
{
	const char *origin = doc_origin(d);
	strv sources = doc_list(d, SOURCES_KEY);

	if (origin)
		strv_push(d->arena, &sources, str_format(d->arena, ORIGIN_SOURCE "%s", origin));
	return sources;
}

bool doc_has_marks(const struct doc *d)
{
	return is_external(doc_origin(d)) || doc_get(d, MARKS_KEY);
}

bool doc_has_lineage(const struct doc *d)
{
	return doc_origin(d) || doc_get(d, SOURCES_KEY) || doc_get(d, MARKS_KEY);
}

/* Copies them, since a lineage may outlive the documents that it was read from. */
static void add_all(struct arena *a, strv *list, struct map *listed, const strv *items)
{
	listed->arena = a;
	vec_each (item, items) {
		if (map_get(listed, *item))
			continue;

		char *copy = str_dup(a, str_of(*item));

		map_put(listed, copy, copy);
		strv_push(a, list, copy);
	}
}

void doc_mark_external(struct doc *d, const char *source)
{
	const char *origin = str_format(d->arena, EXTERNAL_ORIGIN "%s", source);
	strv earlier = doc_sources(d);

	if (str_equal(doc_origin(d), origin))
		return;
	doc_extend_list(d, SOURCES_KEY, earlier.items);
	doc_set(d, "origin", origin);
}

bool lineage_is_open(struct lineage *lineage, const char *version, const char *mark)
{
	if (!lineage->clearances)
		lineage->clearances = clearances_load(lineage->ws);
	return !lineage->clearances->len || !clearances_cover(lineage->clearances, version, mark);
}

strv lineage_open_marks(struct lineage *lineage, struct object object)
{
	strv marks = object_marks(object);
	const char *version = marks.len ? object_version(object) : NULL;
	strv open = {0};

	vec_each (mark, &marks)
		if (lineage_is_open(lineage, version, *mark))
			strv_push(object.doc->arena, &open, *mark);
	return open;
}

/* Each edge also names where the object had it from, so that deleting the object hides nothing. */
static strv edges_to(struct arena *a, const char *name, const struct doc *d)
{
	strv sources = str_after(name, RUN_OBJECT) ? (strv){0} : doc_sources(d);
	strv edges = {0};

	vec_each (source, &sources) {
		size_t len =
			str_after(*source, ORIGIN_SOURCE) ? strlen(*source) : strcspn(*source, " ");

		strv_push(a, &edges, str_format(a, "%s %.*s", name, (int)len, *source));
	}
	if (!edges.len)
		strv_push(a, &edges, name);
	return edges;
}

strv lineage_add(struct lineage *lineage, struct object object)
{
	struct arena *a = lineage->ws->arena;

	if (!doc_has_lineage(object.doc))
		return (strv){0};

	const char *name = str_dup(a, str_of(object_name(object)));
	strv edges = edges_to(a, name, object.doc);
	strv open = lineage_open_marks(lineage, object);

	add_all(a, &lineage->sources, &lineage->listed.sources, &edges);
	vec_each (mark, &open) {
		if (str_equal(mark_origin(*mark), lineage->ws->expected_origin)) {
			add_all(a, &lineage->expected, &lineage->listed.expected, &(strv){mark, 1});
		} else {
			add_all(a, &lineage->marks, &lineage->listed.marks, &(strv){mark, 1});
			add_all(a, &lineage->carriers, &lineage->listed.carriers,
				&(strv){&name, 1});
		}
	}
	return open;
}

void lineage_merge(struct lineage *lineage, const struct lineage *other)
{
	struct arena *a = lineage->ws->arena;

	add_all(a, &lineage->sources, &lineage->listed.sources, &other->sources);
	add_all(a, &lineage->marks, &lineage->listed.marks, &other->marks);
	add_all(a, &lineage->expected, &lineage->listed.expected, &other->expected);
	add_all(a, &lineage->carriers, &lineage->listed.carriers, &other->carriers);
}

void lineage_store(const struct lineage *lineage, struct doc *d)
{
	if (!lineage)
		return;
	doc_extend_list(d, SOURCES_KEY, lineage->sources.items);
	doc_extend_list(d, MARKS_KEY, lineage->marks.items);
	doc_extend_list(d, MARKS_KEY, lineage->expected.items);
}

struct lineage *lineage_of(const struct workspace *ws, struct object object)
{
	struct lineage *lineage = arena_new(ws->arena, struct lineage);

	lineage->ws = ws;
	lineage_add(lineage, object);
	return lineage;
}
