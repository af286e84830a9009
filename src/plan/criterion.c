#include "plan/criterion.h"

#include <ctype.h>

#include "prose/list.h"

static bool goes_on(struct arena *a, struct str line)
{
	struct str words = str_trim(line);

	return words.len && isblank((unsigned char)line.ptr[0]) && !strchr("#><", words.ptr[0]) &&
	       !str_starts(words, "```") && !str_starts(words, "~~~") && !list_items(a, words).len;
}

struct str criterion_overflow(const struct task *t, const struct checkbox *criterion)
{
	struct str rest = str_slice(t->doc.text, criterion->mark, t->doc.text.len);
	struct str line;

	str_next(&rest, '\n', &line);

	const struct str below = rest;
	size_t len = 0;
	while (str_next(&rest, '\n', &line) && goes_on(t->doc.arena, line))
		len = below.len - rest.len;
	return str_slice(below, 0, len);
}

const char *criterion_whole(const struct task *t, const struct checkbox *criterion)
{
	struct str rest = criterion_overflow(t, criterion);
	struct buf text = {t->doc.arena};

	buf_puts(&text, criterion->text);
	for (struct str line; str_next(&rest, '\n', &line);) {
		buf_puts(&text, text.len ? " " : "");
		buf_add(&text, str_trim(line));
	}
	return buf_text(&text);
}
