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

const char *scrub_prose(struct scrubber *s, const char *text, enum prose form)
{
	struct arena *a = s->ws->arena;
	bool is_title = form == PROSE_TITLE;

	text = text_inert(a, str_of(scrub_private(s, str_or(text, ""))),
			  is_title ? TEXT_ONE_LINE : TEXT_MANY_LINES);
	text = defuse(a, text, form == PROSE_MARKDOWN || form == PROSE_PAGE);
	if (form == PROSE_PAGE)
		return text;
	if (is_title)
		return within(a, text, TITLE_MAX_CHARS, "...");

	/* A cut can open a code span, so what is left is defused as plain text, and must still fit.
	 */
	const char *cut = within(a, text, BODY_MAX_CHARS, CUT_NOTICE);
	return cut == text ? text
			   : within(a, defuse(a, defuse_undo(a, cut), false), BODY_MAX_CHARS,
				    CUT_NOTICE);
}
