#include "run/directives.h"

#include <ctype.h>
#include <strings.h>

static bool starts_nocase(const char *text, const char *start)
{
	return !strncasecmp(text, start, strlen(start));
}

/* #1, owner/name#1, GH-1 or an issue's address, after any blanks and punctuation. */
static bool reference_follows(const char *text)
{
	enum {
		LONGEST_REFERENCE = 256
	};

	while (*text && *text != '#' && !isalnum((unsigned char)*text))
		text++;
	if (starts_nocase(text, "gh-"))
		return true;
	for (int i = 0; i < LONGEST_REFERENCE && text[i] && !isspace((unsigned char)text[i]); i++)
		if ((text[i] == '#' && isdigit((unsigned char)text[i + 1])) ||
		    starts_nocase(text + i, "/issues/") || starts_nocase(text + i, "/pull/"))
			return true;
	return false;
}

#define KEYWORD_INITIALS "cfrCFR"

/* Its length, if `text` starts with a keyword that would close an issue. */
static size_t closing_keyword(const char *text)
{
	static const char *const KEYWORDS[] = {"close", "closes",  "closed",   "fix",	  "fixes",
					       "fixed", "resolve", "resolves", "resolved"};
	size_t len = 0;

	while (isalnum((unsigned char)text[len]))
		len++;
	for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++)
		if (str_is_nocase((struct str){text, len}, KEYWORDS[i]))
			return strchr("-/.", text[len]) || !reference_follows(text + len) ? 0 : len;
	return 0;
}

const char *directives_keep_open(struct arena *a, const char *text)
{
	const char *copied = text;
	struct buf out = {a};

	for (const char *at = text; (at = strpbrk(at, KEYWORD_INITIALS)); at++) {
		size_t keyword =
			at > text && isalnum((unsigned char)at[-1]) ? 0 : closing_keyword(at);

		if (keyword) {
			buf_add(&out, (struct str){copied, (size_t)(at - copied) + keyword});
			buf_puts(&out, " issue");
			copied = at + keyword;
		}
	}
	buf_puts(&out, copied);
	return buf_text(&out);
}

const char *directives_disarm(struct arena *a, const char *message)
{
	static const char *const SKIPS[] = {"[skip ci]", "[ci skip]", "[no ci]", "[skip actions]",
					    "[actions skip]"};
	char *text = str_dup(a, str_of(directives_keep_open(a, message)));

	for (size_t i = 0; i < COUNT_OF(SKIPS); i++)
		for (char *at = text; (at = strcasestr(at, SKIPS[i]));) {
			at[0] = '(';
			at[strlen(SKIPS[i]) - 1] = ')';
		}
	return text;
}
