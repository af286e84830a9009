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
