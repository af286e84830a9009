#include "git/message.h"

bool git_message_of(const struct repo *repo, const char *commit, enum message_part part,
		    const char **text, struct err *e)
{
	static const char *const FORMATS[] = {
		[MESSAGE_WHOLE] = "--format=%B",
		[MESSAGE_SUBJECT] = "--format=%s",
		[MESSAGE_TRAILERS] = "--format=%(trailers)",
	};
	const struct git_call call = {
		ARGV("rev-list", "-1", "--no-commit-header", FORMATS[part], commit, "--")};

	return git_line(repo, &call, text, e);
}
