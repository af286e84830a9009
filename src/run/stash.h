/* Agents stash their change to try the tests without it, and a run can be ended just then. */
#pragma once

#include "run/slot.h"

bool stash_is_left(const struct slot *slot);
/* For a run that was cut short. It pops the stash, confined, if git can; and takes HOME away. */
bool stash_put_back(const struct slot *slot, struct err *e);
