#include "team/quoting.h"

#include <ctype.h>

#include "base/text.h"

enum {
	ARITHMETIC = 'a', /* the others are named by the byte that opens them */
	ORDINARY = '_',	  /* stands for a previous byte that has no meaning */
};

struct quoting quoting_start(struct arena *a)
{
	return (struct quoting){.text = {a}, .open = {a}, .previous = '\n'};
}

static char innermost(const struct quoting *q)
{
	return (char)(q->open.len ? q->open.ptr[q->open.len - 1] : '(');
}

static void close_if(struct quoting *q, bool ends)
{
	if (ends && q->open.len)
		q->open.ptr[--q->open.len] = '\0';
}

static void follow_unquoted(struct quoting *q, char c)
{
	bool starts_word = strchr(" \t\n;&|(<>", q->previous);

	if (c == '(')
		buf_putc(&q->open, q->previous == '(' ? ARITHMETIC : '(');
	else if (c == '"' || c == '\'' || (c == '#' && starts_word))
		buf_putc(&q->open, c);
	close_if(q, c == ')');
	/* The patterns of a case end in brackets that were never opened. */
	q->lost |=
		(c == '<' && q->previous == '<') || (c == '\'' && q->previous == '$') ||
		(c == '#' && q->previous == ')') ||
		(q->open.len && isspace((unsigned char)c) && str_ends(buf_text(&q->text), "case"));
}

static void follow(struct quoting *q, char c)
{
	char inside = innermost(q);

	if (inside == '\'' || inside == '#') {
		close_if(q, c == (inside == '#' ? '\n' : '\''));
	} else if (c == '\\') {
		q->escaped = true;
	} else if (inside == '`') {
		close_if(q, c == '`');
	} else if (inside == '{') {
		close_if(q, c == '}');
		q->lost |= strchr("'\"`$", c) != NULL;
	} else if (c == '`' || (q->previous == '$' && (c == '{' || c == '('))) {
		buf_putc(&q->open, c);
	} else if (q->previous == '$' && c == '[') {
		q->lost = true;
	} else if (inside == '"') {
		close_if(q, c == '"');
	} else {
		follow_unquoted(q, c);
	}
}

void quoting_add(struct quoting *q, char c)
{
	if (q->escaped) {
		q->escaped = false;
		if (c != '\n') /* otherwise the shell reads on as if neither byte were there */
			q->previous = ORDINARY;
	} else {
		follow(q, c);
		q->in_name = (q->in_name || q->previous == '$') && innermost(q) != '\'' &&
			     (isalnum((unsigned char)c) || c == '_');
		if (!q->escaped)
			q->previous = (char)(c == '$' && q->previous == '$' ? ORDINARY : c);
	}
	buf_putc(&q->text, c);
}

static bool is_followed(const struct quoting *q)
{
	return !q->lost && !q->escaped && !strchr(buf_text(&q->open), ARITHMETIC);
}

bool quoting_is_bare(const struct quoting *q)
{
	return is_followed(q) && innermost(q) == '(';
}

static void add_all(struct quoting *q, const char *syntax)
{
	for (; *syntax; syntax++)
		quoting_add(q, *syntax);
}

bool quoting_add_value(struct quoting *q, const char *value)
{
	const char *word = text_shell_word(q->text.arena, value);
	const char quote[] = {(char)(innermost(q) == '(' ? '\0' : innermost(q)), '\0'};
	bool is_plain = !*value || str_equal(word, value);

	if (!is_followed(q) || !strchr("(\"'", innermost(q)) ||
	    (q->previous == '$' && *quote != '\'')) {
		add_all(q, is_plain ? value : "");
		return is_plain;
	}
	if (q->in_name)
		add_all(q, "\"\""); /* or the value would lengthen the name */
	if (*quote && is_plain) {
		add_all(q, value);
		return true;
	}
	add_all(q, quote);
	add_all(q, word);
	add_all(q, quote);
	return true;
}
