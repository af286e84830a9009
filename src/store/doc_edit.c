/* Changing documents: every edit is one splice of the text. */
#include <ctype.h>

#include "base/clock.h"
#include "base/map.h"
#include "base/text.h"
#include "store/doc_scan.h"
#include "store/value.h"

void doc_set_text(struct doc *d, struct str text)
{
	size_t line;

	d->text = text;
	doc_scan(d, &line);
}

static struct doc from_text(struct arena *a, const char *text, bool bare)
{
	struct doc d = {.arena = a, .bare = bare};

	doc_set_text(&d, str_of(text));
	return d;
}

struct doc doc_new(struct arena *a)
{
	return from_text(a, "---\n---\n", false);
}

struct doc doc_new_bare(struct arena *a)
{
	return from_text(a, "", true);
}

struct doc doc_new_object(struct arena *a, const char *id, const char *kind, const char *author)
{
	struct doc d = doc_new(a);

	doc_set(&d, "id", id);
	doc_set(&d, "kind", kind);
	doc_set(&d, "created", clock_stamp(a));
	doc_set(&d, "created_by", author);
	return d;
}

void doc_replace(struct doc *d, size_t from, size_t to, const char *text)
{
	size_t room = d->text.len - (to - from) + strlen(text) * strlen(d->newline);
	char *edited = arena_alloc(d->arena, room + 1, 1);
	char *end = mempcpy(edited, d->text.ptr, from);

	for (; *text; text++)
		end = *text == '\n' ? stpcpy(end, d->newline) : mempcpy(end, text, 1);
	end = mempcpy(end, d->text.ptr + to, d->text.len - to);
	doc_set_text(d, (struct str){edited, (size_t)(end - edited)});
}

/* Supplies the line breaks that the text before `at`, or the new lines, lack. */
static void insert_lines(struct doc *d, size_t at, const char *lines)
{
	bool at_line_start = !at || d->text.ptr[at - 1] == '\n';

	doc_replace(d, at, at,
		    str_format(d->arena, "%s%s%s", at_line_start ? "" : "\n", lines,
			       str_ends(lines, "\n") ? "" : "\n"));
}

/* `comment` is what will follow the value on its line. */
static const char *spell(const struct doc *d, const char *value, struct str comment)
{
	if (!d->bare)
		return value_encode(d->arena, value);

	/* Bare files have no quotes, unless the value would not read back without them. */
	const char *line = text_inert(d->arena, str_of(value), TEXT_ONE_LINE);
	const char *raw = str_format(d->arena, " %s %.*s", line, STR_ARG(comment));
	bool reads_back = str_equal(value_decode(d->arena, str_of(raw)), line) && *line != '|' &&
			  *line != '>';
	return reads_back ? line : value_encode(d->arena, line);
}

static struct str comment_of(const struct field *field)
{
	struct str raw = field->raw;
	struct str value = value_without_comment(raw);

	return str_trim(str_slice(raw, (size_t)(value.ptr - raw.ptr) + value.len, raw.len));
}

/* Every line of it, or a second would take the first one's place. */
static void remove_key(struct doc *d, const char *key)
{
	struct buf kept = {d->arena};
	size_t copied = 0;

	vec_each (field, &d->fields) {
		if (!str_is_nocase(field->key, key))
			continue;
		buf_add(&kept, str_slice(d->text, copied, field->start));
		copied = field->end;
	}
	buf_add(&kept, str_slice(d->text, copied, d->text.len));
	doc_set_text(d, buf_str(&kept));
}

