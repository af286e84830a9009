#include "land/lack.h"

#include <ctype.h>

#include "base/path.h"
#include "land/shell.h"

#define NETWORK "network"

enum {
	EXIT_NO_COMMAND = 127,
	COMPARED_BYTES = 2000,
};

const char lack_advice[] =
	"If providing that is no part of your task, say so with `dacli task block`.";

/* As shells, env and make report one that is not on PATH. */
static const char *missing_program(struct arena *a, const char *line)
{
	static const char *const ENDINGS[] = {": not found", ": command not found",
					      ": No such file or directory"};

	for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
		if (!str_ends(line, ENDINGS[i]))
			continue;

		const char *start =
			str_dup(a, (struct str){line, strlen(line) - strlen(ENDINGS[i])});
		const strv words = strv_split(a, start, ' ');
		return words.len ? words.items[words.len - 1] : NULL;
	}
	return NULL;
}

/* Not a target of make or npm, which any change can add. */
static const char *missing_package(const char *line)
{
	static const char *const STARTS[] = {"No module named ", "Cannot find module ",
					     "Cannot find package "};

	for (size_t i = 0; i < COUNT_OF(STARTS); i++)
		if (strstr(line, STARTS[i]))
			return strstr(line, STARTS[i]) + strlen(STARTS[i]);
	return NULL;
}

/* A name with a slash or a dot is more likely the project's own, unless it is npm's @scope/name. */
static const char *bare_name(struct arena *a, const char *text)
{
	const char *start = text ? text + strspn(text, "'\"‘") : "";
	const char *name = str_dup(a, (struct str){start, strcspn(start, "'\"’ ")});
	bool is_scoped = name[0] == '@' && isalpha((unsigned char)name[1]);

	return *name && !strpbrk(name, is_scoped ? ".`" : "/.`") ? name : NULL;
}

static bool lacks_network(const char *output)
{
	static const char *const SIGNS[] = {"EAI_AGAIN", "ENOTCACHED",
					    "Temporary failure in name resolution",
					    "Could not resolve host", "Network is unreachable"};

	for (size_t i = 0; i < COUNT_OF(SIGNS); i++)
		if (strstr(output, SIGNS[i]))
			return true;
	return false;
}

static bool lacks_program(const struct check_result *failed)
{
	return failed->exit.code == EXIT_NO_COMMAND || strstr(failed->excerpt, "] Error 127");
}

static const char *missing_name(struct arena *a, const struct check_result *failed)
{
	bool is_program = lacks_program(failed);
	strv lines = strv_split(a, failed->excerpt, '\n');

	vec_each (line, &lines) {
		const char *name = bare_name(a, is_program ? missing_program(a, *line)
							   : missing_package(*line));

		if (name)
			return name;
	}
	return lacks_network(failed->excerpt) ? NETWORK : NULL;
}

const char *lack_of(struct arena *a, const struct check_result *failed)
{
	return str_or(missing_name(a, failed),
		      failed->denials.len ? failed->denials.items->subject : NULL);
}

const char *lack_of_target(struct arena *a, const struct check_result *failed)
{
	simple_command_list commands = shell_split(a, failed->command);

	vec_each (command, &commands)
		vec_each (word, &command->words)
			if (strstr(failed->excerpt,
				   str_format(a, "No rule to make target '%s'.", *word)) ||
			    strstr(failed->excerpt, str_format(a, "Missing script: \"%s\"", *word)))
				return *word;
	return NULL;
}

/* As a function to write would be, or a tool to do without. Quoting the check does not count. */
static bool is_part_of_task(const struct task *t, const char *command, const char *lack)
{
	struct arena *a = t->doc.arena;
	const char *words = str_format(a, "%s ", command);
	strv lines = strv_split(a, str_or(task_description(t), ""), '\n');

	if (str_after(words, str_format(a, "%s ", lack)))
		return false; /* no change can install the check's own program */
	vec_each (line, &lines)
		if (strcasestr(*line, lack) && !strstr(*line, command))
			return true;
	return strcasestr(t->title, lack);
}

/* The agent has written it, though in the wrong place. */
static bool is_being_added(struct arena *a, const file_change_list *changes, const char *lack)
{
	vec_each (change, changes) {
		strv names = strv_split(a, change->old_mode ? "" : change->path, '/');

		vec_each (name, &names)
			if (str_is_nocase((struct str){*name, strcspn(*name, ".")}, lack))
				return true;
	}
	return false;
}

/* Times and process ids differ from run to run, and a new test adds a dot to a padded line. */
static const char *ending_of(struct arena *a, const char *output)
{
	struct buf kept = {a};

	for (; *output; output++)
		if (!strchr("0123456789. ", *output))
			buf_putc(&kept, *output);
	return buf_text(&kept) + (kept.len > COMPARED_BYTES ? kept.len - COMPARED_BYTES : 0);
}

bool fail_alike(struct arena *a, const struct check_result *one, const struct check_result *other)
{
	return str_equal(ending_of(a, one->excerpt), ending_of(a, other->excerpt));
}

/* What an agent installs stays in its own checkout, so only a setup command can supply it. */
static void suggest_setup(const struct entrant *entrant, const char *name, struct verdict *verdict)
{
	static const char *const MANIFESTS[] = {"package.json", "pyproject.toml",    "setup.py",
						"setup.cfg",	"requirements*.txt", NULL};
	bool changes_manifest = false;

	vec_each (change, &entrant->candidate.changes)
		changes_manifest |= path_matches_any(MANIFESTS, change->path);
	if (name && changes_manifest && !str_equal(name, NETWORK) &&
	    !entrant->standard->rules.setup)
		verdict->summary =
			str_format(entrant->task->doc.arena,
				   "%s; if %s" LACKS_SETUP ", with "
				   "`dacli project show %s --setup '<install command>'`",
				   verdict->summary, markdown_code(entrant->task->doc.arena, name),
				   entrant->task->file.project);
}

void lack_explain(const struct entrant *entrant, const struct check_result *failed,
		  const struct check_result *on_trunk, struct verdict *verdict)
{
	struct arena *a = entrant->task->doc.arena;
	const char *lack = lack_of(a, failed);

	if (!lack || on_trunk->passed || !str_equal(lack, lack_of(a, on_trunk))) {
		suggest_setup(entrant, missing_name(a, failed), verdict);
		return;
	}
	/* A scoped name may be a package of the project's own, or an alias for a folder. */
	if (*lack == '@' || is_part_of_task(entrant->task, failed->command, lack) ||
	    is_being_added(a, &entrant->candidate.changes, lack))
		return;
	/* Anything else may be only a warning among the lines of an ordinary failure. */
	if (!lacks_program(failed) && !fail_alike(a, failed, on_trunk))
		return;
	verdict->summary =
		str_format(a, "%s, as it does on trunk, for lack of %s", verdict->summary,
			   str_equal(lack, NETWORK) ? "the " NETWORK : markdown_code(a, lack));
	verdict->advice = lack_advice;
}
