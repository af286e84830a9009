#include "base/datum.h"

#include <math.h>
#include <sys/param.h>

#include "base/text.h"

enum {
	FLUSH_BYTES = 32 * 1024
};

struct datum_members {
	struct arena *arena;
	struct datum *first, *last;
};

static struct datum *make_parent(struct arena *a, struct datum *d, enum datum_kind kind)
{
	d->kind = kind;
	d->members = arena_new(a, struct datum_members);
	d->members->arena = a;
	return d;
}

struct datum *datum_object(struct arena *a)
{
	return make_parent(a, arena_new(a, struct datum), DATUM_OBJECT);
}

struct datum *datum_array(struct arena *a)
{
	return make_parent(a, arena_new(a, struct datum), DATUM_ARRAY);
}

/* `extra` bytes follow the datum, for its text. */
static struct datum *append(struct datum *parent, const char *key, enum datum_kind kind,
			    size_t extra)
{
	struct datum_members *members = parent->members;
	struct datum *d = arena_alloc(members->arena, 1, sizeof(*d) + extra);

	d->key = parent->kind == DATUM_OBJECT ? key : NULL;
	d->kind = kind;
	*(members->last ? &members->last->next : &members->first) = d;
	members->last = d;
	parent->len++;
	return d;
}

void put_bytes(struct datum *parent, const char *key, struct str bytes)
{
	if (!bytes.ptr)
		return;

	struct datum *d = append(parent, key, DATUM_TEXT, bytes.len + 1);
	d->len = (uint32_t)bytes.len;
	d->text = memcpy(d + 1, bytes.ptr, bytes.len);
}

void put_text(struct datum *parent, const char *key, const char *text)
{
	if (text)
		put_bytes(parent, key, str_of(text));
}

void put_int(struct datum *parent, const char *key, long long number)
{
	append(parent, key, DATUM_INT, 0)->integer = number;
}

void put_real(struct datum *parent, const char *key, double number)
{
	append(parent, key, isfinite(number) ? DATUM_REAL : DATUM_NULL, 0)->real = number;
}

void put_bool(struct datum *parent, const char *key, bool value)
{
	append(parent, key, DATUM_BOOL, 0)->integer = value;
}

void put_null(struct datum *parent, const char *key)
{
	append(parent, key, DATUM_NULL, 0);
}

void put_list(struct datum *parent, const char *key, const char *const *texts)
{
	struct datum *array = put_array(parent, key);

	for (; texts && *texts; texts++)
		put_text(array, NULL, *texts);
}

struct datum *put_object(struct datum *parent, const char *key)
{
	return make_parent(parent->members->arena, append(parent, key, DATUM_OBJECT, 0),
			   DATUM_OBJECT);
}

struct datum *put_array(struct datum *parent, const char *key)
{
	return make_parent(parent->members->arena, append(parent, key, DATUM_ARRAY, 0),
			   DATUM_ARRAY);
}

struct datum *push_object(struct datum *array)
{
	return put_object(array, NULL);
}

void put_datum(struct datum *parent, const char *key, const struct datum *whole)
{
	struct datum *d = append(parent, key, whole->kind, 0);

	d->len = whole->len;
	d->members = whole->members;
}

void datum_clear(struct datum *parent)
{
	parent->members->first = parent->members->last = NULL;
	parent->len = 0;
}

const struct datum *datum_first(const struct datum *parent)
{
	return parent && parent->kind >= DATUM_ARRAY ? parent->members->first : NULL;
}

const struct datum *datum_get(const struct datum *object, struct str key)
{
	const struct datum *member = datum_first(object);

	while (member && !(member->key && str_is(key, member->key)))
		member = member->next;
	return member;
}

const char *datum_text(const struct datum *object, const char *key)
{
	const struct datum *value = datum_get(object, str_of(key));

	return value && value->kind == DATUM_TEXT ? value->text : NULL;
}

long long datum_int(const struct datum *object, const char *key)
{
	const struct datum *value = datum_get(object, str_of(key));

	return value && value->kind == DATUM_INT ? value->integer : 0;
}

struct writer {
	struct buf text;
	bool indents;
	FILE *out; /* or NULL to keep it all in `text` */
};

