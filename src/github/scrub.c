#include "github/scrub.h"

#include "base/text.h"
#include "github/defuse.h"

#define CUT_NOTICE "\n\n[cut here: GitHub takes no more]"

enum {
	/* GitHub's limits are 256 and 65,536 characters. The rest is room for dacli's own lines. */
	TITLE_MAX_CHARS = 256,
	BODY_MAX_CHARS = 64000,
};

static const char *within(struct arena *a, const char *text, size_t max_chars, const char *notice)
{
	size_t chars = 0;
	size_t cut = 0;

	for (size_t i = 0; text[i]; i++) {
		if ((text[i] & 0xc0) == 0x80)
			continue;
		if (chars == max_chars - strlen(notice))
			cut = i;
		if (++chars > max_chars)
			return str_format(a, "%.*s%s", (int)cut, text, notice);
	}
	return text;
}

static const char *fit_to_send(struct arena *a, const char *text, enum prose form)
{
	bool is_title = form == PROSE_TITLE;

	text = text_inert(a, str_of(text), is_title ? TEXT_ONE_LINE : TEXT_MANY_LINES);
	text = defuse(a, text, form == PROSE_MARKDOWN || form == PROSE_PAGE);
	if (form == PROSE_PAGE)
		return text;
	if (is_title)
		return within(a, text, TITLE_MAX_CHARS, "...");

	/* A cut can open a code span, so the rest is defused as plain text, and must still fit. */
	const char *cut = within(a, text, BODY_MAX_CHARS, CUT_NOTICE);
	return cut == text ? text
			   : within(a, defuse(a, defuse_undo(a, cut), false), BODY_MAX_CHARS,
				    CUT_NOTICE);
}

/* A push asks this of every task and note, and most texts need no change. */
const char *scrub_prose(struct scrubber *s, const char *text, enum prose form)
{
	auto_arena struct arena scratch = {0};

	text = scrub_private(s, str_or(text, ""));

	const char *sent = fit_to_send(&scratch, text, form);
	return str_equal(sent, text) ? text : str_dup(s->ws->arena, str_of(sent));
}