void doc_set(struct doc *d, const char *key, const char *value)
{
	const struct field *field = doc_field(d, key);

	if (!value) {
		if (field)
			remove_key(d, key);
		return;
	}
	if (str_equal(doc_get(d, key), value))
		return;

	struct str old = field ? value_without_comment(field->raw) : str_of("");
	struct str comment = field ? comment_of(field) : str_of("");
	const char *spelt = spell(d, value, comment);
	const char *line = str_format(d->arena, "%s: %s%s%.*s\n", key, spelt,
				      comment.len ? " " : "", STR_ARG(comment));
	if (!field) {
		insert_lines(d, d->fields_end, line);
	} else if (field->block.len || !old.len) {
		doc_replace(d, field->start, field->end, line);
	} else {
		size_t from = (size_t)(old.ptr - d->text.ptr);

		doc_replace(d, from, from + old.len, spelt);
	}
}

void doc_set_int(struct doc *d, const char *key, long long value)
{
	doc_set(d, key, str_format(d->arena, "%lld", value));
}

void doc_set_list(struct doc *d, const char *key, const char *const *items)
{
	strv old = doc_list(d, key);
	size_t same = 0;

	/* An unchanged list keeps its spelling, which may be a block. */
	while (items && same < old.len && str_equal(old.items[same], items[same]))
		same++;
	if (same && same == old.len && !items[same])
		return;
	doc_set(d, key, items && *items ? value_of_list(d->arena, items) : NULL);
}

void doc_extend_list(struct doc *d, const char *key, const char *const *items)
{
	if (!items || !*items)
		return;

	strv list = doc_list(d, key);
	strv_extend(d->arena, &list, items);
	doc_set_list(d, key, strv_distinct(d->arena, &list).items);
}

void doc_set_link(struct doc *d, const char *key, const char *target)
{
	doc_set(d, key, target ? str_format(d->arena, "[[%s]]", target) : NULL);
}

void doc_set_block(struct doc *d, const char *key, const char *const *entries)
{
	const struct field *field = doc_field(d, key);
	struct buf lines = {d->arena};

	buf_printf(&lines, "%s:\n", key);
	for (; *entries; entries += 2)
		buf_printf(&lines, "  %s: %s\n", entries[0], value_encode(d->arena, entries[1]));
	if (field)
		doc_replace(d, field->start, field->end, buf_text(&lines));
	else
		insert_lines(d, d->fields_end, buf_text(&lines));
}

void doc_copy_fields(struct doc *d, const struct doc *from)
{
	struct buf lines = {d->arena};

	vec_each (field, &from->fields)
		buf_printf(&lines, "%s\n", doc_excerpt(from, field->start, field->end));
	if (lines.len)
		insert_lines(d, d->fields_end, buf_text(&lines));
}

void doc_reword(struct doc *d, size_t from, const char *words)
{
	const char *rest = d->text.ptr + from;
	struct str old = str_trim((struct str){rest, strcspn(rest, "\n")});

	if (old.len)
		from += (size_t)(old.ptr - rest);
	doc_replace(d, from, from + old.len, old.len ? words : str_format(d->arena, " %s", words));
}

void doc_set_title(struct doc *d, const char *title)
{
	const struct heading *heading = title_heading(d);

	if (heading)
		doc_reword(d, heading->start + strcspn(d->text.ptr + heading->start, "#") + 1,
			   title);
	else
		insert_lines(d, d->body, str_format(d->arena, "# %s", title));
}

void doc_append(struct doc *d, const char *lines)
{
	insert_lines(d, d->text.len, lines);
}

void doc_append_to(struct doc *d, const char *section, const char *lines)
{
	const struct heading *heading = doc_heading(d, section);

	if (!heading) {
		doc_append(d, str_format(d->arena, "## %s\n%s", section, lines));
		return;
	}

	/* After the last line that holds anything, so that blank lines keep separating sections. */
	size_t at = heading->end;
	while (isspace((unsigned char)d->text.ptr[at - 1]))
		at--;
	while (at < heading->end && d->text.ptr[at - 1] != '\n')
		at++;
	insert_lines(d, at, lines);
}

void doc_add_prose(struct doc *d, const char *section, const char *text)
{
	if (text)
		doc_append(d, str_format(d->arena, "## %s\n%s", section,
					 markdown_as_prose(d->arena, text)));
}