static bool is_plain(char c)
{
	return c >= ' ' && c < 0x7f && c != '"' && c != '\\';
}

static const char NAMED[] = "\"\\\n\r\t";

static const char *named_escape(char c)
{
	return c ? strchr(NAMED, c) : NULL;
}

static void write_unusual(struct buf *json, struct str text)
{
	auto_arena struct arena scratch = {0};

	buf_puts(json, text_inert_json(&scratch, str_of(text_repair(&scratch, text))));
}

/* In runs, so that a line break does not make the rest of a long text go through decoding. */
static void write_text(struct buf *json, struct str text)
{
	buf_putc(json, '"');
	for (size_t at = 0, end; at < text.len; at = end) {
		const char *named = is_plain(text.ptr[at]) ? NULL : named_escape(text.ptr[at]);

		end = at + 1;
		if (named) {
			buf_add(json, (struct str){(char[]){'\\', "\"\\nrt"[named - NAMED]}, 2});
		} else if (is_plain(text.ptr[at])) {
			while (end < text.len && is_plain(text.ptr[end]))
				end++;
			buf_add(json, str_slice(text, at, end));
		} else {
			while (end < text.len && !is_plain(text.ptr[end]) &&
			       !named_escape(text.ptr[end]))
				end++;
			write_unusual(json, str_slice(text, at, end));
		}
	}
	buf_putc(json, '"');
}

static void start_line(struct writer *w, int depth)
{
	static const char BREAK[] = "\n        ";
	enum {
		SHALLOW = sizeof(BREAK) / 2 - 1
	};

	if (w->out && w->text.len > FLUSH_BYTES) {
		fwrite(w->text.ptr, 1, w->text.len, w->out);
		buf_clear(&w->text);
	}
	if (!w->indents)
		return;
	buf_add(&w->text, (struct str){BREAK, 1 + 2 * (size_t)MIN(depth, SHALLOW)});
	for (int i = SHALLOW; i < depth; i++)
		buf_puts(&w->text, "  ");
}

static void write_datum(struct writer *w, const struct datum *d, int depth);

static void write_members(struct writer *w, const struct datum *parent, int depth)
{
	bool any = false;

	buf_putc(&w->text, parent->kind == DATUM_ARRAY ? '[' : '{');
	for (const struct datum *member = datum_first(parent); member; member = member->next) {
		if (member->key && member->key[0] == TEXT_ONLY[0])
			continue;
		if (any)
			buf_putc(&w->text, ',');
		any = true;
		start_line(w, depth + 1);
		if (member->key) {
			write_text(&w->text, str_of(member->key));
			buf_add(&w->text, (struct str){": ", w->indents ? 2 : 1});
		}
		write_datum(w, member, depth + 1);
	}
	if (any)
		start_line(w, depth);
	buf_putc(&w->text, parent->kind == DATUM_ARRAY ? ']' : '}');
}

static void write_datum(struct writer *w, const struct datum *d, int depth)
{
	switch (d->kind) {
	case DATUM_NULL:
		buf_puts(&w->text, "null");
		break;
	case DATUM_BOOL:
		buf_puts(&w->text, d->integer ? "true" : "false");
		break;
	case DATUM_INT:
		buf_add_int(&w->text, d->integer, 1);
		break;
	case DATUM_REAL:
		buf_printf(&w->text, "%.12g", d->real);
		break;
	case DATUM_TEXT:
		write_text(&w->text, (struct str){d->text, d->len});
		break;
	default:
		write_members(w, d, depth);
	}
}

static const char *json_of(struct arena *a, const struct datum *d, bool indents, FILE *out)
{
	struct writer w = {{a}, indents, out};

	write_datum(&w, d, 0);
	buf_puts(&w.text, indents ? "\n" : "");
	return buf_text(&w.text);
}

const char *datum_json(struct arena *a, const struct datum *d)
{
	return json_of(a, d, false, NULL);
}

const char *datum_json_indented(struct arena *a, const struct datum *d)
{
	return json_of(a, d, true, NULL);
}

void datum_print(const struct datum *d, FILE *out)
{
	auto_arena struct arena scratch = {0};

	fputs(json_of(&scratch, d, true, out), out);
}
