#include "store/markdown.h"

#include <ctype.h>
#include <md4c.h>

#include "base/text.h"

enum {
	MAX_INDENT = 3,
	MAX_LEVEL = 6,
	MIN_FENCE = 3,
	MARKER_LENGTH = 7,
	MAX_EMPTY_LINES = 16,
};

static size_t run_length(struct str s, char c)
{
	size_t len = 0;

	while (len < s.len && s.ptr[len] == c)
		len++;
	return len;
}

static struct str unindent(struct str line)
{
	size_t indent = run_length(line, ' ');

	return str_slice(line, indent > MAX_INDENT ? 0 : indent, line.len);
}

static int heading_level(struct str line)
{
	size_t level = run_length(line, '#');
	bool ends = level == line.len || isspace((unsigned char)line.ptr[level]) ||
		    str_starts(str_slice(line, level, line.len), NO_BREAK_SPACE);

	return level <= MAX_LEVEL && ends ? (int)level : 0;
}

enum block {
	BLOCK_NONE,
	BLOCK_BACKTICKS,
	BLOCK_TILDES,
	BLOCK_COMMENT,
};

static enum block block_opened_by(struct str line)
{
	size_t ticks = run_length(line, '`');

	if (ticks >= MIN_FENCE && !memchr(line.ptr + ticks, '`', line.len - ticks))
		return BLOCK_BACKTICKS;
	if (run_length(line, '~') >= MIN_FENCE)
		return BLOCK_TILDES;
	if (str_starts(line, "<!--") && !memmem(line.ptr, line.len, "-->", 3))
		return BLOCK_COMMENT;
	return BLOCK_NONE;
}

/* `fence` is the run of one character that opened the block. */
static bool closes_block(struct str fence, struct str line)
{
	if (fence.ptr[0] == '<')
		return memmem(line.ptr, line.len, "-->", 3) != NULL;

	size_t len = run_length(line, fence.ptr[0]);
	return len >= fence.len && len == str_trim(line).len;
}

/*
 * Yields the lines outside blocks. A block that never closes is taken as plain text, so that one
 * stray fence cannot hide a task's criteria.
 */
struct line_reader {
	struct str rest;
	bool unclosed[BLOCK_COMMENT + 1]; /* no second search, which keeps the scan linear */
};

static bool skip_block(struct line_reader *r, struct str opener)
{
	enum block block = block_opened_by(opener);
	struct str ahead = r->rest;

	if (block == BLOCK_NONE || r->unclosed[block])
		return false;
	opener.len = run_length(opener, opener.ptr[0]);
	for (struct str line; str_next(&ahead, '\n', &line);) {
		if (closes_block(opener, unindent(line))) {
			r->rest = ahead;
			return true;
		}
	}
	r->unclosed[block] = true;
	return false;
}

static bool next_line(struct line_reader *r, struct str *line)
{
	while (str_next(&r->rest, '\n', line))
		if (!skip_block(r, unindent(*line)))
			return true;
	return false;
}

static void find_section_ends(heading_list *headings, size_t text_len)
{
	size_t next_start[MAX_LEVEL + 1];

	for (int level = 0; level <= MAX_LEVEL; level++)
		next_start[level] = text_len;
	for (size_t i = headings->len; i-- > 0;) {
		struct heading *heading = &headings->items[i];

		heading->end = next_start[heading->level == 1 ? 2 : heading->level];
		for (int level = heading->level; level <= MAX_LEVEL; level++)
			next_start[level] = heading->start;
	}
}

heading_list markdown_headings(struct arena *a, struct str text, size_t from)
{
	struct line_reader reader = {str_slice(text, from, text.len)};
	heading_list headings = {0};

	for (struct str line; next_line(&reader, &line);) {
		struct str bare = unindent(line);
		struct heading heading = {.level = heading_level(bare)};

		if (!heading.level)
			continue;
		heading.title = str_trim(str_slice(bare, (size_t)heading.level, bare.len));
		heading.start = (size_t)(line.ptr - text.ptr);
		heading.content = (size_t)(reader.rest.ptr - text.ptr);
		vec_push(a, &headings, heading);
	}
	find_section_ends(&headings, text.len);
	return headings;
}

bool heading_is(const struct heading *heading, const char *name)
{
	struct str title = heading->title;

	while (title.len && !isalnum((unsigned char)title.ptr[title.len - 1]))
		title.len--;
	while (title.len && !isalnum((unsigned char)title.ptr[0]))
		title = str_slice(title, 1, title.len);
	for (; *name; name++) {
		if (!title.len)
			return false;

		struct str after_blanks = str_trim(title);
		if (*name == ' ' && after_blanks.len < title.len)
			title = after_blanks;
		else if (tolower((unsigned char)title.ptr[0]) == tolower((unsigned char)*name))
			title = str_slice(title, 1, title.len);
		else
			return false;
	}
	return !title.len;
}

struct box_search {
	struct arena *arena;
	struct str text;
	const struct heading *section;
	checkbox_list *boxes;
	size_t line_end; /* of the latest box */
};

static int enter_block(MD_BLOCKTYPE type, void *detail, void *context)
{
	const MD_BLOCK_LI_DETAIL *item = detail;
	struct box_search *search = context;

	if (type != MD_BLOCK_LI || !item->is_task)
		return 0;

	struct checkbox box = {.mark = search->section->content + item->task_mark_offset};
	struct str rest = str_slice(search->text, box.mark + 2, search->section->end);
	struct str line = str_of("");
	if (box.mark < search->line_end)
		return 0; /* part of the text of the box before it */
	str_next(&rest, '\n', &line);
	search->line_end = box.mark + 2 + line.len;
	box.ticked = item->task_mark != ' ';
	box.text = str_dup(search->arena, str_trim(line));
	vec_push(search->arena, search->boxes, box);
	return 0;
}

