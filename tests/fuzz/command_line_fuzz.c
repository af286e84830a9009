/* Words, separated by spaces, are a call or an error that says something. */
#include "cli/parse.h"
#include "fuzz.h"

void fuzz(struct arena *a, struct str input)
{
	struct command_line line;
	strv words = {0};
	struct err e;

	for (struct str word; str_next(&input, ' ', &word);)
		strv_push(a, &words, str_dup(a, word));
	if (words.len && !parse_command_line(a, words.items, &line, &e))
		assert(e.kind == ERR_USAGE && *e.text);
}
