#include "store/event.h"

#include "base/clock.h"
#include "base/digest.h"

#include "base/id.h"
#include "base/path.h"
#include "base/text.h"

/* Kinds that record a fact. Nothing applies them, so they are never pending. */
static const char *const FACTS[] = {"dismissal",
				    "commit",
				    "run",
				    "exit",
				    "answer",
				    RENUMBER_EVENT,
				    REVIEW_EVENT,
				    CLEARANCE_EVENT,
				    RETRACTION_EVENT,
				    REINSTATEMENT_EVENT,
				    NULL};

/* The checksum covers one exact spelling of JSON, which no library at hand produces. */
static void add_member(struct buf *json, const char *key, const char *value)
{
	static const char SHORT_FORMS[] = "\"\\\n\r\t\b\f";

	buf_printf(json, ",\"%s\":\"", key);
	for (const char *p = str_or(value, ""); *p; p++) {
		const char *special = strchr(SHORT_FORMS, *p);

		if (special) {
			buf_printf(json, "\\%c", "\"\\nrtbf"[special - SHORT_FORMS]);
		} else if ((unsigned char)*p < 0x20 || strchr("<>&", *p)) {
			buf_printf(json, "\\u%04x", (unsigned)*p);
		} else if (str_after(p, "\u2028") || str_after(p, "\u2029")) {
			buf_puts(json, str_after(p, "\u2028") ? "\\u2028" : "\\u2029");
			p += 2;
		} else {
			buf_putc(json, *p);
		}
	}
	buf_putc(json, '"');
}

const char *event_checksum(struct arena *a, const struct event *event)
{
	auto_arena struct arena scratch = {0};
	struct buf json = {&scratch};

	buf_puts(&json, "{\"schema_version\":1");
	add_member(&json, "id", event->id);
	add_member(&json, "kind", "event");
	add_member(&json, "event_kind", event->kind);
	add_member(&json, "created", event->created);
	add_member(&json, "created_by", event->author);
	if (event->about)
		add_member(&json, "about", event->about);
	add_member(&json, "origin", event->origin);
	if (event->against)
		add_member(&json, "against", event->against);
	if (*event->body)
		add_member(&json, "body", event->body);
	buf_putc(&json, '}');
	return digest_of(a, buf_str(&json));
}

static const char *day_folder(struct arena *a, const char *stamp)
{

	return str_format(a, "events/%.4s/%.2s/%.2s", stamp, stamp + 5, stamp + 8);
}

void event_append(struct txn *txn, struct event *event)
{
	struct arena *a = txn->ws->arena;
	struct doc *d = &event->doc;

	event->id = id_ulid(a);
	event->created = clock_stamp(a);
	event->origin = str_or(event->origin, "agent");
	event->body = text_inert(a, str_trim(str_of(event->body)), TEXT_MANY_LINES);
	event->pending = str_index(FACTS, event->kind) < 0;
	event->path = str_format(a, "%s/%s-%s-%s.md", day_folder(a, event->created), event->id,
				 event->author, event->kind);
	*d = doc_new(a);
	doc_set(d, "id", event->id);
	doc_set(d, "kind", "event");
	doc_set(d, "schema_version", "1");
	doc_set(d, "event_kind", event->kind);
	doc_set(d, "created", event->created);
	doc_set(d, "created_by", event->author);
	doc_set_link(d, "about", event->about);
	doc_set(d, "origin", event->origin);
	doc_set(d, "against", event->against);
	doc_set(d, "applied", event->pending ? "false" : "true");
	doc_set(d, "checksum", event_checksum(a, event));
	for (const char *const *pair = event->details; pair && *pair; pair += 2)
		doc_set(d, pair[0], pair[1]);
	if (*event->body)
		doc_append(d, event->body);
	txn_put(txn, event->path, d->text);
}

const char *event_archive_path(struct arena *a, const char *path)
{
	return str_format(a, EVENTS_ARCHIVE "%s", path + strcspn(path, "/"));
}

bool event_is_correction(const struct event *event)
{
	return str_equal(event->kind, RETRACTION_EVENT) ||
	       str_equal(event->kind, REINSTATEMENT_EVENT);
}

void event_mark_applied(struct txn *txn, struct event *event)
{
	event->pending = false;
	doc_set(&event->doc, "applied", "true");
	txn_put(txn, event->path, event->doc.text);
}

/* Takes off exactly one pair of brackets, as the checksum requires. */
static const char *about_as_summed(const struct doc *d)
{
	const char *about = doc_get(d, "about");

	if (!str_after(about, "[[") || !str_ends(about + 2, "]]"))
		return about;
	return about[4] ? str_dup(d->arena, str_slice(str_of(about), 2, strlen(about) - 2)) : NULL;
}

bool event_parse(const struct doc *d, struct event *event, struct err *e)
{
	const char *path = event->path;

	*event = (struct event){
		.id = str_or(doc_get(d, "id"), path_base(path)),
		.kind = str_or(doc_get(d, "event_kind"), ""),
		.created = doc_get(d, "created"),
		.author = str_or(doc_get(d, "created_by"), ""),
		.about = about_as_summed(d),
		.origin = str_or(doc_get(d, "origin"), "agent"),
		.against = doc_get(d, "against"),
		.body = str_or(doc_excerpt(d, d->body, d->text.len), ""),
		.path = path,
		.doc = *d,
	};
	event->pending = !doc_is_true(d, "applied") && str_index(FACTS, event->kind) < 0;

	const char *version = doc_get(d, "schema_version");
	const char *checksum = doc_get(d, "checksum");
	if ((version || checksum) &&
	    (!str_equal(version, "1") || !str_equal(checksum, event_checksum(d->arena, event))))
		return err_set(e, ERR_FAILED,
			       "its checksum or version does not match; restore or delete it");
	event->about = doc_link(d, "about");
	return true;
}

const char *event_gist(const struct event *event)
{
	struct str line = str_trim((struct str){event->body, strcspn(event->body, "\n")});

	return line.len ? str_dup(event->doc.arena, line) : NULL;
}

bool event_load(const struct workspace *ws, const char *path, struct event *event, struct err *e)
{
	const char *file = workspace_path(ws, "%s", path);
	struct doc d;

	event->path = path;
	return doc_load(ws->arena, file, &d, e) &&
	       (event_parse(&d, event, e) || err_wrap(e, "%s", file));
}
