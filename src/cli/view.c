#include "cli/view.h"

#include <sys/param.h>

#include "base/text.h"
#include "git/repo.h"
#include "store/markdown.h"

/* No value can hold it once made inert, unlike a tab. */
#define COLUMN '\x1f'

enum {
	MAX_COLUMNS = 12,
	COLUMN_GAP = 2,
	ALIGNED_MAX_WIDTH = 60, /* a wider cell pushes its own line out, and no other */
};

static const char *const FORMATS[] = {"",   "text", "quote", "words", "short",
				      "03", ".0",   ".1",    ".2",    NULL};

struct tag {
	char sigil; /* '#', '^', '/' or 0 */
	struct str key, format;
	const char *after;
};

static struct tag read_tag(const char *at)
{
	size_t len = strcspn(at, "}");
	struct tag tag = {.sigil = (char)(at[1] && strchr("#^/", at[1]) ? at[1] : 0),
			  .key = str_of("")};

	tag.format = str_slice((struct str){at, len}, tag.sigil ? 2 : 1, len);
	str_next(&tag.format, ':', &tag.key);
	tag.after = at + len + (at[len] != '\0');
	return tag;
}

/* A view is read once, as each of its tags may be used for thousands of rows. */
struct piece {
	struct str text;  /* what precedes the tag */
	struct tag tag;	  /* the last piece, like a section's, has a {/} */
	bool is_of_scope; /* the key is a dot */
	const struct piece *body, *next;
};

/* Reads to the view's end, or past the {/} of the section that it was called for. */
static const struct piece *read_pieces(struct arena *a, const char **at)
{
	struct piece *piece = arena_new(a, struct piece);
	char *text = str_dup(a, (struct str){*at, strcspn(*at, "{")});

	piece->text = str_of(text);
	for (; (text = strchr(text, '\t')); text++)
		*text = COLUMN;
	*at += piece->text.len;
	piece->tag = **at ? read_tag(*at) : (struct tag){'/', .after = *at};
	*at = piece->tag.after;
	if (piece->tag.sigil == '/')
		return piece;
	piece->is_of_scope = str_is(piece->tag.key, ".");
	piece->body = piece->tag.sigil ? read_pieces(a, at) : NULL;
	piece->next = read_pieces(a, at);
	return piece;
}

static bool is_set(const struct datum *value)
{
	if (!value || value->kind == DATUM_NULL)
		return false;
	if (value->kind == DATUM_ARRAY || value->kind == DATUM_TEXT)
		return value->len > 0;
	return value->kind != DATUM_BOOL || value->integer;
}

static void add_texts(struct buf *out, const struct datum *array, bool as_words)
{
	for (const struct datum *item = datum_first(array); item && item->kind == DATUM_TEXT;
	     item = item->next) {
		text_add_inert(
			out,
			str_of(as_words ? text_shell_word(out->arena, item->text) : item->text),
			TEXT_ONE_LINE);
		if (item->next)
			buf_puts(out, as_words ? " " : ", ");
	}
}

static void add_text(struct buf *out, struct str text, struct str format)
{
	if (str_is(format, "quote")) {
		buf_puts(out, markdown_quote(out->arena, text.ptr));
	} else if (str_is(format, "text")) {
		text_add_inert(out, text, TEXT_MANY_LINES);
		buf_puts(out, text.ptr[text.len - 1] == '\n' ? "" : "\n");
	} else {
		text_add_inert(out,
			       str_is(format, "short") ? str_of(git_short(out->arena, text.ptr))
						       : text,
			       TEXT_ONE_LINE);
	}
}

static void add_value(struct buf *out, const struct datum *value, struct str format)
{
	if (!is_set(value))
		return;
	if (value->kind == DATUM_INT)
		buf_add_int(out, value->integer, str_is(format, "03") ? 3 : 1);
	else if (value->kind == DATUM_REAL && str_starts(format, "."))
		buf_printf(out, "%.*f", format.ptr[1] - '0', value->real);
	else if (value->kind == DATUM_REAL)
		buf_printf(out, "%g", value->real);
	else if (value->kind == DATUM_ARRAY)
		add_texts(out, value, str_is(format, "words"));
	else if (value->kind == DATUM_TEXT)
		add_text(out, (struct str){value->text, value->len}, format);
}

static void render(struct buf *out, const struct piece *piece, const struct datum *scope)
{
	for (; piece->next; piece = piece->next) {
		const struct tag *tag = &piece->tag;
		const struct datum *value = piece->is_of_scope ? scope : datum_get(scope, tag->key);

		buf_add(out, piece->text);
		if (!tag->sigil)
			add_value(out, value, tag->format);
		else if (tag->sigil == '#' && value && value->kind == DATUM_ARRAY)
			datum_each (item, value)
				render(out, piece->body, item);
		else if (is_set(value) == (tag->sigil == '#'))
			render(out, piece->body,
			       value && value->kind == DATUM_OBJECT ? value : scope);
	}
	buf_add(out, piece->text);
}

/* Measures the lines with columns that `rest` starts with. */
static void measure_table(struct str rest, size_t widths[MAX_COLUMNS])
{
	memset(widths, 0, MAX_COLUMNS * sizeof(*widths));
	for (struct str line; str_next(&rest, '\n', &line) && memchr(line.ptr, COLUMN, line.len);) {
		struct str cell;

		for (size_t i = 0; i < MAX_COLUMNS && str_next(&line, COLUMN, &cell); i++) {
			size_t width = cell.len > widths[i] ? text_width(cell)
							    : 0; /* never more columns than bytes */

			if (width <= ALIGNED_MAX_WIDTH)
				widths[i] = MAX(widths[i], width);
		}
	}
}

static void add_row(struct buf *out, struct str line, const size_t widths[MAX_COLUMNS])
{
	size_t padding = 0;
	struct str cell;

	for (size_t i = 0; str_next(&line, COLUMN, &cell); i++) {
		size_t width = text_width(cell);

		for (; cell.len && padding; padding--)
			buf_putc(out, ' ');
		buf_add(out, cell);
		padding +=
			COLUMN_GAP + (i < MAX_COLUMNS && widths[i] > width ? widths[i] - width : 0);
	}
}

static const char *align(struct arena *a, struct str rest)
{
	size_t widths[MAX_COLUMNS] = {0};
	struct buf out = {a};
	bool in_table = false;

	for (struct str from = rest, line; str_next(&rest, '\n', &line); from = rest) {
		bool is_row = memchr(line.ptr, COLUMN, line.len);

		if (is_row && !in_table)
			measure_table(from, widths);
		in_table = is_row;
		add_row(&out, line, widths);
		buf_putc(&out, '\n');
	}
	return buf_text(&out);
}

const char *view_render(struct arena *a, const char *view, const struct datum *data)
{
	struct buf out = {a};

	view = str_or(view, "");
	render(&out, read_pieces(a, &view), data);
	return strchr(buf_text(&out), COLUMN) ? align(a, buf_str(&out)) : buf_text(&out);
}

bool view_is_valid(const char *view)
{
	auto_arena struct arena scratch = {0};
	int depth = 0;

	for (const char *at = view; depth >= 0 && (at = strchr(at, '{'));) {
		struct tag tag = read_tag(at);

		if (tag.after[-1] != '}' || str_index(FORMATS, str_dup(&scratch, tag.format)) < 0)
			return false;
		depth += tag.sigil == '/' ? -1 : tag.sigil != 0;
		at = tag.after;
	}
	return depth == 0;
}
