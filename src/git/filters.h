/*
 * Git runs the operator's content filters outside the sandbox, from the top of the tree that it is
 * working on. In an agent's tree, a filter such as ./clean.sh or `python -m strip` would be the
 * agent's own code.
 */
#pragma once

#include "git/repo.h"

/* Appends the -c options that make each filter start in the operator's checkout instead. */
bool filters_rehomed(struct repo *repo, strv *args, struct err *e);
