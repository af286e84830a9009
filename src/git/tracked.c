#include "git/tracked.h"

bool git_tracked(const struct repo *repo, const char *dir, const char *name,
		 file_change_list *entries, struct err *e)
{
	const struct git_call call = {ARGV("ls-files", "-z", "--stage", "--",
					   str_format(repo->arena, ":(icase,literal)%s", name)),
				      dir, ARGV("GIT_LITERAL_PATHSPECS", "0")};
	strv lines;

	*entries = (file_change_list){0};
	if (!git_fields(repo, &call, &lines, e))
		return false;
	vec_each (line, &lines)
		vec_push(repo->arena, entries,
			 {strchr(*line, '\t') + 1, .new_mode = (unsigned)strtoul(*line, NULL, 8)});
	return true;
}

bool git_tracks(const struct repo *repo, const char *file)
{
	const char *name = str_after(str_after(file, repo->root), "/");
	file_change_list entries;
	struct err unknown;

	if (name && git_tracked(repo, repo->root, name, &entries, &unknown))
		vec_each (entry, &entries)
			if (str_equal(entry->path, name))
				return true;
	return false;
}