static int ignore_block(UNUSED MD_BLOCKTYPE type, UNUSED void *detail, UNUSED void *context)
{
	return 0;
}

static int ignore_span(UNUSED MD_SPANTYPE type, UNUSED void *detail, UNUSED void *context)
{
	return 0;
}

static int ignore_text(UNUSED MD_TEXTTYPE type, UNUSED const MD_CHAR *text, UNUSED MD_SIZE size,
		       UNUSED void *context)
{
	return 0;
}

/* For each empty line md4c visits every list that is open, so a long run of them is made one. */
static void join_empty_lines(char *text)
{
	size_t empty = 0;

	for (char *p = text; *p;) {
		size_t len = strcspn(p, "\r\n");
		size_t blank = 0;

		while (blank < len && strchr("> \t", p[blank]))
			blank++;
		empty = blank == len ? empty + 1 : 0;
		if (empty > MAX_EMPTY_LINES)
			memset(p - 1, ' ', len + 1);
		p += len + (p[len] != '\0');
	}
}

/* A copy, with the same offsets, in which no-break spaces and stray fences hide no box. */
static const char *without_slips(struct arena *a, struct str text)
{
	char *copy = str_dup(a, text);
	struct line_reader reader = {text};

	for (struct str line; next_line(&reader, &line);)
		if (block_opened_by(unindent(line)) != BLOCK_NONE)
			copy[unindent(line).ptr - text.ptr] = '.';
	for (char *p = copy; (p = strstr(p, NO_BREAK_SPACE));) {
		p[0] = p[1] = ' ';
		if (p > copy && p[-1] == '[' && p[2] == ']') {
			p[-1] = ' ';
			p[0] = '[';
		}
	}
	join_empty_lines(copy);
	return copy;
}

void markdown_checkboxes(struct arena *a, struct str text, const struct heading *section,
			 checkbox_list *boxes)
{
	/* An over-indented box is a criterion typed carelessly, not code. */
	static const MD_PARSER parser = {
		.flags = MD_FLAG_TASKLISTS | MD_FLAG_NOINDENTEDCODEBLOCKS,
		.enter_block = enter_block,
		.leave_block = ignore_block,
		.enter_span = ignore_span,
		.leave_span = ignore_span,
		.text = ignore_text,
	};
	struct box_search search = {a, text, section, boxes};
	struct str content = str_slice(text, section->content, section->end);

	md_parse(without_slips(a, content), (MD_SIZE)content.len, &parser, &search);
}

bool is_conflict_marker(struct str line)
{
	return line.len && strchr("<|>", line.ptr[0]) &&
	       run_length(line, line.ptr[0]) == MARKER_LENGTH &&
	       (line.len == MARKER_LENGTH || isspace((unsigned char)line.ptr[MARKER_LENGTH]));
}

/* Unlike a fence, a comment is no way to quote a conflict. */
static bool next_marker(struct line_reader *r, struct str *line)
{
	r->unclosed[BLOCK_COMMENT] = true;
	while (next_line(r, line))
		if (is_conflict_marker(*line))
			return true;
	return false;
}

const char *markdown_conflict_marker(struct str text)
{
	struct line_reader reader = {text};
	struct str line;

	return next_marker(&reader, &line) ? line.ptr : NULL;
}

static bool next_structure(struct line_reader *r, struct str *line)
{
	while (next_line(r, line)) {
		*line = unindent(*line);
		if (heading_level(*line) || block_opened_by(*line) != BLOCK_NONE)
			return true;
	}
	return false;
}

static const char *escape_each(struct arena *a, const char *text,
			       bool (*next)(struct line_reader *, struct str *))
{
	struct line_reader reader = {str_of(text)};
	struct buf escaped = {a};

	for (struct str line; next(&reader, &line); text = line.ptr) {
		buf_add(&escaped, (struct str){text, (size_t)(line.ptr - text)});
		buf_putc(&escaped, '\\');
	}
	buf_puts(&escaped, text);
	return buf_text(&escaped);
}

const char *markdown_as_prose(struct arena *a, const char *text)
{
	const char *inert = text_inert(a, str_trim(str_of(text)), TEXT_MANY_LINES);

	return escape_each(a, escape_each(a, inert, next_structure), next_marker);
}

const char *markdown_quote(struct arena *a, const char *text)
{
	/* Made inert first, so that no other kind of line break can leave the quote. */
	struct str rest = str_of(text_inert(a, str_of(text), TEXT_MANY_LINES));
	struct buf quote = {a};

	for (struct str line; str_next(&rest, '\n', &line);) {
		buf_puts(&quote, "> ");
		buf_add(&quote, line);
		buf_putc(&quote, '\n');
	}
	return buf_text(&quote);
}

const char *markdown_code(struct arena *a, const char *code)
{
	struct buf fence = {a};
	const char *padding = strchr(code, '`') ? " " : "";
	size_t run = 0;

	buf_putc(&fence, '`');
	for (const char *p = code; *p; p++) {
		run = *p == '`' ? run + 1 : 0;
		if (run == fence.len)
			buf_putc(&fence, '`');
	}
	return str_format(a, "%s%s%s%s%s", fence.ptr, padding, code, padding, fence.ptr);
}
