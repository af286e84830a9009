/* Keeping a loop's trunk up with the remote's, so that its tasks start from what others pushed. */
#pragma once

#include "run/runner.h"

/* Only a trunk that has been fetched or pushed before. Whatever is in the way is a warning. */
void upstream_follow(const struct runner *runner, const char *project);
