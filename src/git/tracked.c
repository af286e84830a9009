#include "git/tracked.h"

bool git_tracks(const struct repo *repo, const char *dir, const char *name, bool *tracked,
		struct err *e)
{
	const struct git_call call = {ARGV("ls-files", "--", name), dir};
	const char *listing;

	if (!git_line(repo, &call, &listing, e))
		return false;
	*tracked = *listing;
	return true;
}

bool git_tracked_link(const struct repo *repo, const char *dir, const char *name, const char **link,
		      struct err *e)
{
	const struct git_call call = {
		ARGV("ls-files", "-z", "--stage", "--recurse-submodules", "--", name), dir};
	strv entries;

	*link = NULL;
	if (!git_fields(repo, &call, &entries, e))
		return false;
	vec_each (entry, &entries)
		if (!*link && str_after(*entry, "120000 "))
			*link = strchr(*entry, '\t') + 1;
	return true;
}
