/* Loading a document, and finding its keys and headings. */
#include "store/doc_scan.h"

#include <ctype.h>

#include "base/fs.h"
#include "store/exposure.h"
#include "store/value.h"

static const char CONFLICT[] = "a merge left a conflict here; keep one side and delete the markers";

static size_t offset_of(const struct doc *d, struct str s)
{
	return (size_t)(s.ptr - d->text.ptr);
}

static bool is_fence(struct str line)
{
	return str_starts(line, "---") && str_is(str_trim(line), "---");
}

static bool is_block_style(struct str value)
{
	static const char *const STYLES[] = {"|", "|-", "|+", ">", ">-", ">+"};

	for (size_t i = 0; i < COUNT_OF(STYLES); i++)
		if (str_is(value, STYLES[i]))
			return true;
	return false;
}

static bool opens_block(struct str raw)
{
	struct str value = str_trim(raw);

	if (value.len && !strchr("|>#", value.ptr[0]))
		return false;
	value = value_without_comment(raw);
	return !value.len || is_block_style(value);
}

/* Returns what is wrong with the line, or NULL. `end` is the offset of the next one. */
static const char *scan_line(struct doc *d, struct str line, size_t end)
{
	struct field *last = d->fields.len ? &d->fields.items[d->fields.len - 1] : NULL;
	bool indented = line.len && isblank((unsigned char)line.ptr[0]);

	if (!str_trim(line).len)
		return NULL;
	if (is_conflict_marker(line))
		return CONFLICT;

	bool comment = str_starts(str_trim(line), "#");
	if ((indented || str_starts(line, "- ")) && last &&
	    (last->opens_block || (d->wraps && indented && !comment))) {
		last->block = str_slice(d->text, offset_of(d, last->block), end);
		last->end = end;
		return NULL;
	}
	if (comment)
		return NULL;
	if (indented && !d->bare)
		return "this line is indented, but no key above it starts a block; unindent it";

	const char *colon = memchr(line.ptr, ':', line.len);
	if (!colon)
		return d->bare ? "expected `key: value`"
			       : "expected `key: value`, or `---` to end the frontmatter";

	size_t key_len = (size_t)(colon - line.ptr);
	struct str raw = str_slice(line, key_len + 1, line.len);
	vec_push(d->arena, &d->fields,
		 {.key = str_trim(str_slice(line, 0, key_len)),
		  .raw = raw,
		  .opens_block = opens_block(raw),
		  .block = str_slice(d->text, end, end),
		  .start = offset_of(d, line),
		  .end = end});
	return NULL;
}

const char *doc_scan(struct doc *d, size_t *line_number)
{
	struct str rest = d->text;
	struct str line;
	bool opened = d->bare;

	*d = (struct doc){.arena = d->arena, .text = d->text, .bare = d->bare, .wraps = d->wraps};
	const char *first_break = memchr(rest.ptr, '\n', rest.len);
	d->newline =
		first_break && first_break > rest.ptr && first_break[-1] == '\r' ? "\r\n" : "\n";
	d->fields_end = d->body = d->text.len;
	rest = str_without_bom(rest);

	for (*line_number = 1; str_next(&rest, '\n', &line); ++*line_number) {
		if (!opened) {
			opened = is_fence(str_trim(line));
			if (!opened && str_trim(line).len)
				break;
		} else if (!is_fence(line)) {
			const char *problem = scan_line(d, line, offset_of(d, rest));

			if (problem)
				return problem;
		} else if (!d->bare) {
			d->fields_end = offset_of(d, line);
			d->body = offset_of(d, rest);
			d->headings = markdown_headings(d->arena, d->text, d->body);
			return NULL;
		}
	}
	if (d->bare)
		return NULL;
	return opened ? "the frontmatter never ends; add a line `---` after its last key"
		      : "expected the line `---` that starts the frontmatter";
}

static bool parse(const char *path, struct doc *d, struct err *e)
{
	struct str text = d->text;
	size_t line;

	if (memchr(text.ptr, '\0', text.len))
		return err_set(e, ERR_FAILED, "%s:1: this is UTF-16 or binary; save it as UTF-8",
			       path);
	if (memchr(text.ptr, '\r', text.len) && !memchr(text.ptr, '\n', text.len))
		return err_set(e, ERR_FAILED,
			       "%s:1: lines end in CR alone; save it with LF or CRLF", path);

	const char *problem = doc_scan(d, &line);
	return !problem || err_set(e, ERR_FAILED, "%s:%zu: %s", path, line, problem);
}

bool doc_parse(struct arena *a, const char *path, struct str text, struct doc *d, struct err *e)
{
	*d = (struct doc){.arena = a, .text = text};
	return parse(path, d, e);
}

bool doc_parse_wrapped(struct arena *a, const char *path, struct str text, struct doc *d,
		       struct err *e)
{
	*d = (struct doc){.arena = a, .text = text, .wraps = true};
	return parse(path, d, e);
}

static bool load(struct arena *a, const char *path, bool wraps, struct doc *d, struct err *e)
{
	struct str text;

	if (!fs_read(a, path, DOC_MAX_BYTES, &text, e))
		return false;
	*d = (struct doc){.arena = a, .text = text, .wraps = wraps};
	if (!parse(path, d, e))
		return false;
	exposure_see(path, d);
	return true;
}

bool doc_load(struct arena *a, const char *path, struct doc *d, struct err *e)
{
	return load(a, path, false, d, e);
}

bool doc_load_wrapped(struct arena *a, const char *path, struct doc *d, struct err *e)
{
	return load(a, path, true, d, e);
}

bool doc_require_merged(const struct doc *d, const char *path, struct err *e)
{
	const char *marker = markdown_conflict_marker(str_slice(d->text, d->body, d->text.len));
	size_t line = 1;

	if (!marker)
		return true;
	for (const char *p = d->text.ptr; p < marker; p++)
		line += *p == '\n';
	return err_set(e, ERR_FAILED, "%s:%zu: %s", path, line, CONFLICT);
}

bool doc_load_bare(struct arena *a, const char *path, struct doc *d, struct err *e)
{
	struct str text;

	if (!fs_read_optional(a, path, DOC_MAX_BYTES, &text, e))
		return false;
	*d = (struct doc){.arena = a, .text = text.ptr ? text : str_of(""), .bare = true};
	return parse(path, d, e);
}
