/* Reading a document's values and sections. Changing them is in doc_edit.c. */
#include "store/doc.h"

#include "store/doc_scan.h"
#include "store/value.h"

const struct field *doc_field(const struct doc *d, const char *key)
{
	vec_each (field, &d->fields)
		if (str_is_nocase(field->key, key))
			return field;
	return NULL;
}

static const char *unwrapped(const struct doc *d, const struct field *field)
{
	struct str rest = field->block;
	struct buf joined = {d->arena};

	buf_add(&joined, str_trim(field->raw));
	for (struct str line; str_next(&rest, '\n', &line);)
		if (str_trim(line).len)
			buf_printf(&joined, " %.*s", STR_ARG(str_trim(line)));
	return value_decode(d->arena, buf_str(&joined));
}

static const char *block_text(const struct doc *d, const struct field *field)
{
	if (!field->opens_block)
		return unwrapped(d, field);

	bool folded = str_starts(value_without_comment(field->raw), ">");
	struct str rest = field->block;
	size_t indent = strspn(rest.ptr, " \t");
	strv lines = {0};

	for (struct str line; str_next(&rest, '\n', &line);) {
		size_t own_indent = strspn(line.ptr, " \t");

		line.len -= line.len && line.ptr[line.len - 1] == '\r';
		line = str_slice(line, own_indent < indent ? own_indent : indent, line.len);
		strv_push(d->arena, &lines, str_dup(d->arena, line));
	}
	return str_join(d->arena, lines.items, folded ? " " : "\n");
}

const char *doc_get(const struct doc *d, const char *key)
{
	const struct field *field = doc_field(d, key);

	if (!field || (field->opens_block && !field->block.len))
		return NULL;

	const char *value =
		field->block.len ? block_text(d, field) : value_decode(d->arena, field->raw);
	return *value ? value : NULL;
}

bool doc_is_true(const struct doc *d, const char *key)
{
	return str_is_nocase(str_of(doc_get(d, key)), "true");
}

int doc_get_int(const struct doc *d, const char *key)
{
	int number;

	return str_to_int(str_of(doc_get(d, key)), &number) ? number : 0;
}

const char *doc_choice(const struct doc *d, const char *key, const char *const *names)
{
	const char *typed = doc_get(d, key);

	for (; *names; names++)
		if (str_is_nocase(str_of(typed), *names))
			return *names;
	return typed;
}

/* Whether the value is one entry to a line, and not brackets that go on over several. */
static bool has_entry_lines(const struct field *field, const char *bracket)
{
	return field && field->block.len && field->opens_block &&
	       !str_starts(str_trim(field->block), bracket);
}

static bool next_entry(struct str *rest, struct str *entry)
{
	while (str_next(rest, '\n', entry)) {
		*entry = str_trim(*entry);
		if (entry->len && entry->ptr[0] != '#')
			return true;
	}
	return false;
}

static bool has_bullet(struct str entry)
{
	struct str after = str_slice(entry, 1, entry.len);

	return str_is(entry, "-") ||
	       (strchr("-*+", entry.ptr[0]) && str_trim(after).len < after.len);
}

strv doc_list(const struct doc *d, const char *key)
{
	const struct field *field = doc_field(d, key);
	strv items = {0};

	if (!has_entry_lines(field, "["))
		return value_list(d->arena, doc_get(d, key));
	for (struct str rest = field->block, entry; next_entry(&rest, &entry);) {
		bool is_item = has_bullet(entry);

		entry = value_without_comment(str_slice(entry, is_item, entry.len));
		if (!is_item)
			strv_extend(d->arena, &items,
				    value_list(d->arena, str_dup(d->arena, entry)).items);
		else if (entry.len)
			strv_push(d->arena, &items, value_decode(d->arena, entry));
	}
	return items;
}

strv doc_map(const struct doc *d, const char *key)
{
	const struct field *field = doc_field(d, key);
	strv map = {0};

	if (!has_entry_lines(field, "{"))
		return value_map(d->arena, doc_get(d, key));
	for (struct str rest = field->block, entry; next_entry(&rest, &entry);)
		value_map_add(d->arena, &map, entry);
	return map;
}

const char *doc_link(const struct doc *d, const char *key)
{
	return value_link(d->arena, doc_get(d, key));
}

bool doc_refuse_key(const struct doc *d, const char *subject, const char *typed, const char *key,
		    struct err *e)
{
	return !doc_get(d, typed) ||
	       err_set(e, ERR_REFUSED, "%s has `%s:`, which is not read; write `%s:`", subject,
		       typed, key);
}

const struct heading *title_heading(const struct doc *d)
{
	vec_each (heading, &d->headings)
		if (heading->level == 1)
			return heading;
	return NULL;
}

const char *doc_title(const struct doc *d)
{
	const struct heading *title = title_heading(d);

	return title && title->title.len ? str_dup(d->arena, title->title) : NULL;
}

const struct heading *doc_heading(const struct doc *d, const char *name)
{
	const struct heading *title = title_heading(d);
	const struct heading *found = NULL;

	/* A "### Log" inside another section must not win over the real "## Log". */
	vec_each (heading, &d->headings)
		if (heading != title && heading_is(heading, name) &&
		    (!found || heading->level < found->level))
			found = heading;
	return found;
}

const char *doc_excerpt(const struct doc *d, size_t from, size_t to)
{
	struct str rest = str_trim(str_slice(d->text, from, to));
	struct buf text = {d->arena};

	for (struct str line; str_next(&rest, '\n', &line);) {
		line.len -= line.len && line.ptr[line.len - 1] == '\r';
		buf_add(&text, line);
		buf_puts(&text, rest.len ? "\n" : "");
	}
	return text.ptr;
}

const char *doc_section(const struct doc *d, const char *name)
{
	const struct heading *heading = doc_heading(d, name);

	return heading ? doc_excerpt(d, heading->content, heading->end) : NULL;
}

const char *doc_prose(const struct doc *d)
{
	const struct heading *title = title_heading(d);

	return doc_excerpt(d, title ? title->content : d->body, d->text.len);
}
