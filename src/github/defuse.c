#include "github/defuse.h"

#include <ctype.h>
#include <md4c.h>
#include <stdint.h>
#include <strings.h>

#include "run/directives.h"

#define ZERO_WIDTH_SPACE "\xe2\x80\x8b"

struct code_map {
	struct str text;
	bool *in_code; /* for each byte */
};

static int pass_block(UNUSED MD_BLOCKTYPE type, UNUSED void *detail, UNUSED void *context)
{
	return 0;
}

static int pass_span(UNUSED MD_SPANTYPE type, UNUSED void *detail, UNUSED void *context)
{
	return 0;
}

static int mark_code(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE len, void *context)
{
	struct code_map *map = context;
	size_t at = (uintptr_t)text - (uintptr_t)map->text.ptr;

	if (type == MD_TEXT_CODE && at < map->text.len)
		memset(map->in_code + at, true, len);
	return 0;
}

static const bool *find_code(struct arena *a, const char *text, bool is_markdown)
{
	const MD_PARSER parser = {0,	     MD_DIALECT_GITHUB, pass_block, pass_block,
				  pass_span, pass_span,		mark_code};
	struct code_map map = {str_of(text), arena_alloc(a, strlen(text) + 1, sizeof(bool))};

	if (is_markdown && strpbrk(text, "@&"))
		md_parse(text, (MD_SIZE)map.text.len, &parser, &map);
	return map.in_code;
}

static bool starts_mention(const char *text, bool starts_word)
{
	if (*text == '@')
		return starts_word && text[1] && !isspace((unsigned char)text[1]);
	/* GitHub looks for mentions after it has decoded entities. */
	return str_after(text, "&#") || str_after(text, "&commat");
}

static bool starts_marker(const char *text)
{
	const char *comment = str_after(text, "<!--");

	return comment &&
	       !strncasecmp(comment + strspn(comment, " \t\n"), "dacli", strlen("dacli"));
}

const char *defuse(struct arena *a, const char *text, bool is_markdown)
{
	/* Even in code: a squash merge makes a commit message of a pull request's body. */
	text = directives_keep_open(a, text);

	const bool *in_code = find_code(a, text, is_markdown);
	struct buf out = {a};

	for (size_t i = 0; text[i]; i++) {
		size_t plain = strcspn(text + i, "<@&");

		buf_add(&out, (struct str){text + i, plain});
		i += plain;
		if (!text[i])
			break;

		bool starts_word = !i || !isalnum((unsigned char)text[i - 1]);
		buf_putc(&out, text[i]);
		if (starts_marker(text + i) ||
		    (!in_code[i] && starts_mention(text + i, starts_word)))
			buf_puts(&out, ZERO_WIDTH_SPACE);
	}
	return buf_text(&out);
}

const char *defuse_undo(struct arena *a, const char *text)
{
	struct buf out = {a};

	for (const char *space; (space = strstr(text, ZERO_WIDTH_SPACE));
	     text = space + strlen(ZERO_WIDTH_SPACE))
		buf_add(&out, (struct str){text, (size_t)(space - text)});
	buf_puts(&out, text);
	return buf_text(&out);
}
