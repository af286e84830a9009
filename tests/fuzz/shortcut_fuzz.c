/* The first line is the value of every parameter, and the rest is the template. */
#include "fuzz.h"
#include "team/expand.h"

void fuzz(struct arena *a, struct str input)
{
	struct str first = str_of("");
	strv values = {0};
	const char *command;
	struct err e;

	str_next(&input, '\n', &first);
	strv_extend(a, &values, ARGV("path", str_dup(a, first), "unset", ""));
	if (!expand_command(a, str_dup(a, input), &values, &command, &e))
		assert(e.kind == ERR_USAGE && *e.text);
}
