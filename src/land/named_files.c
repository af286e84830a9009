#include "land/named_files.h"

#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "land/shell.h"

static const char *path_meant(struct arena *a, const char *dir, const char *word)
{
	/* A slash between braces belongs to the expansion. */
	const char *slash = strchr(str_or(strchr(word, '}'), word), '/');

	for (const char *const *home = ARGV("~/", "$HOME/", "${HOME}/"); *home; home++)
		if (str_after(word, *home))
			return path_join(a, env_home(), str_after(word, *home));
	return *word == '/' ? word : path_join(a, dir, *word == '$' && slash ? slash + 1 : word);
}

strv files_named(struct arena *a, const char *line, const char *dir)
{
	simple_command_list commands = shell_split(a, line);
	strv files = {0};

	vec_each (command, &commands) {
		vec_each (word, &command->words)
			if (fs_is_file(path_meant(a, dir, *word)))
				strv_push(a, &files, path_meant(a, dir, *word));
		if (command->words.len > 1 && str_equal(command->words.items[0], "cd"))
			dir = path_meant(a, dir, command->words.items[1]);
	}
	return files;
}
