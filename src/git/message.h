/* Reading the message of one commit. */
#pragma once

#include "git/repo.h"

enum message_part {
	MESSAGE_WHOLE,
	MESSAGE_SUBJECT,
	MESSAGE_TRAILERS,
};

/* The text is trimmed. */
bool git_message_of(const struct repo *repo, const char *commit, enum message_part part,
		    const char **text, struct err *e);
