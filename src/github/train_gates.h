/* What a train's pull request needs before dacli merges it. */
#pragma once

#include "github/pulls.h"
#include "github/train_record.h"

/* `*obstacle` is NULL only if the train's gates and the target's own rules are all seen to pass. */
bool train_judge(struct gh *gh, const struct train *train, const struct pull *pull,
		 const char **obstacle, struct err *e);
