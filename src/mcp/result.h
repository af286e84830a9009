/* What a command came to, as the response to a tool call. */
#pragma once

#include "mcp/capture.h"
#include "mcp/wire.h"

const char *result_of_command(struct arena *a, const struct asker *to,
			      const struct capture *capture, bool is_structured);
/* For a call that failed with no command to speak for it. */
const char *result_of_error(struct arena *a, const struct asker *to, const struct err *e);
