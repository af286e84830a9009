#include "cli/advice.h"

#include <errno.h>

/* Found by their words, which also come from git and across the broker. */
static const struct {
	int number;
	const char *step;
} BY_CAUSE[] = {
	{ENOSPC, "free some space"},
	{EDQUOT, "free some of your quota"},
	{EACCES, "check its owner and permissions"},
	{EPERM, "check its owner and permissions"},
	{EROFS, "make its file system writable"},
	{EMFILE, "raise `ulimit -n`"},
	{ENOMEM, "free some memory"},
	{ENAMETOOLONG, "use a shorter name or path"},
	{ENOENT, "check that the path exists"},
	{ENOTDIR, "move away the file that stands where a folder belongs"},
	{EISDIR, "move away the folder that stands where a file belongs"},
};

/* By convention it follows a semicolon, or is a command. */
static bool names_next_step(const char *text)
{
	return strstr(text, "; ") || strstr(text, "`dacli ");
}

const char *advice_for(struct arena *a, const struct err *e, const struct command *command)
{
	const char *help =
		command ? str_format(a, "`dacli %s --help`", command->path) : "`dacli help --all`";

	if (names_next_step(e->text) || e->kind == ERR_INTERRUPTED)
		return NULL;
	if (e->kind == ERR_USAGE)
		return command ? str_format(a, "%s explains each option. For example: %s", help,
					    command->example)
			       : str_format(a, "see %s", help);
	for (size_t i = 0; i < COUNT_OF(BY_CAUSE); i++)
		if (strstr(e->text, strerror(BY_CAUSE[i].number)))
			return str_format(a, "%s, then try again", BY_CAUSE[i].step);
	if (e->kind == ERR_NOT_FOUND)
		return str_format(a, "check the name or path; %s says what it takes", help);
	if (e->kind == ERR_REFUSED)
		return str_format(a, "it will be refused until that changes; see %s", help);
	return "put that right and try again; `dacli doctor` checks the workspace";
}
