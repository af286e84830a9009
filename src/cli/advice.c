#include "cli/advice.h"

#include <errno.h>

/* Found by their words, which also come across the broker. */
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

/* Only as its last words: ssh's "Permission denied (publickey)" is about no file. */
static const char *step_for_cause(struct arena *a, const char *text)
{
	const char *trimmed = str_dup(a, str_trim(str_of(text)));

	for (size_t i = 0; i < COUNT_OF(BY_CAUSE); i++)
		if (str_ends(trimmed, strerror(BY_CAUSE[i].number)))
			return BY_CAUSE[i].step;
	return NULL;
}

/* Whether it has the form `file:12: fault`. */
static bool names_line(const char *text)
{
	const char *colon = strchr(text, ':');
	size_t digits = colon ? strspn(colon + 1, "0123456789") : 0;

	return digits && str_after(colon + 1 + digits, ": ");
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

	const char *step = names_line(e->text) ? "correct that line" : step_for_cause(a, e->text);
	if (step)
		return str_format(a, "%s, then try again", step);
	if (e->kind == ERR_NOT_FOUND)
		return str_format(a, "check the name or path; %s says what it takes", help);
	if (e->kind == ERR_REFUSED)
		return str_format(a, "change that first, since trying again will not help; see %s",
				  help);
	if (str_after(e->text, "git "))
		return "deal with what git reports, then try again";
	return str_format(a, "deal with that, then try again; %s lists the options", help);
}
