/* What `queue advance` and `stage advance` share. Their arguments have a member `request`. */
#pragma once

#include "commands/command.h"
#include "team/transition.h"

#define TRANSITION_OPTIONS(args)                                                                   \
	OPT_LINE(args, request.key, "key", "id",                                                   \
		 "Names this move, so that repeating it does nothing"),                            \
		OPT_LINE(args, request.retry, "retry", "why",                                      \
			 "Record a failure that is worth another try"),                            \
		OPT_LINE(args, request.terminal, "terminal", "why",                                \
			 "Record a final failure, as a dead letter")

#define TRANSITION_VIEW                                                                            \
	"{#repeated}already recorded as {key}; to move again, give another --key\n{/}"             \
	"{^repeated}{#reason}{outcome} failure: {reason}\n{/}{/}"

static inline void describe_transition(const struct transition *t, struct datum *row)
{
	put_text(row, "key", t->key);
	put_text(row, "outcome", transition_outcome_names[t->outcome]);
	put_text(row, "reason", t->reason);
	put_bool(row, "repeated", t->repeated);
}
