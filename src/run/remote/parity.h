/* Keeps an agent or a check on a node from being given other files than it would have here. */
#pragma once

#include "git/repo.h"
#include "run/executor.h"

/* Refuses if a checkout of `commit` holds more here than a node can be sent. Either may be NULL. */
bool parity_require(struct repo *repo, const struct executor *x, const char *commit, struct err *e);
